#include <fmt/format.h>

#include "base/json.h"
#include "base/text.h"
#include "daemon/clock_watch.h"
#include "daemon/routes.h"
#include "daemon/telling.h"

namespace steward::routes {
namespace {

const Finding& finding_with_id(const std::vector<Finding>& findings, const std::string& id) {
  const auto found = std::ranges::find(findings, id, &Finding::id);
  if (found != findings.end()) return *found;
  throw Error(fmt::format("no finding has the id '{}'; 'steward findings --all' lists them", printable(id, 80)),
              Error::Kind::not_found);
}

HttpResponse remark(const Call& call, Status status) {
  const Evaluation before(call.instance, call.time("now"));
  const std::string by = call.by();
  Json said{{"status", name_of(status)}, {"by", by}, {"note", call.text("note").value_or("")}};
  if (status == Status::muted) call.required("until");
  if (const std::optional<Time> until = call.until("until", before.input().now)) said["until"] = format_time(*until);
  const std::vector<Finding> findings = before.findings();
  const Finding& finding = finding_with_id(findings, call.required("id"));

  const Key& subject = before.snapshot().key(finding.subject);
  Command command{.type = subject.type, .id = subject.ref, .time = trusted_now(), .agent = "user:" + by};
  command.set_attr(remark_key(before.snapshot(), finding), status == Status::open ? "null" : to_json_text(said));
  tell(call.instance, command, "the remark");

  const Evaluation after(call.instance, call.time("now"));
  return {.body = to_json(after.snapshot(), finding_with_id(after.findings(), finding.id))};
}

}  // namespace

HttpResponse get_findings(const Call& call) {
  const std::optional<std::size_t> kind = call.choice("kind", finding_kinds());
  const std::optional<std::string> owner = call.text("owner");
  const bool with_blocked = call.flag("all");
  const auto evaluation = std::make_shared<const Evaluation>(call.instance, call.time("now"));
  std::vector<Finding> findings = evaluation->findings();
  std::erase_if(findings, [&](const Finding& finding) {
    return (kind && finding.kind != finding_kinds()[*kind]) || (owner && finding.owner != *owner) ||
           (!with_blocked && !finding.blocked.empty());
  });
  return json_array([evaluation, findings = std::move(findings)](const ItemWriter& write) {
    for (const Finding& finding : findings) write(to_json(evaluation->snapshot(), finding));
  });
}

HttpResponse get_finding_history(const Call& call) {
  Evaluation(call.instance, std::nullopt).findings();
  return json_array([events = call.instance.finding_log().events(call.text("name"))](const ItemWriter& write) {
    for (const FindingEvent& event : events) write(to_json(event));
  });
}

HttpResponse acknowledge_finding(const Call& call) {
  return remark(call, Status::acknowledged);
}

HttpResponse mute_finding(const Call& call) {
  return remark(call, Status::muted);
}

HttpResponse reopen_finding(const Call& call) {
  return remark(call, Status::open);
}

}  // namespace steward::routes
