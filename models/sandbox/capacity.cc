#include "models/sandbox/capacity.h"

#include "base/error.h"
#include "models/batch/nights.h"
#include "models/sandbox/simulator.h"

namespace steward {
namespace {

CapacityTrial try_capacity(Batch& batch, const CapacityQuestion& question, double capacity) {
  const std::size_t runs = std::clamp<std::size_t>(300'000 / batch.jobs.size(), 20, 400);
  batch.resources[question.resource].capacity = capacity;
  if (const std::string flaw = flaw_of(batch); !flaw.empty()) throw Error(flaw);
  Simulator simulator(batch);
  std::vector<double> marks;
  marks.reserve(runs);
  double in_time = 0;
  for (std::size_t run = 1; run <= runs; ++run) {
    const Timeline& timeline = simulator.run(run);
    marks.push_back(mark_of(ends_in(batch, timeline), question.mark));
    const auto is_late = [&](const Goal& goal) { return end_of(goal, timeline) > goal.deadline; };
    if (is_known(question.deadline) ? marks.back() <= question.deadline : std::ranges::none_of(batch.goals, is_late))
      ++in_time;
  }
  return {capacity, in_time / static_cast<double>(runs), median(std::move(marks))};
}

}  // namespace

CapacityAnswer least_capacity(Batch batch, const CapacityQuestion& question) {
  if (!is_known(question.deadline) && std::ranges::none_of(batch.goals, is_known, &Goal::deadline)) {
    throw Error("no service or task has a deadline; give one with --deadline", Error::Kind::usage);
  }
  if (std::ranges::none_of(batch.jobs, &Job::runs)) throw Error("no task runs in that night");
  double largest = 1;
  double total = 0;
  for (const Job& job : batch.jobs) {
    for (const Need& need : job.needs) {
      if (need.resource != question.resource) continue;
      largest = std::max(largest, need.amount);
      total += need.amount;
    }
  }
  CapacityAnswer answer;
  const auto is_enough = [&](double capacity) {
    return answer.trials.emplace_back(try_capacity(batch, question, capacity)).chance >= question.confidence;
  };
  double enough = std::ceil(std::max(total, largest));
  if (!is_enough(enough)) return answer;
  for (double lacking = std::ceil(largest) - 1; enough - lacking > std::max(1.0, 1e-9 * enough);) {
    const double middle = std::floor((lacking + enough) / 2);
    (is_enough(middle) ? enough : lacking) = middle;
  }
  answer.least = enough;
  std::ranges::sort(answer.trials, {}, &CapacityTrial::capacity);
  return answer;
}

}  // namespace steward
