#include "actions/notify.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/http_client.h"
#include "base/json.h"
#include "base/yaml.h"

namespace steward {
namespace {

class Notify : public Action {
 public:
  explicit Notify(const Yaml& with) {
    call_.method = "POST";
    call_.timeout = std::chrono::seconds{10};
    call_.headers["Content-Type"] = "application/json";
    with.read({
        {"url", [&](const Yaml& value) { read_url(value); }},
        {"headers", [&](const Yaml& value) { read_headers(value); }},
        {"timeout", [&](const Yaml& value) { call_.timeout = value.duration(std::chrono::milliseconds{1}); }},
        {"repeat_after", [&](const Yaml& value) { repeat_after_ = value.duration(); }},
    });
    if (call_.url.empty()) with.fail("the action 'notify' needs 'with: {url: ...}'");
  }

  // The URL often holds a secret, so it is in no summary, intent or result.
  Preview preview(const Occasion& /*occasion*/) const override {
    return {.summary = "post the finding to the webhook"};
  }

  Outcome perform(const Occasion& occasion, const std::string& id, const std::string& /*intent*/) const override {
    Json body = parse_json(to_json(occasion.snapshot, occasion.finding));
    body["finding_id"] = std::exchange(body["id"], id);
    body["policy"] = occasion.policy;
    body["time"] = format_time(occasion.clock);
    HttpCall call = call_;
    call.body = to_json_text(body);
    const HttpReply reply = http_call(call);
    if (!reply.ok()) throw Error(fmt::format("the webhook answered with status {}", reply.status));
    return {.summary = "posted the finding to the webhook", .result = to_json_text({{"status", reply.status}})};
  }

  Duration repeat_after() const override { return repeat_after_; }

 private:
  void read_url(const Yaml& value) {
    call_.url = value.text();
    if (const auto problem = url_problem(call_.url)) value.fail("'url' is not usable: " + *problem);
  }

  void read_headers(const Yaml& headers) {
    for (const auto& [name, value] : headers.entries()) call_.headers[name] = value.text();
  }

  HttpCall call_;
  Duration repeat_after_ = Days{7};
};

}  // namespace

ActionKind notify_action() {
  return {
      .name = "notify",
      .configure = [](const Yaml& with) -> std::shared_ptr<const Action> { return std::make_shared<Notify>(with); },
  };
}

}  // namespace steward
