#include "daemon/cli/client.h"

#include <fmt/format.h>
#include <unistd.h>

#include "base/http_client.h"
#include "base/json.h"
#include "base/text.h"
#include "daemon/api.h"
#include "daemon/call.h"
#include "daemon/security/audit_log.h"

namespace steward {
namespace {

constexpr std::string_view kPrefix = "/api/v1/";

std::string login_name() {
  for (const char* variable : {"SUDO_USER", "USER", "LOGNAME"}) {
    const char* name = ::secure_getenv(variable);
    if (name != nullptr && *name != '\0') return printable(name, 100);
  }
  return fmt::format("uid {}", ::getuid());
}

std::map<std::string, std::string> login_headers() {
  return {{std::string(kLoginHeader), login_name()}};
}

[[noreturn]] void throw_reply(int status, const std::string& body) {
  const Json reply = Json::parse(body, nullptr, false);
  const std::string fallback = fmt::format("the daemon answered with status {}", status);
  throw Error(reply.is_object() ? reply.value("error", fallback) : fallback, error_kind_of(status));
}

}  // namespace

bool record_switch(const Path& state, const std::string& route, Parameters parameters) {
  constexpr int kDone = 200;
  if (const std::optional<StateLock> lock = StateLock::try_acquire(state)) {
    AuditLog(state / "audit.db").begin({system_now(), login_name(), "socket", route, to_json_text(parameters), kDone});
    return false;
  }
  parameters["was_done"] = "true";
  return http_call({.method = "POST",
                    .url = fmt::format("http://localhost{}{}{}", kPrefix, route, query_string(parameters)),
                    .headers = login_headers(),
                    .timeout = std::chrono::seconds{2},
                    .unix_socket = socket_in(state)})
      .ok();
}

Client::Client(const Config& config) : state_(config.state) {
  if (std::optional<StateLock> lock = lock_unless_served(state_)) {
    instance_ = std::make_unique<Instance>(std::move(*lock), config);
    api_ = std::make_unique<Api>(*instance_);
    return;
  }
  const std::string served = json({"GET", "settings"}).value("file", "");
  std::error_code unknown;
  if (!config.file.empty() && !std::filesystem::equivalent(served, config.file, unknown)) {
    log(LogLevel::warning, "the daemon's configuration applies, not the one given",
        {{"daemon", served.empty() ? "(defaults)" : served}, {"given", config.file}});
  }
}

Client::~Client() = default;

void Client::share_state() {
  if (!api_ || server_) return;
  server_ = std::make_unique<HttpServer>([this](const HttpRequest& request) { return api_->handle(request); });
  server_->listen_unix(socket_in(state_));
}

void Client::stream_from_daemon(ApiRequest request, const BodyWriter& receive) const {
  const HttpReply reply =
      http_call({.method = request.method,
                 .url = fmt::format("http://localhost{}{}{}", kPrefix, request.route, query_string(request.parameters)),
                 .headers = login_headers(),
                 .body = std::move(request.body),
                 .timeout = std::nullopt,
                 .unix_socket = socket_in(state_),
                 .on_body = receive});
  if (!reply.ok()) throw_reply(reply.status, reply.body);
}

void Client::stream(ApiRequest request, const BodyWriter& receive) const {
  if (!api_) {
    stream_from_daemon(std::move(request), receive);
    return;
  }
  // A stream may refer to it.
  const HttpRequest direct{.method = request.method,
                           .path = std::string(kPrefix) + request.route,
                           .query = std::move(request.parameters),
                           .headers = login_headers(),
                           .body = std::move(request.body),
                           .from_unix_socket = true};
  const HttpResponse response = api_->handle(direct);
  if (response.status != 200) throw_reply(response.status, response.body);
  if (response.stream) {
    response.stream(receive);
  } else {
    receive(response.body);
  }
}

Json Client::json(ApiRequest request) const {
  std::string text;
  stream(std::move(request), [&](std::string_view piece) { text += piece; });
  return parse_json(text);
}

}  // namespace steward
