#include "actions/executor.h"

#include <fmt/format.h>

#include "actions/hindsight.h"
#include "actions/notices/grace.h"
#include "base/error.h"
#include "base/log.h"
#include "base/progress.h"
#include "base/text.h"

namespace steward {
namespace {

constexpr std::string_view kInterrupted = "steward stopped before the action had finished";

void log_step(LogLevel level, std::string_view message, const Step& step, const std::string& detail) {
  log(level, message,
      {{"id", step.id}, {"action", step.action}, {"subject", step.subject.ref.name}, {"detail", detail}});
}

// Each is done by one call of its action, in the order of the plan.
std::vector<std::vector<PlannedStep*>> ready_groups(Plan& plan) {
  std::vector<std::vector<PlannedStep*>> groups;
  std::map<std::pair<const Policy*, std::string>, std::size_t> by_owner;
  for (PlannedStep& planned : plan) {
    if (!planned.is_ready()) continue;
    std::size_t place = groups.size();
    if (planned.policy->kind->groups_by_owner) {
      place = by_owner.try_emplace({planned.policy, planned.finding.owner}, place).first->second;
    }
    groups.resize(std::max(groups.size(), place + 1));
    groups[place].push_back(&planned);
  }
  return groups;
}

// Ready steps wait as held too, so that a stop costs them neither their grace period nor their approval.
std::vector<Step> waiting_steps(const Plan& plan) {
  std::vector<Step> waiting;
  for (const PlannedStep& planned : plan) {
    if (planned.step.state != StepState::held && !planned.is_ready()) continue;
    Step& step = waiting.emplace_back(planned.step);
    step.state = StepState::held;
    if (planned.is_ready()) step.reason = "waiting for its turn";
  }
  return waiting;
}

}  // namespace

const ActionKind& Executor::kind_of(const Step& step) const {
  const auto found = std::ranges::find(kinds_, step.action, &ActionKind::name);
  if (found == kinds_.end()) throw Error(fmt::format("this steward knows no action '{}'", step.action));
  return *found;
}

// False if a veto came first, which the step then is.
bool Executor::record(Step& step, StepState state) {
  step.state = state;
  step.updated = clock_();
  if (journal_.record(step)) return true;
  step = journal_.find(step.id).value_or(step);
  return false;
}

void Executor::roll_back(Step& step, StepState then) {
  const ActionKind& kind = kind_of(step);
  if (kind.changes_things()) kind.roll_back(step, targets_);
  step.undoable = false;
  record(step, then);
}

void Executor::fail(Step& step, const std::string& cause) {
  step.reason = cause;
  log_step(LogLevel::error, "action failed", step, step.reason);
  try {
    roll_back(step, StepState::failed);
  } catch (const Error& stuck) {
    step.reason += fmt::format("; rolling back failed too, and is tried again at the next run: {}", stuck.what());
    record(step, StepState::running);
  }
}

void Executor::finish(Step& step, const Outcome& outcome, const Situation& situation) {
  step.reason = outcome.refusal;
  if (!outcome.refusal.empty()) {
    record(step, StepState::held);
    return;
  }
  if (!outcome.failure.empty()) {
    step.reason = outcome.failure;
    log_step(LogLevel::error, "action failed", step, step.reason);
    record(step, StepState::failed);
    return;
  }
  const ActionKind& kind = kind_of(step);
  step.summary = outcome.summary;
  step.result = outcome.result;
  step.measured = outcome.measured;
  step.undoable = kind.changes_things() && !outcome.is_for_good;
  step.kept_until = kind.release != nullptr ? clock_() + situation.safety.undo_retention : kForever;
  if (outcome.is_for_good) step.kept_until = kNever;
  record(step, StepState::done);
  log_step(LogLevel::info, "action done", step, step.summary);
}

void Executor::perform(Group group, const Situation& situation) {
  // First, so that a restart knows what to check.
  std::erase_if(group, [this](PlannedStep* planned) { return !record(planned->step, StepState::running); });
  if (group.empty()) return;
  std::vector<const Finding*> findings(group.size());
  std::ranges::transform(group, findings.begin(), [](const PlannedStep* planned) { return &planned->finding; });
  const PlannedStep& first = *group.front();
  Scene scene = situation.scene_for(*first.policy);
  scene.clock = first.step.updated;
  tell_progress(first.step.action + " " + first.step.subject.ref.name);
  Outcome outcome;
  try {
    outcome = first.policy->action->perform(scene, findings, first.step);
  } catch (const std::exception& error) {
    for (PlannedStep* planned : group) fail(planned->step, error.what());
    return;
  }
  for (PlannedStep* planned : group) finish(planned->step, outcome, situation);
}

std::vector<Step> Executor::execute(Plan plan, const Situation& situation, const Objection& objection) {
  give_notice(plan, situation);
  journal_.replace_held(waiting_steps(plan));
  std::map<const Policy*, std::int64_t> failures_in_a_row;
  for (const Group& group : ready_groups(plan)) {
    std::int64_t& failures = failures_in_a_row[group.front()->policy];
    const std::string refusal = failures >= kFailuresToBreak
                                    ? fmt::format("the policy's last {} actions failed", failures)
                                    : objection(*group.front());
    if (!refusal.empty()) {
      for (PlannedStep* planned : group) finish(planned->step, {refusal}, situation);
    } else {
      perform(group, situation);
      const StepState state = group.front()->step.state;
      failures = state == StepState::failed || state == StepState::running ? failures + 1 : 0;
    }
  }
  std::vector<Step> steps(plan.size());
  std::ranges::transform(plan, steps.begin(), &PlannedStep::step);
  return steps;
}

void Executor::take_back(Step& step, const std::string& reason) {
  const Step done = step;
  step.reason = reason;
  record(step, StepState::undoing);
  try {
    if (kind_of(step).changes_things()) kind_of(step).roll_back(step, targets_);
  } catch (const Error& error) {
    journal_.record(step = done);
    throw Error(fmt::format("cannot undo the action {}: {}", step.id, error.what()));
  }
  // If only this fails, the step must not count as done again. It stays undoing, for the next run to settle.
  step.undoable = false;
  record(step, StepState::undone);
  log_step(LogLevel::info, "action undone", step, reason.empty() ? step.summary : reason);
}

Step Executor::undo(const std::string& id) {
  std::optional<Step> step = journal_.find(id);
  if (!step) {
    throw Error(fmt::format("no action has the id '{}'; 'steward actions' lists them", printable(id, 80)),
                Error::Kind::not_found);
  }
  if (step->state == StepState::undone) return *step;
  if (step->state == StepState::vetoed) {
    if (step->kept_until > clock_()) step->reason += "; lifted";
    step->kept_until = std::min(step->kept_until, clock_());
    record(*step, StepState::vetoed);
    return *step;
  }
  if (step->is_unfinished() && !step->actor.empty()) {
    record(*step, step->state);  // It is this daemon's from here on.
    abandon(*step);
    return *step;
  }
  if (step->state != StepState::done) {
    throw Error(fmt::format("the action {} is {}, so there is nothing to undo", id, name_of(step->state)));
  }
  const ActionKind& kind = kind_of(*step);
  if (!kind.changes_things()) throw Error(fmt::format("a '{}' action cannot be undone", step->action));
  if (step->kept_until == kNever) {
    throw Error(fmt::format("the action {} cannot be undone, since that could lose what was written after it", id));
  }
  if (!step->undoable && kind.release == nullptr) throw Error(fmt::format("the action {} has ended by itself", id));
  if (!step->undoable) throw Error(fmt::format("the action {} is past 'undo_retention' and cannot be undone", id));
  take_back(*step, "");
  return *step;
}

void Executor::abandon(Step& step) {
  if (step.state == StepState::running && step.reason.empty()) step.reason = kInterrupted;
  roll_back(step, step.state == StepState::running ? StepState::failed : StepState::undone);
  log_step(LogLevel::warning, "unfinished action rolled back", step, step.reason);
}

std::vector<Step> Executor::recover(const std::string& actor) {
  std::vector<Step> recovered;
  for (Step& step : journal_.unsettled()) {
    if (!step.is_unfinished() || (!step.actor.empty() && step.actor != actor)) continue;
    try {
      abandon(step);
      recovered.push_back(step);
    } catch (const Error& error) {
      log_step(LogLevel::error, "unfinished action could not be rolled back", step, error.what());
    }
  }
  return recovered;
}

void Executor::review(const Platform& platform) {
  const Hindsight hindsight(platform);
  for (Step& step : journal_.unsettled()) {
    if (step.state != StepState::done || step.judged > platform.input().now) continue;
    try {
      const ActionKind& kind = kind_of(step);
      const Review review = kind.review != nullptr ? kind.review(step, hindsight, targets_) : Review();
      if (!review.measured.empty()) step.measured = review.measured;
      step.undoable = !review.has_ended;
      const bool is_news = std::exchange(step.reason, review.trouble) != review.trouble;
      if (!review.measured.empty() || review.has_ended || is_news) journal_.record(step);
      if (!review.undo_because.empty()) take_back(step, review.undo_because);
    } catch (const Error& error) {
      log_step(LogLevel::error, "an action could not be reviewed", step, error.what());
      step.reason = error.what();
      journal_.record(step);
    }
  }
}

void Executor::release_expired(const Snapshot& snapshot, const Safety& safety, bool is_reviewed) {
  for (Step& step : journal_.unsettled()) {
    // One with a reason is in trouble.
    if (step.state != StepState::done || clock_() < step.kept_until || !step.reason.empty()) continue;
    if (!protection_of(snapshot, step.subject, safety).empty()) continue;
    try {
      if (kind_of(step).review != nullptr && !is_reviewed) continue;
      if (!step.actor.empty()) journal_.record(step);  // It throws if a standby has taken over.
      kind_of(step).release(step, targets_);
      step.undoable = false;
      journal_.record(step);
    } catch (const Error& error) {
      log_step(LogLevel::warning, "what was kept for undo could not be freed", step, error.what());
    }
  }
}

}  // namespace steward
