#pragma once

#include "daemon/cli/invocation.h"

namespace steward {

// Plans with the configuration's policies on the estates that the files describe. It opens no state and acts on
// nothing. docs/policies.md gives the format.
int run_policy_test(const Invocation& invocation);

}  // namespace steward
