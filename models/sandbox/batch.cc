#include "models/sandbox/batch.h"

#include <fmt/format.h>

namespace steward {
namespace {

std::string describe_cycle(const Batch& batch, const std::vector<JobIndex>& ordered) {
  constexpr std::size_t kMostNames = 12;
  std::vector<bool> is_stuck(batch.jobs.size(), true);
  for (const JobIndex job : ordered) is_stuck[job] = false;
  // Every stuck job waits for another, so following those must come round.
  std::vector<JobIndex> path;
  std::vector<bool> is_on_path(batch.jobs.size());
  auto job = static_cast<JobIndex>(std::find(is_stuck.begin(), is_stuck.end(), true) - is_stuck.begin());
  while (!is_on_path[job]) {
    is_on_path[job] = true;
    path.push_back(job);
    job = *std::ranges::find_if(batch.jobs[job].awaited, [&](JobIndex other) { return is_stuck[other]; });
  }
  std::vector<std::string_view> names;
  for (auto step = std::ranges::find(path, job); step != path.end(); ++step) names.emplace_back(batch.jobs[*step].name);
  if (names.size() > kMostNames) {
    names.resize(kMostNames);
    names.back() = "…";
  }
  return fmt::format("the dependencies form a cycle: {} waits for {}", fmt::join(names, " waits for "), names.front());
}

}  // namespace

void Job::scale(double factor) {
  for (double* figure : {&duration.seconds, &retries.failed_seconds, &cpu_hours, &memory_gib_hours}) *figure *= factor;
}

void Job::leave_out() {
  *this = {.name = std::move(name), .task = task, .grade = grade, .runs = false, .awaited = std::move(awaited)};
}

void Batch::allow_for_starts_freed_since(const Batch& today) {
  constexpr double kGrowthIfAllAreFreed = 3;
  double pinned = 0;
  double freed = 0;
  for (JobIndex job = 0; job < today.jobs.size(); ++job) {
    if (!jobs[job].runs || today.jobs[job].fixed_start <= 0) continue;
    ++pinned;
    if (jobs[job].fixed_start < today.jobs[job].fixed_start / 2) ++freed;
  }
  if (pinned > 0) mark_margin = today.mark_margin * (1 + kGrowthIfAllAreFreed * freed / pinned);
}

void Batch::move_start_to_first_job() {
  double first = std::numeric_limits<double>::infinity();
  for (const Job& job : jobs) {
    if (job.runs) first = std::min(first, job.fixed_start);
  }
  if (std::isinf(first)) return;
  start += from_seconds(first);
  for (Job& job : jobs) job.fixed_start = job.runs ? job.fixed_start - first : 0;
  for (Goal& goal : goals) goal.deadline -= first;
}

Adjacency waiters_in(const Batch& batch) {
  std::vector<Arc> arcs;
  for (JobIndex job = 0; job < batch.jobs.size(); ++job) {
    for (const JobIndex awaited : batch.jobs[job].awaited) arcs.emplace_back(awaited, job);
  }
  return {static_cast<NodeId>(batch.jobs.size()), arcs};
}

std::vector<JobIndex> topological_order(const Batch& batch) {
  const Adjacency waiters = waiters_in(batch);
  std::vector<std::size_t> waits(batch.jobs.size());
  std::vector<JobIndex> order;
  for (JobIndex job = 0; job < batch.jobs.size(); ++job) {
    waits[job] = batch.jobs[job].awaited.size();
    if (waits[job] == 0) order.push_back(job);
  }
  for (std::size_t next = 0; next < order.size(); ++next) {
    for (const JobIndex waiter : waiters[order[next]]) {
      if (--waits[waiter] == 0) order.push_back(waiter);
    }
  }
  return order;
}

std::vector<JobIndex> jobs_by_node(const Batch& batch, NodeId nodes) {
  std::vector<JobIndex> jobs(nodes, kNoJob);
  for (JobIndex job = 0; job < batch.jobs.size(); ++job) {
    if (batch.jobs[job].task != kNoNode) jobs[batch.jobs[job].task] = job;
  }
  return jobs;
}

std::string flaw_of(const Batch& batch) {
  for (const Job& job : batch.jobs) {
    for (const Need& need : job.needs) {
      const Resource& resource = batch.resources[need.resource];
      if (need.amount <= resource.capacity) continue;
      return fmt::format("the task {} needs {:g} {}, but the pool '{}' has only {:g}", job.name, need.amount,
                         resource.name, resource.pool, resource.capacity);
    }
  }
  const std::vector<JobIndex> ordered = topological_order(batch);
  return ordered.size() == batch.jobs.size() ? "" : describe_cycle(batch, ordered);
}

}  // namespace steward
