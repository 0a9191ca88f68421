#pragma once

#include "base/json_fwd.h"
#include "daemon/cli/invocation.h"
#include "daemon/http/server.h"

namespace steward {

class Api;
class Instance;

struct ApiRequest {
  std::string method;
  std::string route;  // Under /api/v1/.
  Parameters parameters;
  std::string body;
};

// Puts a use of the kill switch into the audit. It never waits for the state, and throws Error if it cannot reach it.
// Gives whether a daemon has taken it up.
bool record_switch(const Path& state, const std::string& route, Parameters parameters);

// The way to a state: through the daemon that holds it, or else by opening it. Any thread may call any method.
class Client {
 public:
  explicit Client(const Config& config);
  ~Client();

  bool holds_state() const { return instance_ != nullptr; }
  // If it holds the state, it answers other commands from now on, as a daemon would. A task's command may be one.
  void share_state();

  // Each throws Error, of the kind that the route threw.
  void stream(ApiRequest request, const BodyWriter& receive) const;
  Json json(ApiRequest request) const;

 private:
  void stream_from_daemon(ApiRequest request, const BodyWriter& receive) const;

  Path state_;
  std::unique_ptr<Instance> instance_;  // Both are null where a daemon holds the state.
  std::unique_ptr<Api> api_;
  std::unique_ptr<HttpServer> server_;
};

}  // namespace steward
