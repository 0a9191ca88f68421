#include "actions/plan.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "models/unclear_lineage.h"

namespace steward {
namespace {

constexpr Duration kRetryAfter = std::chrono::minutes{15};

// What the journal remembers of one policy on one finding.
struct Past {
  const Step* held = nullptr;
  const Step* closed = nullptr;
};

class Planner {
 public:
  Planner(const Situation& situation, const std::vector<Step>& latest) : situation_(situation) {
    for (const Step& step : latest) {
      Past& past = pasts_[{step.policy, step.subject, step.other}];
      (step.state == StepState::held ? past.held : past.closed) = &step;
    }
  }

  void add(const Policy& policy, Plan& plan) {
    std::int64_t taken = 0;
    for (const Finding& finding : situation_.findings) {
      if (finding.kind != policy.finding || !policy.where.matches(snapshot(), finding.subject)) continue;
      const Past& past = pasts_[{policy.name, snapshot().key(finding.subject), other_of(finding)}];
      if (is_not_worth_a_step(policy, finding, past)) continue;
      const Step step = decide(policy, finding, past, taken >= policy.per_run);
      plan.push_back({step, &policy, &finding});
      if (step.state == StepState::planned) ++taken;
      if (plan.back().is_ready() && policy.kind->changes_data()) changing_.insert(finding.subject);
    }
  }

 private:
  const Snapshot& snapshot() const { return situation_.input.snapshot; }

  static std::string other_of(const Finding& finding) { return finding.other == kNoNode ? "" : finding.id; }

  bool is_not_worth_a_step(const Policy& policy, const Finding& finding, const Past& past) const {
    const bool is_no_news = !finding.blocked.empty() || finding.remark.status != Status::open;
    if (is_no_news && !policy.kind->changes_data()) return true;
    const Duration quiet = policy.action->repeat_after();
    return quiet > Duration{} && past.closed != nullptr && past.closed->state == StepState::done &&
           situation_.clock < past.closed->updated + quiet;
  }

  Preview look(const Policy& policy, const Finding& finding, bool over_limit) const {
    if (!finding.blocked.empty()) return {finding.blocked};
    // Looking costs I/O, so beyond the limit it is done only where an approval needs the step's true id.
    if (over_limit && policy.mode != Mode::approve) return {};
    if (policy.kind->changes_data() && changing_.contains(finding.subject)) {
      return {"an earlier policy is changing it in this run"};
    }
    try {
      return policy.action->preview(occasion_of(situation_, policy, finding));
    } catch (const Error& error) {
      return {error.what()};
    }
  }

  std::string hold_from_past(const Step& step, const Step& closed) const {
    if (closed.state == StepState::running || closed.state == StepState::undoing) {
      return fmt::format("the action {} has not finished", closed.id);
    }
    if (!situation_.unattended || step.approved) return {};
    if (closed.state == StepState::undone && closed.fingerprint == step.fingerprint) {
      return fmt::format("the action {} was undone; 'steward apply' does it again", closed.id);
    }
    if (closed.state == StepState::failed && situation_.clock < closed.updated + kRetryAfter) {
      return fmt::format("the action {} failed; it is tried again after {}", closed.id,
                         format_time(closed.updated + kRetryAfter));
    }
    return {};
  }

  std::string hold_of(const Step& step, const Policy& policy, const Finding& finding, const Past& past) const {
    if (policy.kind->changes_data() && !situation_.hold.empty()) return situation_.hold;
    if (policy.kind->changes_data() && !finding.hold.empty()) return finding.hold;
    if (policy.kind->changes_data() && policy.mode == Mode::automatic) {
      if (std::string unclear = unclear_lineage(situation_.input, finding.subject); !unclear.empty()) return unclear;
    }
    if (past.closed != nullptr) {
      if (std::string reason = hold_from_past(step, *past.closed); !reason.empty()) return reason;
    }
    if (policy.grace > Duration{} && situation_.input.now < step.since + policy.grace) {
      return fmt::format("in its grace period until {}", format_time(step.since + policy.grace));
    }
    if (policy.mode == Mode::approve && !step.approved) {
      return fmt::format("waiting for 'steward approve {}'", step.id);
    }
    return {};
  }

  Step decide(const Policy& policy, const Finding& finding, const Past& past, bool over_limit) const {
    const Preview preview = look(policy, finding, over_limit);
    Step step{.policy = policy.name,
              .action = std::string(policy.kind->name),
              .finding = std::string(finding.kind),
              .subject = snapshot().key(finding.subject),
              .other = other_of(finding),
              .summary = preview.summary,
              .reason = preview.refusal,
              .evidence = finding.evidence,
              .intent = preview.intent,
              .fingerprint = preview.fingerprint,
              .since = past.held != nullptr ? past.held->since : situation_.input.now,
              .judged = situation_.input.now,
              .updated = situation_.clock};
    step.id = id_of(step, past);
    step.approved = past.held != nullptr && past.held->approved && past.held->id == step.id;
    if (step.reason.empty() && policy.mode != Mode::report) step.reason = hold_of(step, policy, finding, past);
    if (step.reason.empty() && over_limit) {
      step.reason = fmt::format("the policy's limit of {} a run is reached", policy.per_run);
    }
    if (!step.reason.empty()) {
      step.state = StepState::held;
    } else if (policy.mode == Mode::report) {
      step.reason = "the policy only reports; 'mode: auto' or 'mode: approve' lets it act";
    }
    return step;
  }

  // The previous step's id goes in, so that doing the same thing again gets a new one.
  static std::string id_of(const Step& step, const Past& past) {
    const std::string identity = fmt::format("{:?}{:?}{:?}{:?}{:?}{}{:?}{}", step.policy, step.action,
                                             step.subject.ref.ns, step.subject.ref.name, step.intent, step.fingerprint,
                                             past.closed != nullptr ? past.closed->id : "", step.other);
    return fmt::format("{:012x}", digest(identity) >> 16U);
  }

  const Situation& situation_;
  std::map<std::tuple<std::string, Key, std::string>, Past> pasts_;
  std::set<NodeId> changing_;
};

}  // namespace

Occasion occasion_of(const Situation& situation, const Policy& policy, const Finding& finding) {
  return {situation.input.snapshot, finding, policy.name, situation.input.settings, situation.roots, situation.clock};
}

Plan make_plan(const Situation& situation, const std::vector<Step>& latest) {
  Planner planner(situation, latest);
  Plan plan;
  for (const Policy& policy : situation.policies) planner.add(policy, plan);
  return plan;
}

}  // namespace steward
