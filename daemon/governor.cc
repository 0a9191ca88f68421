#include "daemon/governor.h"

#include <fmt/format.h>

#include "agents/warehouse/warehouse.h"
#include "base/error.h"
#include "base/json.h"
#include "base/text.h"

namespace steward {

Governor::Governor(Instance& instance) : instance_(instance), executor_(instance.journal(), system_now) {
  recover();
}

template <class Use>
auto Governor::with_plan(std::optional<Time> now, bool unattended, const Use& use) {
  const Evaluation evaluation(instance_, now);
  const std::vector<Finding> findings = evaluation.findings();
  if (unattended) daily_check_.update(evaluation.platform(), instance_.metrics());
  const Situation situation{evaluation.input(),        findings,     evaluation.config().policies,
                            evaluation.config().roots, system_now(), evaluation.config().undo_retention,
                            instance_.known_loss(),    unattended};
  return use(make_plan(situation, instance_.journal().latest()), situation);
}

std::vector<Step> Governor::plan(std::optional<Time> now) {
  return with_plan(now, false, [](const Plan& plan, const Situation&) {
    std::vector<Step> steps;
    for (const PlannedStep& planned : plan) steps.push_back(planned.step);
    return steps;
  });
}

std::vector<Step> Governor::apply(std::optional<Time> now, bool unattended) {
  if (now > system_now()) {
    throw Error(
        fmt::format("cannot act as of {}, which is in the future; 'steward plan' can look ahead", format_time(*now)),
        Error::Kind::usage);
  }
  const std::lock_guard lock(acting_);
  const Time began = system_now();
  recover();
  executor_.release_expired();
  // A forgotten --config must not count as withdrawing every policy, with its approvals and grace periods.
  if (!unattended && instance_.config()->file.empty()) return {};
  std::vector<Step> steps = with_plan(now, unattended, [&](const Plan& plan, const Situation& situation) {
    return executor_.execute(plan, situation, [&] { return instance_.is_stopping(); });
  });
  bool changed = false;
  for (const Step& step : steps) {
    if (!step.undoable) continue;
    look_again(step);
    changed = true;
  }
  if (changed) Evaluation(instance_, std::nullopt).findings();
  instance_.metrics().show_evaluation(system_now(), system_now() - began);
  return steps;
}

Step Governor::approve(const std::string& id) {
  const std::lock_guard lock(acting_);
  return with_plan(std::nullopt, false, [&](const Plan& plan, const Situation&) {
    const auto planned = std::ranges::find(plan, id, [](const PlannedStep& each) { return each.step.id; });
    if (planned == plan.end()) {
      throw Error(
          fmt::format("the plan has no step '{}'; it may have changed, so see 'steward plan'", printable(id, 80)),
          Error::Kind::not_found);
    }
    if (planned->policy->mode != Mode::approve) {
      throw Error(fmt::format("the policy '{}' has the mode '{}', which takes no approval", planned->policy->name,
                              name_of(planned->policy->mode)));
    }
    Step step = planned->step;
    step.approved = true;
    step.state = StepState::held;
    step.reason = "approved; the next run carries it out";
    instance_.journal().record(step);
    return step;
  });
}

Step Governor::undo(const std::string& id) {
  const std::lock_guard lock(acting_);
  recover();
  const bool was_done = instance_.journal().find(id).value_or(Step{}).state == StepState::done;
  Step step = executor_.undo(id);
  if (was_done) look_again(step);
  return step;
}

void Governor::recover() {
  for (const Step& step : executor_.recover()) look_again(step);
}

// Scans a table whose files an action changed, so that its findings follow.
void Governor::look_again(const Step& step) {
  const std::string folder = parse_json(step.intent).value("table", "");
  if (folder.empty()) return;
  try {
    WarehouseScan scan = scan_table(folder, step.subject.ref, system_now());
    for (Command& command : scan.commands) {
      // The action changed the files, not who owns the table or what its columns mean.
      std::erase_if(command.attrs, [](const Attr& attr) { return attr.key == "owner" || attr.key == "columns"; });
    }
    log_refusals(instance_.deliver({as_messages(scan.commands, folder)}));
  } catch (const Error& error) {
    log(LogLevel::warning, "the table could not be scanned again", {{"id", step.id}, {"cause", error.what()}});
  }
}

}  // namespace steward
