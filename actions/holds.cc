#include "actions/holds.h"

#include <fmt/format.h>

#include "base/text.h"
#include "models/unclear_lineage.h"

namespace steward {
namespace {

constexpr Duration kFirstRetry = std::chrono::minutes{15};
constexpr std::int64_t kMostAttempts = 5;
constexpr Duration kBreakerRest = std::chrono::hours{1};
// A schedule that was undone would else come back the next day, with some small difference.
constexpr Duration kRestAfterUndo = Days{7};

std::string after_failure(const Step& failed, Time clock) {
  if (failed.attempt >= kMostAttempts) {
    return fmt::format("it has failed {} times, last as {}; 'steward apply' tries again", failed.attempt, failed.id);
  }
  const Time retry = failed.updated + kFirstRetry * (std::int64_t{1} << (failed.attempt - 1));
  if (clock >= retry) return {};
  return fmt::format("the action {} failed; it is tried again after {}", failed.id, format_time(retry));
}

std::string over_cap(const Spending& spent, const Step& step, const Spending& cap, std::string_view whose,
                     std::string_view period) {
  if (spent.steps >= cap.steps) return fmt::format("{} limit of {} {} is reached", whose, cap.steps, period);
  if (step.bytes == 0 || spent.bytes + step.bytes <= cap.bytes) return {};
  return fmt::format("its {} would pass {} limit of {} {}", format_bytes(step.bytes), whose, format_bytes(cap.bytes),
                     period);
}

}  // namespace

Holds::Holds(const Situation& situation, const std::vector<Step>& latest)
    : situation_(situation), evidence_(situation.platform, situation.safety), spent_(situation.spent) {
  for (const Step& step : latest) {
    Failures& failures = failures_[step.policy];
    if (step.state == StepState::failed) failures = {failures.in_a_row + 1, &step};
    if (step.state == StepState::done) failures = {};
  }
}

std::string Holds::on_evidence(const Policy& policy, const Finding& finding) const {
  const ModelInput& input = situation_.platform.input();
  if (!finding.hold.empty()) return finding.hold;
  if (policy.mode != Mode::automatic) return {};
  if (std::string unclear = unclear_lineage(input, finding.subject); !unclear.empty()) return unclear;
  if (policy.kind->checks_its_evidence) return {};
  return input.doubt.empty() ? evidence_.doubt_of_agents(finding.subject) : input.doubt;
}

std::string Holds::from_past(const Step& step, const Policy& policy, const Step& closed) const {
  if (closed.is_unfinished()) {
    return fmt::format("the action {} has not finished", closed.id);
  }
  const bool is_recent = policy.kind->review != nullptr && situation_.clock < closed.updated + kRestAfterUndo;
  if (closed.state == StepState::undone && is_recent && !closed.reason.empty()) {
    return fmt::format("the action {} was undone, since {}; it rests until {}", closed.id, closed.reason,
                       format_time(closed.updated + kRestAfterUndo));
  }
  if (!situation_.unattended || step.approved) return {};
  if (closed.state == StepState::failed) return after_failure(closed, situation_.clock);
  if (closed.state == StepState::undone && (closed.fingerprint == step.fingerprint || is_recent)) {
    return fmt::format("the action {} was undone; 'steward apply' does it again", closed.id);
  }
  return {};
}

std::string Holds::by_breaker(const Policy& policy) const {
  const auto found = failures_.find(policy.name);
  if (!situation_.unattended || found == failures_.end() || found->second.in_a_row < kFailuresToBreak) return {};
  const Step& last = *found->second.last;
  if (situation_.clock >= last.updated + kBreakerRest) return {};
  return fmt::format("the policy's last {} actions failed, so it rests until {}: {}", found->second.in_a_row,
                     format_time(last.updated + kBreakerRest), last.reason);
}

std::string Holds::on_principle(const Step& step, const Policy& policy, const Finding& finding,
                                const EarlierSteps& past) const {
  if (past.veto != nullptr && situation_.clock < past.veto->kept_until) {
    return fmt::format("{}; 'steward undo {}' lifts that", past.veto->reason, past.veto->id);
  }
  if (policy.kind->changes_things()) {
    if (!situation_.hold.empty()) return situation_.hold;
    if (std::string reason = on_evidence(policy, finding); !reason.empty()) return reason;
  }
  if (past.closed != nullptr) {
    if (std::string reason = from_past(step, policy, *past.closed); !reason.empty()) return reason;
  }
  return by_breaker(policy);
}

bool Holds::awaits_notice(const Step& step, const Policy& policy) const {
  return situation_.safety.notices && policy.kind->changes_things() && policy.grace > Duration{} &&
         step.noticed == kNever;
}

std::string Holds::for_its_time(const Step& step, const Policy& policy) const {
  if (awaits_notice(step, policy)) return "its grace period begins once its owner has been told";
  const Time ripe = std::max(step.since, step.noticed) + policy.grace;
  if (policy.grace > Duration{} && situation_.platform.input().now < ripe) {
    return fmt::format("in its grace period until {}", format_time(ripe));
  }
  if (policy.mode == Mode::approve && !step.approved) return fmt::format("waiting for 'steward approve {}'", step.id);
  return outside_windows(policy, situation_, situation_.clock);
}

std::string outside_windows(const Policy& policy, const Situation& situation, Time time) {
  const bool has_own = !policy.windows.empty() || !policy.kind->changes_things();
  return why_closed(has_own ? policy.windows : situation.safety.windows, time, situation.platform.settings().zone);
}

std::string Holds::by_caps(const Step& step, const Policy& policy) {
  Spending& taken = taken_[policy.name];
  const bool spends = policy.kind->changes_things() && policy.mode != Mode::report;
  std::string reason = over_cap(taken, step, policy.per_run, "the policy's", "a run");
  if (reason.empty() && spends) reason = over_cap(spent_, step, situation_.safety.per_day, "the", "a day");
  if (!reason.empty()) return reason;
  taken = {taken.steps + 1, taken.bytes + step.bytes};
  if (spends) spent_ = {spent_.steps + 1, spent_.bytes + step.bytes};
  return {};
}

}  // namespace steward
