#include "models/optimizer/urgency.h"

#include <numeric>
#include <random>
#include <ranges>

#include "models/batch/nights.h"

namespace steward {
namespace {

constexpr int kPatience = 300;

double length_of(const Job& job) {
  return job.duration.seconds > 0 ? job.lag.seconds + job.dispatch.seconds + job.duration.seconds : job.lag.seconds;
}

double share_of_pools(const Job& job, const Batch& batch) {
  double share = 0;
  for (const Need& need : job.needs) share = std::max(share, need.amount / batch.resources[need.resource].capacity);
  return share;
}

// The jobs that can be over soonest, and all that they wait for, make the mark; the others are due much later.
std::vector<double> dues_for_mark(const Batch& batch, const std::vector<JobIndex>& order, int mark, double horizon,
                                  double work) {
  double all_work = 0;
  for (const Job& job : batch.jobs) all_work += job.duration.seconds * share_of_pools(job, batch);
  const double work_weight = all_work > 0 ? work * horizon * static_cast<double>(order.size()) / all_work : 0;
  std::vector<double> burdens(order.size());
  std::vector<double> counted;
  for (const JobIndex index : order) {
    const Job& job = batch.jobs[index];
    double before = job.fixed_start;
    for (const JobIndex awaited : job.awaited) before = std::max(before, burdens[awaited]);
    burdens[index] = before + length_of(job) + work_weight * job.duration.seconds * share_of_pools(job, batch);
    if (job.runs) counted.push_back(burdens[index]);
  }
  const double heaviest = mark_of(std::move(counted), mark);
  for (double& burden : burdens) burden = burden <= heaviest ? horizon : 3 * horizon;
  return burdens;
}

std::vector<double> dues_for_goals(const Batch& batch, double horizon, double work) {
  for (const Goal& goal : batch.goals) horizon = std::max(horizon, known_or(goal.deadline, 0));
  std::vector<double> dues(batch.jobs.size(), 5 * horizon);
  for (const Goal& goal : batch.goals) {
    if (!is_known(goal.deadline)) continue;
    // Where not all can be in time, the lower grades give way.
    const double due = goal.deadline + work * horizon * static_cast<double>(goal.grade);
    for (const JobIndex job : goal.jobs) dues[job] = std::min(dues[job], due);
  }
  return dues;
}

std::vector<double> priorities_of(const Batch& batch) {
  std::vector<double> priorities(batch.jobs.size());
  std::ranges::transform(batch.jobs, priorities.begin(), &Job::priority);
  return priorities;
}

}  // namespace

std::vector<double> latest_starts(const Batch& batch, const Aim& aim, const Timeline& timeline, double queueing,
                                  double work) {
  const std::vector<JobIndex> order = topological_order(batch);
  const double horizon = mark_of(ends_in(batch, timeline), aim.mark.value_or(100));
  std::vector<double> latest =
      aim.mark ? dues_for_mark(batch, order, *aim.mark, horizon, work) : dues_for_goals(batch, horizon, work);
  for (const JobIndex index : std::views::reverse(order)) {
    const Job& job = batch.jobs[index];
    latest[index] -= length_of(job);
    const double queued = queueing * in_seconds(timeline[index].dispatched - timeline[index].ready);
    for (const JobIndex awaited : job.awaited) latest[awaited] = std::min(latest[awaited], latest[index] - queued);
  }
  return latest;
}

double highest_priority(const Batch& batch) {
  return std::ceil(std::ranges::max(priorities_of(batch)));
}

void prioritize_by(const std::vector<double>& keys, double above, Batch& batch) {
  std::vector<JobIndex> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(), [&](JobIndex job) { return std::pair(keys[job], job); });
  for (const JobIndex job : order) batch.jobs[job].priority = ++above;
}

void search_priorities(Batch& batch, const Referee& referee, const Budget& budget) {
  std::mt19937_64 random(batch.jobs.size());
  const auto up_to = [&](double most) { return std::uniform_real_distribution<double>(0, most)(random); };
  const double above = highest_priority(batch);
  Timeline timeline = Simulator(batch).run(0);
  if (std::ranges::all_of(timeline, [](const Passage& each) { return each.dispatched == each.ready; })) return;
  double best = referee.score(batch);
  std::vector<double> best_priorities = priorities_of(batch);
  std::vector<double> best_keys;
  for (int round = 0, in_vain = 0; round == 0 || (in_vain < kPatience && !budget.is_spent()); ++round, ++in_vain) {
    std::vector<double> keys = best_keys;
    if (round == 0) {
      keys = latest_starts(batch, referee.aim(), timeline);
    } else if (round % 3 == 1 || keys.empty()) {
      keys = latest_starts(batch, referee.aim(), timeline, std::pow(up_to(1), 2), std::pow(up_to(1), 3));
    } else {
      const double reach = up_to(2);
      for (JobIndex job = 0; job < keys.size(); ++job)
        keys[job] += (up_to(2) - 1) * reach * batch.jobs[job].duration.seconds;
    }
    prioritize_by(keys, above, batch);
    const double score = referee.score(batch);
    if (score >= best) continue;
    best = score;
    best_keys = std::move(keys);
    best_priorities = priorities_of(batch);
    timeline = Simulator(batch).run(0);
    in_vain = 0;
  }
  for (JobIndex job = 0; job < batch.jobs.size(); ++job) batch.jobs[job].priority = best_priorities[job];
}

}  // namespace steward
