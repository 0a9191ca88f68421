#include "models/tasks/measures.h"

namespace steward {
namespace {

// The mean of all but the largest.
double mean_of_others(double total, double largest, double middle, double tasks) {
  if (total >= largest) return (total - largest) / (tasks - 1);
  // The median of two lies halfway between them.
  return tasks == 2 ? std::max(0.0, 2 * middle - largest) : middle;
}

std::optional<Skew> skew_in(const Stage& stage, const ModelSettings& settings) {
  const double seconds = known_or(stage.largest_task_seconds, stage.max_seconds);
  const bool is_worth_a_look = stage.tasks >= 2 && seconds >= static_cast<double>(settings.min_task_seconds);
  if (!is_worth_a_look) return std::nullopt;
  const double other_records =
      mean_of_others(stage.total_records, stage.max_records, stage.median_records, stage.tasks);
  const double other_seconds = mean_of_others(stage.total_seconds, seconds, stage.median_seconds, stage.tasks);
  const Skew skew{stage, seconds, other_seconds,
                  stage.max_records / (stage.max_records + other_records * (stage.tasks - 1)),
                  seconds / (seconds + other_seconds * (stage.tasks - 1))};
  const auto holds = [&](double share, double ratio) {
    // A task's fixed costs keep its time from growing as fast as its records.
    return skew.record_share > share && skew.time_share > share && stage.max_records >= ratio * other_records &&
           seconds >= std::max(2.0, ratio / 2) * other_seconds;
  };
  // Among a few tasks, one may hold most of the work without being many times the others.
  if (holds(settings.skew_share, settings.skew_ratio) || holds(std::max(0.5, settings.skew_share), 3)) return skew;
  return std::nullopt;
}

}  // namespace

std::vector<Measured> last_measured(const Task& task, std::size_t count) {
  std::vector<Measured> found;
  for (auto run = task.runs.rbegin(); run != task.runs.rend() && found.size() < count; ++run) {
    const bool went_well = run->state == RunState::success || run->state == RunState::unknown;
    if (went_well && run->has_metrics()) found.push_back({&*run, run->metrics()});
  }
  std::ranges::reverse(found);
  return found;
}

std::span<const Run> costed_runs(const Platform& platform, const Task& task) {
  return {std::ranges::upper_bound(task.runs, platform.latest() - kCostWindow, {}, &Run::began), task.runs.end()};
}

Cost cost_of(const Run& run, const RunMetrics& metrics) {
  constexpr double kHour = 3600;
  // Without executors' lifetimes only one heap is certain: the peak count may have lasted a moment.
  const double heap_seconds = known_or(metrics.executor_seconds, seconds_of(run));
  const double mb_seconds = known_or(metrics.memory_mb_seconds, metrics.memory_requested_mb * heap_seconds);
  return {known_or(metrics.core_seconds, known_or(metrics.cpu_seconds, 0)) / kHour,
          known_or(mb_seconds, 0) / 1024 / kHour};
}

Cost cost_of(std::span<const Run> runs) {
  Cost total;
  for (const Run& run : runs) {
    if (run.has_metrics()) total.add(cost_of(run, run.metrics()));
  }
  return total;
}

bool is_lasting(const std::vector<bool>& shown) {
  const auto count = static_cast<std::size_t>(std::ranges::count(shown, true));
  return 2 * count > shown.size() && (shown.back() || shown[shown.size() - 2]);
}

std::optional<Skew> worst_skew(const RunMetrics& metrics, const ModelSettings& settings) {
  std::optional<Skew> worst;
  for (const Stage& stage : metrics.stages) {
    const std::optional<Skew> skew = skew_in(stage, settings);
    if (skew && (!worst || skew->lost_seconds() > worst->lost_seconds())) worst = skew;
  }
  return worst;
}

}  // namespace steward
