#include "base/json.h"
#include "base/text.h"
#include "daemon/clock_watch.h"
#include "daemon/lookup.h"
#include "daemon/routes.h"
#include "daemon/standby/standby.h"
#include "daemon/telling.h"
#include "models/grading.h"

namespace steward::routes {
namespace {

// In a list of all tasks, whole paths along a deep chain would grow with the square of its length.
constexpr std::size_t kLongestListedPath = 200;

HttpResponse steps_json(std::vector<Step> steps) {
  return json_array([steps = std::move(steps)](const ItemWriter& write) {
    for (const Step& step : steps) write(to_json(step));
  });
}

std::string grade_json(const Snapshot& snapshot, const Grading& grading, NodeId task, std::size_t longest_path) {
  const Grading::Explanation why = grading.explain(task, longest_path);
  Json path = Json::array();
  for (const NodeId id : why.path) {
    const Key& key = snapshot.key(id);
    path.push_back({{"type", name_of(key.type)}, {"namespace", key.ref.ns}, {"name", key.ref.name}});
  }
  return to_json_text({{"task", snapshot.key(task).ref.name},
                       {"namespace", snapshot.key(task).ref.ns},
                       {"score", grading.score(task)},
                       {"grade", name_of(grading.grade(task))},
                       {"reason", why.reason},
                       {"path", path},
                       {"truncated", why.truncated}});
}

// As a person's word, which no agent's overrides.
HttpResponse set_hold(const Call& call, const Json& reason) {
  const auto snapshot = call.snapshot();
  const Place place = look_up(*snapshot, {call.required("name"), call.text("namespace")});
  const Key& key = snapshot->key(place.id);
  Command command{.type = key.type, .id = key.ref, .time = trusted_now(), .agent = "user:" + call.by()};
  command.set_attr(std::string(kLegalHold), to_json_text(reason));
  tell(call.instance, command, "the hold");
  const auto after = call.instance.store().snapshot();
  const bool is_held = after->attributes(after->find(key.type, key.ref)).find(kLegalHold) != nullptr;
  if (is_held == reason.is_null()) {
    throw Error("an earlier word on this hold bears a later time, and so stands; was the clock set back?");
  }
  return {.body = to_json_text(
              {{"type", name_of(key.type)}, {"namespace", key.ref.ns}, {"name", key.ref.name}, {kLegalHold, reason}})};
}

HttpResponse switched(const Call& call, bool is_halted) {
  if (Standby* standby = call.instance.standby()) standby->share_the_switch();
  return {.body = to_json_text({{"halted", is_halted}})};
}

}  // namespace

HttpResponse get_grades(const Call& call) {
  const auto snapshot = call.snapshot();
  const std::optional<std::string> name = call.text("name");
  std::vector<NodeId> tasks =
      name ? std::vector{look_up(*snapshot, {*name, call.text("namespace"), EntityType::task}).id}
           : snapshot->all(EntityType::task);
  const auto grading = std::make_shared<const Grading>(*snapshot);
  std::ranges::sort(tasks, {}, [&](NodeId id) {
    return std::tuple<Grade, double, const Key&>(grading->grade(id), -grading->score(id), snapshot->key(id));
  });
  const std::size_t longest_path = name ? snapshot->size() : kLongestListedPath;
  return json_array([snapshot, grading, tasks = std::move(tasks), longest_path](const ItemWriter& write) {
    for (const NodeId task : tasks) write(grade_json(*snapshot, *grading, task, longest_path));
  });
}

HttpResponse get_plan(const Call& call) {
  std::vector<Step> steps = call.governor.plan(call.time("now"));
  if (const std::optional<std::string> id = call.text("id")) {
    std::erase_if(steps, [&](const Step& step) { return step.id != *id; });
    if (steps.empty()) throw Error("the plan has no step '" + printable(*id, 80) + "'", Error::Kind::not_found);
  }
  return steps_json(std::move(steps));
}

HttpResponse get_actions(const Call& call) {
  return steps_json(call.instance.journal().all());
}

HttpResponse post_apply(const Call& call) {
  return steps_json(call.governor.apply(call.time("now"), false));
}

HttpResponse post_approve(const Call& call) {
  return steps_json({call.governor.approve(call.required("id"))});
}

HttpResponse post_undo(const Call& call) {
  return steps_json({call.governor.undo(call.required("id"))});
}

HttpResponse post_veto(const Call& call) {
  const std::optional<std::string> note = call.text("note");
  const std::string reason = "vetoed by " + call.by() + (note ? " (" + *note + ")" : "");
  return steps_json(
      {call.governor.veto(call.required("id"), reason, call.until("until", system_now()).value_or(kForever))});
}

// With "was_done", this and the next are only for the audit: one that comes late must not undo a later one.
HttpResponse post_halt(const Call& call) {
  const Path file = halt_file(call.instance.config()->state);
  if (!call.flag("was_done")) write_file(file, call.text("reason").value_or("") + '\n');
  return switched(call, true);
}

HttpResponse post_resume(const Call& call) {
  if (!call.flag("was_done")) std::filesystem::remove(halt_file(call.instance.config()->state));
  return switched(call, false);
}

HttpResponse post_hold(const Call& call) {
  return set_hold(call, call.required("reason"));
}

HttpResponse lift_hold(const Call& call) {
  return set_hold(call, nullptr);
}

}  // namespace steward::routes
