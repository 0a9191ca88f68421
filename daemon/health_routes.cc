#include "base/json.h"
#include "daemon/routes.h"
#include "daemon/standby/standby.h"
#include "daemon/task_host.h"

namespace steward::routes {
namespace {

std::string standby_metrics(const Standby* standby) {
  if (standby == nullptr) return {};
  return std::string("# HELP steward_acting Whether this daemon acts, and does not stand by.\n") +
         "# TYPE steward_acting gauge\nsteward_acting " + (standby->status().acts ? "1\n" : "0\n");
}

}  // namespace

HttpResponse get_health(const Call& /*call*/) {
  return {.body = R"({"status":"ok"})"};
}

// Ready means able to take commands over HTTP. Kafka's state is shown, but an outage there does not change that.
HttpResponse get_readiness(const Call& call) {
  if (call.instance.is_stopping()) return error_response(503, "steward is stopping");
  if (const std::string problem = call.instance.storage_problem(); !problem.empty())
    return error_response(503, problem);
  Json body{{"status", "ready"}};
  if (const std::optional<KafkaStatus> kafka = call.instance.kafka_status()) {
    body["kafka"] = {{"connected", kafka->connected},
                     {"caught_up", kafka->caught_up},
                     {"lag", kafka->lag},
                     {"problem", kafka->problem}};
  }
  return {.body = to_json_text(body)};
}

HttpResponse get_metrics(const Call& call) {
  return {.content_type = "text/plain; version=0.0.4; charset=utf-8",
          .body = call.instance.metrics().render(call.instance.store(), call.instance.journal()) +
                  call.instance.tasks().metrics() + standby_metrics(call.instance.standby())};
}

HttpResponse get_standby(const Call& call) {
  const Standby* standby = call.instance.standby();
  const StandbyStatus status = standby != nullptr ? standby->status() : StandbyStatus{.acts = true};
  return {.body = to_json_text({{"configured", standby != nullptr},
                                {"name", status.name},
                                {"acts", status.acts},
                                {"actor", status.actor},
                                {"reason", status.reason}})};
}

// What the command line needs of the daemon's configuration.
HttpResponse get_settings(const Call& call) {
  const auto config = call.instance.config();
  Json body{{"file", config->file.string()}};
  if (const auto& kafka = config->kafka) {
    body["kafka"] = {{"brokers", kafka->brokers}, {"topics", kafka->topics}, {"properties", kafka->properties}};
  }
  return {.body = to_json_text(body)};
}

}  // namespace steward::routes
