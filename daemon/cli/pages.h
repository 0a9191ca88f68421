#pragma once

#include "base/json_fwd.h"
#include "daemon/cli/document.h"

// Each makes a page of one route's reply.
namespace steward::pages {

// health_pages.cc
Document explanation(const Json& reply);
Document report(const Json& reply);
Document nights(const Json& reply);
Document night(const Json& reply, bool with_tasks);

// sandbox_pages.cc
Document test_run(const Json& reply);
Document forecast(const Json& reply);
Document backtest(const Json& reply);
Document capacity(const Json& reply);
Document optimum(const Json& reply);

}  // namespace steward::pages
