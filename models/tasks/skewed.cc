#include <fmt/format.h>

#include "base/json.h"
#include "models/tasks/measures.h"
#include "models/tasks/models.h"

namespace steward {
namespace {

// While the one task runs on, the rest of what the run holds stands idle.
Cost cost_of_skew(const Platform& platform, const Task& task) {
  Cost cost;
  for (const Run& run : costed_runs(platform, task)) {
    const RunMetrics metrics = run.metrics();
    const std::optional<Skew> skew = worst_skew(metrics, platform.settings());
    if (!skew) continue;
    cost.delay_minutes += skew->lost_seconds() / 60;
    if (is_known(metrics.core_seconds) && seconds_of(run) > 0) {
      const double idle_share = 1 - known_or(metrics.task_seconds / metrics.core_seconds, 0);
      cost.add(cost_of(run, metrics),
               std::clamp(skew->lost_seconds() / seconds_of(run), 0.0, std::max(0.0, idle_share)));
    }
  }
  return cost;
}

Finding describe(const Platform& platform, const Task& task, const Measured& latest) {
  const Skew skew = worst_skew(latest.metrics, platform.settings()).value();
  const Stage& stage = skew.stage;
  const Json evidence{
      {"run_started", format_time(latest.run->began())},
      {"stage", std::llround(stage.id)},
      {"tasks", std::llround(stage.tasks)},
      {"record_share", rounded(skew.record_share)},
      {"time_share", rounded(skew.time_share)},
      {"max_records", std::llround(stage.max_records)},
      {"median_records", stage.median_records},
      {"max_seconds", skew.seconds},
      {"median_seconds", stage.median_seconds},
      {"settings", {{"spark.sql.adaptive.enabled", "true"}, {"spark.sql.adaptive.skewJoin.enabled", "true"}}}};
  return {.kind = kSkewedTask,
          .subject = task.id,
          .summary = fmt::format(
              "in stage {:.0f}, one of {:.0f} tasks has {:.0f}% of the records and takes {} against {}", stage.id,
              stage.tasks, 100 * skew.record_share, format_seconds(skew.seconds), format_seconds(skew.other_seconds)),
          .evidence = to_json_text(evidence),
          .remedy =
              "for a join, set spark.sql.adaptive.enabled=true and spark.sql.adaptive.skewJoin.enabled=true; for a "
              "window or an aggregate, filter out or salt the hot key",
          .cost = cost_of_skew(platform, task)};
}

}  // namespace

std::vector<Finding> find_skewed_tasks(const Platform& platform) {
  const ModelSettings& settings = platform.settings();
  const auto is_skewed = [&](const RunMetrics& metrics) {
    return metrics.has_stages ? std::optional(worst_skew(metrics, settings).has_value()) : std::nullopt;
  };
  std::vector<Finding> findings;
  for (const Task& task : platform.tasks()) {
    if (!task.is_current) continue;
    const std::vector<Measured> recent = last_measured(task, settings.recent_runs);
    if (const Measured* latest = lasting(recent, is_skewed)) findings.push_back(describe(platform, task, *latest));
  }
  return findings;
}

}  // namespace steward
