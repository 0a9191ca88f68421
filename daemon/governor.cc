#include "daemon/governor.h"

#include <fmt/format.h>

#include "actions/hindsight.h"
#include "actions/holds.h"
#include "actions/tables/way.h"
#include "agents/warehouse/warehouse.h"
#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "daemon/chain/platform_metrics.h"
#include "daemon/chain/streams.h"
#include "daemon/clock_watch.h"
#include "daemon/engine_host.h"
#include "daemon/standby/standby.h"
#include "daemon/task_host.h"
#include "daemon/telling.h"

namespace steward {
namespace {

std::string why_standing_by(Instance& instance) {
  return instance.standby() != nullptr ? instance.standby()->status().reason : "";
}

void begin_work(Instance& instance) {
  if (instance.standby() != nullptr) instance.standby()->begin_work();
}

std::string standbys_objection(Instance& instance) {
  return instance.standby() != nullptr ? instance.standby()->objection() : "";
}

// One that came during the run, for the id that the step has by now.
std::string veto_of(Instance& instance, const Step& step) {
  for (const Step& veto : instance.journal().latest()) {
    const bool stands = veto.state == StepState::vetoed && system_now() < veto.kept_until;
    if (stands && veto.action == step.action && veto.subject == step.subject && veto.other == step.other)
      return veto.reason;
  }
  return {};
}

// Another daemon may still be at work on it.
std::string unfinished_elsewhere(Instance& instance, const Key& subject) {
  if (instance.standby() == nullptr) return {};
  for (const Step& step : instance.journal().unsettled()) {
    if (!step.is_unfinished() || step.subject != subject) continue;
    return fmt::format("the action {} has not finished", step.id);
  }
  return {};
}

void report(Instance& instance, Op op, const Key& subject, std::vector<Attr> attrs) {
  const Command command{.op = op,
                        .type = subject.type,
                        .id = subject.ref,
                        .time = system_now(),
                        .agent = "steward",
                        .attrs = std::move(attrs)};
  tell(instance, command, "the action");
}

Targets targets_of(Instance& instance) {
  const auto settings = [&instance] {
    const std::shared_ptr<const Config> config = instance.config();
    return std::shared_ptr<const TargetSettings>(config, &config->targets);
  };
  const auto is_on_record = [&instance](const Key& subject) {
    return instance.store().snapshot()->find(subject.type, subject.ref) != kNoNode;
  };
  return {
      .state = instance.config()->state,
      .runner = [&instance]() -> tasks::Runner& { return instance.tasks().runner(); },
      .engine = [&instance]() -> engine::Housekeeping& { return instance.engine().warehouse().housekeeping(); },
      .settings = settings,
      .unsettled = [&instance] { return instance.journal().unsettled(); },
      .is_stopping = [&instance] { return instance.is_stopping(); },
      .set_attribute = [&instance](const Key& subject, const std::string& key,
                                   const std::string& json) { report(instance, Op::upsert, subject, {{key, json}}); },
      .forget = [&instance](const Key& subject) { report(instance, Op::remove, subject, {}); },
      .is_on_record = is_on_record,
      .record_hops = [&instance](const std::vector<Hop>& hops) { add_hops(instance, hops); }};
}

const PlannedStep& step_in(const Plan& plan, const std::string& id) {
  const auto planned = std::ranges::find(plan, id, [](const PlannedStep& each) { return each.step.id; });
  if (planned != plan.end()) return *planned;
  throw Error(fmt::format("the plan has no step '{}'; it may have changed, so see 'steward plan'", printable(id, 80)),
              Error::Kind::not_found);
}

}  // namespace

Path halt_file(const Path& state) {
  return state / "HALT";
}

Governor::Governor(Instance& instance)
    : instance_(instance), targets_(targets_of(instance)), executor_(instance.journal(), targets_, system_now) {
  recover();
}

std::string Governor::why_stopped() const {
  watch_clock(targets_.state);
  if (std::string why = why_standing_by(instance_); !why.empty()) return why;
  if (!std::filesystem::exists(halt_file(targets_.state))) return instance_.known_loss();
  const std::string reason = printable(trim(read_file(halt_file(targets_.state))), 200);
  return fmt::format("steward is halted{}; 'steward resume' lets it act", reason.empty() ? "" : " (" + reason + ")");
}

template <class Use>
auto Governor::with_plan(std::optional<Time> now, bool unattended, const Use& use) {
  const Evaluation evaluation(instance_, now);
  const std::vector<Finding> findings = evaluation.findings();
  if (unattended) {
    daily_check_.update(evaluation.platform(), instance_.metrics());
    instance_.metrics().show_platform(platform_metrics(evaluation.platform(), findings, instance_.journal()));
  }
  const Situation situation{.platform = evaluation.platform(),
                            .findings = findings,
                            .policies = evaluation.config().policies,
                            .safety = evaluation.config().safety,
                            .targets = targets_,
                            .clock = system_now(),
                            .hold = why_stopped(),
                            .spent = instance_.journal().spent_since(system_now() - Days{1}),
                            .unattended = unattended};
  return use(make_plan(situation, instance_.journal().latest()), situation);
}

// What is read again comes back before the trash is emptied.
void Governor::tend(std::optional<Time> now) {
  // Without its configuration, steward does not know what is protected.
  if (instance_.config()->file.empty() || instance_.journal().unsettled().empty() || !why_stopped().empty()) return;
  if (!standbys_objection(instance_).empty()) return;
  const Evaluation evaluation(instance_, now);
  executor_.review(evaluation.platform());
  // Reviews take time, in which a hold or a halt may come.
  if (!standbys_objection(instance_).empty() || !why_stopped().empty()) return;
  executor_.release_expired(*instance_.store().snapshot(), evaluation.config().safety, !now);
}

// A run may take hours, and may have been asked to judge as of the past.
std::string Governor::objection_to(const PlannedStep& planned, const Situation& situation) const {
  if (instance_.is_stopping()) return "steward stopped before its turn";
  if (std::string why = outside_windows(*planned.policy, situation, system_now()); !why.empty()) return why;
  if (std::string why = standbys_objection(instance_); !why.empty()) return why;
  if (!planned.policy->kind->changes_things()) return {};
  if (std::string why = veto_of(instance_, planned.step); !why.empty()) return why;
  if (std::string why = why_stopped(); !why.empty()) return why;
  if (std::string why = unfinished_elsewhere(instance_, planned.step.subject); !why.empty()) return why;
  const std::shared_ptr<const Snapshot> snapshot = instance_.store().snapshot();
  const NodeId subject = snapshot->find(planned.step.subject.type, planned.step.subject.ref);
  if (subject == kNoNode) return "it is no longer on record";
  if (std::string why = protection_of(*snapshot, subject, instance_.config()->safety); !why.empty()) return why;
  const std::string_view kind = planned.finding.kind;
  if (kind != kColdTable && kind != kColdPartitions && kind != kColdTask) return {};
  instance_.engine().flush_reads();
  const Evaluation present(instance_, std::nullopt);
  return use_of(planned.step, Hindsight(present.platform()));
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
  begin_work(instance_);
  const Time began = system_now();
  recover();
  // A forgotten --config must not count as withdrawing every policy, with its approvals and grace periods.
  if (!unattended && instance_.config()->file.empty()) return {};
  instance_.refuse_without_its_standby();
  const std::string standing_by = why_standing_by(instance_);
  if (!unattended && !standing_by.empty()) throw Error(standing_by);
  tend(now);
  std::vector<Step> steps = with_plan(now, unattended, [&](const Plan& plan, const Situation& situation) {
    if (!standing_by.empty()) return std::vector<Step>();
    return executor_.execute(plan, situation, [&](const PlannedStep& each) { return objection_to(each, situation); });
  });
  bool changed = false;
  for (const Step& step : steps) {
    if (step.state != StepState::done || step.action == "notify") continue;
    look_again(step);
    changed = true;
  }
  if (changed) Evaluation(instance_, std::nullopt).findings();
  instance_.metrics().show_evaluation(system_now(), system_now() - began);
  return steps;
}

Step Governor::approve(const std::string& id) {
  const std::lock_guard lock(acting_);
  begin_work(instance_);
  return with_plan(std::nullopt, false, [&](const Plan& plan, const Situation&) {
    const PlannedStep* planned = &step_in(plan, id);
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

Step Governor::veto(const std::string& id, const std::string& reason, Time until) {
  const auto planned = [&](const Plan& plan, const Situation&) { return step_in(plan, id).step; };
  // A notice may name a step whose files have changed since the last run, and with them its id.
  const std::optional<Step> journalled = instance_.journal().find(id);
  Step step = journalled ? *journalled : with_plan(std::nullopt, false, planned);
  step.state = StepState::vetoed;
  step.reason = reason;
  step.approved = false;
  step.updated = system_now();
  step.kept_until = until;
  step.details.clear();
  step.patch.clear();
  if (!instance_.journal().record(step)) throw Error(fmt::format("the action {} has begun, and so is past a veto", id));
  return step;
}

Step Governor::undo(const std::string& id) {
  const std::lock_guard lock(acting_);
  begin_work(instance_);
  recover();
  const Step before = instance_.journal().find(id).value_or(Step{});
  Step step = executor_.undo(id);
  if (before.state == StepState::done || before.is_unfinished()) look_again(step);
  return step;
}

void Governor::recover() {
  Standby* standby = instance_.standby();
  // Meanwhile a person may have had another daemon settle them.
  const bool is_sure = standby != nullptr &&
                       std::ranges::any_of(instance_.journal().unsettled(), &Step::is_unfinished) &&
                       standby->catch_up();
  for (const Step& step : executor_.recover(is_sure ? standby->identity() : "")) look_again(step);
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
