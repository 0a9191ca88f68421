#include "models/optimizer/aim.h"

#include <numeric>

namespace steward {

double Aim::score(const Batch& batch, std::span<const Millis> ends) const {
  if (mark == 100) return in_seconds(std::ranges::max(ends));
  if (mark) {
    std::vector<Millis> counted;
    counted.reserve(ends.size());
    for (JobIndex job = 0; job < ends.size(); ++job) {
      if (batch.jobs[job].runs) counted.push_back(ends[job]);
    }
    const auto last = counted.begin() + static_cast<std::ptrdiff_t>((counted.size() * *mark + 99) / 100 - 1);
    std::nth_element(counted.begin(), last, counted.end());
    return in_seconds(*last);
  }
  constexpr std::array<double, 4> kWeights{1000, 100, 10, 1};
  double sum = 0;
  double weights = 0;
  for (const Goal& goal : batch.goals) {
    if (!is_known(goal.deadline)) continue;
    const double ready = in_seconds(ends[std::ranges::max(goal.jobs, {}, [&](JobIndex job) { return ends[job]; })]);
    const double weight = kWeights.at(static_cast<std::size_t>(goal.grade));
    sum += weight * (std::max(0.0, ready - goal.deadline) + ready / 100);
    weights += weight;
  }
  return sum / weights;
}

// One night tells nothing of noise, so then the typical night is all that counts.
Referee::Referee(const Batch& batch, Aim aim) : aim_(aim), seeds_{0} {
  constexpr double kSmallestSpread = 0.001;
  const auto varies = [](const Job& job) { return job.duration.spread > kSmallestSpread || job.retries.chance > 0; };
  if (batch.nights < 2 || (batch.shared_spread <= kSmallestSpread && std::ranges::none_of(batch.jobs, varies))) return;
  seeds_.resize(std::clamp<std::size_t>(30'000 / batch.jobs.size(), 3, 32));
  std::iota(seeds_.begin(), seeds_.end(), 1);
}

double Referee::score(const Batch& batch) const {
  Simulator simulator(batch);
  double sum = 0;
  for (const std::uint64_t seed : seeds_) sum += aim_.score(batch, ends_of(simulator.run(seed)));
  return sum / static_cast<double>(seeds_.size());
}

std::vector<Millis> ends_of(const Timeline& timeline) {
  std::vector<Millis> ends(timeline.size());
  std::ranges::transform(timeline, ends.begin(), &Passage::ended);
  return ends;
}

}  // namespace steward
