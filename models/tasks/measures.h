#pragma once

#include "models/finding.h"
#include "models/platform.h"

namespace steward {

struct Measured {
  const Run* run = nullptr;
  RunMetrics metrics;
};

// The task's last runs that succeeded and have metrics, oldest first.
std::vector<Measured> last_measured(const Task& task, std::size_t count);

// Its runs that began in the window that costs are summed over.
std::span<const Run> costed_runs(const Platform& platform, const Task& task);

// What a run held, or where that is not known, used.
Cost cost_of(const Run& run, const RunMetrics& metrics);
Cost cost_of(std::span<const Run> runs);

inline double seconds_of(const Run& run) {
  return run.is_timed() ? in_seconds(run.ended - run.started) : kUnknown;
}

// A trait is lasting if most of the runs show it and one of the last two does. So one bad run raises nothing, one good
// run clears nothing, and a fix shows after two.
bool is_lasting(const std::vector<bool>& shown);

// The latest of the runs that shows a lasting trait, or null. `shows` gives nothing for a run that cannot tell.
template <class Shows>
const Measured* lasting(const std::vector<Measured>& runs, const Shows& shows) {
  std::vector<bool> shown;
  const Measured* latest = nullptr;
  for (const Measured& each : runs) {
    const std::optional<bool> verdict = shows(each.metrics);
    if (verdict) shown.push_back(*verdict);
    if (verdict.value_or(false)) latest = &each;
  }
  return is_lasting(shown) ? latest : nullptr;
}

// A stage in which one task holds much of the records and the time.
struct Skew {
  Stage stage;
  double seconds = 0;  // Of that task.
  double other_seconds = 0;
  double record_share = 0;
  double time_share = 0;

  double lost_seconds() const { return (seconds - other_seconds) * (1 - 1 / stage.tasks); }
};

std::optional<Skew> worst_skew(const RunMetrics& metrics, const ModelSettings& settings);

}  // namespace steward
