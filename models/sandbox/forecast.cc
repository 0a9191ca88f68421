#include "models/sandbox/forecast.h"

#include <fmt/format.h>

#include <ranges>

namespace steward {
namespace {

// What the jobs that have ended say of tonight's pace holds for the rest, as far as they are many and agree.
void adopt_pace(Batch& batch) {
  constexpr std::size_t kFewestJobs = 5;
  std::vector<double> deviations;
  for (const Job& job : batch.jobs) {
    if (job.ended > job.began && job.duration.seconds > 0)
      deviations.push_back(std::log((job.ended - job.began) / job.duration.seconds));
  }
  if (deviations.size() < kFewestJobs) return;
  const double pace = median(deviations);
  const double error = 1.25 * robust_spread(deviations) / std::sqrt(static_cast<double>(deviations.size()));
  if (std::abs(pace) < std::max(0.02, 3 * error)) return;
  for (Job& job : batch.jobs) job.scale(std::exp(pace));
  batch.shared_spread = std::max(error, std::abs(pace) / 4);
  batch.notes.push_back(fmt::format(
      "tasks have taken {:.2f} times as long as usual, and the rest are taken to do so too", std::exp(pace)));
}

// Whatever a job that has begun waits for is over or was skipped, though it was never reported.
void skip_what_was_passed(Batch& batch) {
  const std::vector<JobIndex> order = topological_order(batch);
  std::vector<bool> is_passed(batch.jobs.size());
  for (const JobIndex index : std::views::reverse(order)) {
    Job& job = batch.jobs[index];
    const bool has_begun = is_known(job.began) && job.duration.seconds > 0;
    if (is_passed[index] && !is_known(job.began)) job.leave_out();
    if (!is_passed[index] && !has_begun) continue;
    for (const JobIndex awaited : job.awaited) is_passed[awaited] = true;
  }
}

}  // namespace

bool is_overdue(const Learner& learner) {
  constexpr Duration kReportingTime = std::chrono::minutes{15};
  const Series& series = learner.series();
  const Night& last = *series.finished.back();
  // Some senders report a run only when it ends.
  const Duration silence = kReportingTime + from_seconds(known_or(mark_of(ends_in(last), 0), 0));
  const Duration since = learner.platform().input().now - learner.next_start();
  return series.in_progress == nullptr && since > silence && since < series.cadence / 2;
}

Batch night_so_far(const Learner& learner) {
  Batch batch = learner.next_night();
  const Night* night = learner.series().in_progress;
  if (night == nullptr && !is_overdue(learner)) return batch;
  const Platform& platform = learner.platform();
  const auto offset = [&](Time time) { return in_seconds(time - batch.start); };
  batch.elapsed = std::max(0.0, offset(platform.input().now));
  if (night == nullptr) {
    batch.notes.push_back(fmt::format("the night was due {} ago and no run of it is known, so it is taken to start now",
                                      format_seconds(batch.elapsed)));
    return batch;
  }
  for (Job& job : batch.jobs) {
    const TaskIndex task = platform.index_of(job.task);
    const Turn* turn = job.runs ? night->turn_of(task) : nullptr;
    if (turn == nullptr) continue;
    if (turn->state == RunState::failed || turn->state == RunState::cancelled) {
      batch.notes.push_back(fmt::format("{} has failed, and is taken to run again at once", job.name));
    } else if (turn->has_ended() || platform.tasks()[task].sensor == Sensor::none) {
      job.began = offset(turn->last_started);
      job.ended = turn->has_ended() ? offset(turn->ended) : kUnknown;
    }
  }
  adopt_pace(batch);
  skip_what_was_passed(batch);
  return batch;
}

}  // namespace steward
