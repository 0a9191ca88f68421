#include "models/sandbox/remedies.h"

#include "models/sandbox/data_rules.h"
#include "models/tables/lifecycle.h"
#include "models/tasks/measures.h"
#include "models/tasks/models.h"
#include "models/tasks/reach.h"

namespace steward {
namespace {

void take_off_cost(const Platform& platform, const Finding& finding, Job& job) {
  constexpr double kLeastLeft = 0.1;
  const std::span<const Run> runs = costed_runs(platform, platform.tasks()[platform.index_of(job.task)]);
  const auto lessen = [&](double& figure, double saved) {
    figure = std::max(kLeastLeft * figure, figure - saved / std::max(1.0, static_cast<double>(runs.size())));
  };
  lessen(job.duration.seconds, 60 * finding.cost.delay_minutes);
  lessen(job.cpu_hours, finding.cost.cpu_hours);
  lessen(job.memory_gib_hours, finding.cost.memory_gib_hours);
}

// A wait that went may have been the only way in which a reader waited for its data.
void restore_carried_waits(const Platform& platform, const std::vector<JobIndex>& job_of, Batch& batch) {
  Reach declared(static_cast<NodeId>(platform.tasks().size()), declared_waits(platform));
  for (const auto& [writer, reader] : data_flows(platform)) {
    const JobIndex from = job_of[platform.tasks()[writer].id];
    const JobIndex to = job_of[platform.tasks()[reader].id];
    if (from != kNoJob && to != kNoJob && declared.leads(writer, reader)) add_wait(batch.jobs[to], from);
  }
}

}  // namespace

std::size_t apply_remedies(const Platform& platform, const std::vector<const Finding*>& findings, Batch& batch) {
  const std::vector<JobIndex> job_of = jobs_by_node(batch, platform.snapshot().size());
  std::size_t applied = 0;
  bool has_removed_waits = false;
  for (const Finding* finding : findings) {
    const JobIndex other = finding->other != kNoNode ? job_of[finding->other] : kNoJob;
    if (job_of[finding->subject] == kNoJob) continue;
    Job& job = batch.jobs[job_of[finding->subject]];
    if (finding->kind == kColdTask) {
      job.leave_out();
    } else if (finding->kind == kMissingDependency && other != kNoJob) {
      add_wait(job, other);
    } else if (finding->kind == kWrongDependency) {
      has_removed_waits |= std::erase(job.awaited, other) > 0;
    } else if (finding->kind == kSlowTask || finding->kind == kSkewedTask || finding->kind == kMisconfiguredTask) {
      take_off_cost(platform, *finding, job);
    } else {
      continue;
    }
    ++applied;
  }
  if (has_removed_waits) restore_carried_waits(platform, job_of, batch);
  return applied;
}

std::size_t defer_from(Grade grade, const Platform& platform, Batch& batch) {
  const DataRules rules = data_rules_of(platform, batch);
  std::vector<bool> is_kept(batch.jobs.size());
  Job barrier{.name = "the end of the higher grades", .runs = false};
  const auto keep = [&](JobIndex job) {
    if (!is_kept[job]) barrier.awaited.push_back(job);
    is_kept[job] = true;
  };
  for (JobIndex job = 0; job < batch.jobs.size(); ++job) {
    if (batch.jobs[job].runs && batch.jobs[job].grade < grade) keep(job);
  }
  std::size_t next = 0;
  while (next < barrier.awaited.size()) {  // It grows meanwhile.
    const JobIndex job = barrier.awaited[next++];
    std::ranges::for_each(batch.jobs[job].awaited, keep);
    std::ranges::for_each(rules.hidden_waits[job], keep);
  }
  std::size_t deferred = 0;
  for (JobIndex job = 0; job < is_kept.size(); ++job) {
    if (is_kept[job] || !batch.jobs[job].runs) continue;
    batch.jobs[job].awaited.push_back(static_cast<JobIndex>(batch.jobs.size()));
    ++deferred;
  }
  batch.jobs.push_back(std::move(barrier));
  return deferred;
}

double elasticity_of(const Platform& platform, const Job& job) {
  constexpr std::size_t kRuns = 30;
  constexpr std::size_t kFewestPairs = 4;
  constexpr double kLeastGrowth = 1.2;
  if (job.task == kNoNode) return 1;
  std::vector<std::pair<double, double>> sizes_and_times;
  for (const auto& [run, metrics] : last_measured(platform.tasks()[platform.index_of(job.task)], kRuns)) {
    if (metrics.input_bytes > 0 && seconds_of(*run) > 0)
      sizes_and_times.emplace_back(metrics.input_bytes, seconds_of(*run));
  }
  std::ranges::sort(sizes_and_times);
  std::vector<double> slopes;
  const std::size_t half = sizes_and_times.size() / 2;
  for (std::size_t i = 0; i < half; ++i) {
    const auto [small, quick] = sizes_and_times[i];
    const auto [large, slow] = sizes_and_times[i + half];
    if (large >= kLeastGrowth * small) slopes.push_back(std::log(slow / quick) / std::log(large / small));
  }
  return slopes.size() < kFewestPairs ? 1 : std::clamp(median(std::move(slopes)), 0.0, 2.0);
}

}  // namespace steward
