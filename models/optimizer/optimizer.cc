#include "models/optimizer/optimizer.h"

#include "base/error.h"
#include "models/optimizer/timetable.h"
#include "models/optimizer/urgency.h"
#include "models/sandbox/data_rules.h"

namespace steward {
namespace {

// Where nights vary, a gain this small is not worth another change.
constexpr double kTolerance = 0.005;

// A start or a priority that differs from today's.
struct Change {
  JobIndex job = kNoJob;
  double Job::* setting = nullptr;
  double slack = 0;  // How harmless it looks to take it back.
};

class Optimizer {
 public:
  Optimizer(const Platform& platform, const Batch& baseline, const Aim& aim)
      : baseline_(baseline), referee_(baseline, aim), today_(baseline) {
    const DataRules rules = data_rules_of(platform, baseline);
    for (JobIndex index = 0; index < today_.jobs.size(); ++index) {
      Job& job = today_.jobs[index];
      for (const JobIndex writer : rules.hidden_waits[index]) add_wait(job, writer);
      job.fixed_start = std::max(job.fixed_start, rules.stated_arrival[index]);
    }
    if (const std::string flaw = flaw_of(today_); !flaw.empty()) throw Error(flaw);
    unpadded_ = today_;
    for (JobIndex job = 0; job < today_.jobs.size(); ++job)
      unpadded_.jobs[job].fixed_start = rules.certain_arrival[job];
  }

  Optimum optimize(const Budget& budget) {
    const bool has_padding = !changes_in(unpadded_).empty();
    const bool tries_timetable = today_.jobs.size() <= kMostTimetableJobs;
    const double share = tries_timetable && !referee_.sees_noise() ? 0.03 : 0.2;
    consider("as it is", today_);
    consider("priorities", with_priorities(today_, budget.share_of_rest(share)));
    if (has_padding) {
      consider("starts", unpadded_);
      consider("starts and priorities", with_priorities(unpadded_, budget.share_of_rest(2 * share)));
    }
    if (tries_timetable) consider("timetable", timetable(budget.share_of_rest(referee_.sees_noise() ? 0.5 : 0.97)));
    std::ranges::sort(strategies_, {},
                      [](const Strategy& each) { return std::tuple(each.score, each.changes, each.name); });

    const double good_enough = strategies_.front().score * (1 + (referee_.sees_noise() ? kTolerance : 0));
    Strategy plan = *std::ranges::min_element(
        strategies_, {}, [&](const Strategy& each) { return std::pair(each.score > good_enough, each.changes); });
    take_back_needless_changes(plan, good_enough, budget);
    plan.batch.allow_for_starts_freed_since(baseline_);
    return {referee_.score(baseline_), std::move(strategies_), std::move(plan)};
  }

 private:
  void consider(std::string_view name, Batch batch) {
    const double score = referee_.score(batch);
    const std::size_t changes = changes_in(batch).size();
    strategies_.push_back({name, std::move(batch), score, changes});
  }

  Batch with_priorities(Batch batch, const Budget& budget) const {
    search_priorities(batch, referee_, budget);
    return batch;
  }

  Batch timetable(const Budget& budget) const {
    Batch batch = unpadded_;
    const std::vector<double> times = search_timetable(batch, referee_.aim(), budget);
    prioritize_by(times, highest_priority(batch), batch);
    for (JobIndex index = 0; index < times.size(); ++index) {
      Job& job = batch.jobs[index];
      if (job.duration.seconds > 0) job.fixed_start = times[index] - in_seconds(in_millis(job.lag.seconds));
    }
    return batch;
  }

  std::vector<Change> changes_in(const Batch& batch) const {
    std::vector<Change> changes;
    for (JobIndex job = 0; job < batch.jobs.size(); ++job) {
      for (const auto setting : {&Job::fixed_start, &Job::priority}) {
        if (batch.jobs[job].runs && batch.jobs[job].*setting != today_.jobs[job].*setting)
          changes.push_back({job, setting});
      }
    }
    return changes;
  }

  // The most harmless first.
  std::vector<Change> by_slack(const Batch& batch) const {
    const Timeline timeline = Simulator(batch).run(0);
    const std::vector<double> latest = latest_starts(batch, referee_.aim(), timeline);
    std::vector<Change> changes = changes_in(batch);
    for (Change& change : changes) {
      const double start = in_seconds(timeline[change.job].dispatched);
      const double old_start = change.setting == &Job::fixed_start ? today_.jobs[change.job].fixed_start : start;
      change.slack = latest[change.job] - std::max(start, old_start);
    }
    std::ranges::sort(changes, {}, [](const Change& each) { return std::pair(-each.slack, each.job); });
    return changes;
  }

  // In ever smaller groups, for as long as there is time.
  void take_back_needless_changes(Strategy& plan, double good_enough, const Budget& budget) const {
    std::vector<Change> changes = by_slack(plan.batch);
    const auto can_take_back = [&](std::span<const Change> group) {
      std::vector<double> kept;
      kept.reserve(group.size());
      for (const auto& [job, setting, slack] : group)
        kept.push_back(std::exchange(plan.batch.jobs[job].*setting, today_.jobs[job].*setting));
      if (referee_.score(plan.batch) <= good_enough) return true;
      for (std::size_t i = 0; i < group.size(); ++i) plan.batch.jobs[group[i].job].*group[i].setting = kept[i];
      return false;
    };
    for (std::size_t size = (changes.size() + 1) / 2; size > 0; size /= 2) {
      for (std::size_t first = 0; first < changes.size() && !budget.is_spent();) {
        const auto group = std::span(changes).subspan(first, std::min(size, changes.size() - first));
        if (can_take_back(group)) {
          const auto begin = changes.begin() + static_cast<std::ptrdiff_t>(first);
          changes.erase(begin, begin + std::ssize(group));
        } else {
          first += size;
        }
      }
    }
    plan.score = referee_.score(plan.batch);
    plan.changes = changes.size();
  }

  const Batch& baseline_;
  const Referee referee_;
  Batch today_;  // With what the data asks for, and nothing else changed.
  Batch unpadded_;
  std::vector<Strategy> strategies_;
};

}  // namespace

Optimum optimize(const Platform& platform, const Batch& baseline, const Aim& aim, const Budget& budget) {
  if (std::ranges::none_of(baseline.jobs, &Job::runs)) throw Error("no task runs in that night");
  if (!aim.mark && std::ranges::none_of(baseline.goals, is_known, &Goal::deadline)) {
    throw Error("no service or task has a deadline; give them one, or aim at a --mark", Error::Kind::usage);
  }
  return Optimizer(platform, baseline, aim).optimize(budget);
}

}  // namespace steward
