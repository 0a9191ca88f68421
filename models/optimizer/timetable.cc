#include "models/optimizer/timetable.h"

#include <random>

#include "models/optimizer/packer.h"
#include "models/optimizer/urgency.h"

namespace steward {
namespace {

constexpr std::size_t kPopulation = 120;
constexpr std::size_t kPatience = 60 * kPopulation;  // Children without a gain, before it starts afresh.
constexpr int kFruitlessRestarts = 6;

struct Candidate {
  std::vector<JobIndex> order;
  double score = std::numeric_limits<double>::infinity();
  std::uint64_t shape = 0;  // Equal schedules have equal shapes.
};

// Evolves orders in which to pack the jobs.
class Breeder {
 public:
  Breeder(const Batch& batch, const Aim& aim)
      : batch_(batch), aim_(aim), packer_(batch), timeline_(Simulator(batch).run(0)), random_(batch.jobs.size()) {}

  std::vector<double> search(const Budget& budget) {
    Batch unlimited = batch_;
    for (Resource& resource : unlimited.resources) resource.capacity = std::numeric_limits<double>::infinity();
    const double bound = aim_.score(unlimited, ends_of(Simulator(unlimited).run(0)));
    const auto is_over = [&] { return best_.score <= bound || (!best_.order.empty() && budget.is_spent()); };
    for (int in_vain = 0; in_vain < kFruitlessRestarts && !is_over(); ++in_vain) {
      const double before = best_.score;
      evolve(is_over);
      if (best_.score < before) in_vain = 0;
    }
    const std::vector<Millis>& ends = packer_.pack(best_.order);
    std::vector<double> times(ends.size());
    for (JobIndex job = 0; job < times.size(); ++job) times[job] = in_seconds(ends[job] - packer_.length_of(job));
    return times;
  }

 private:
  std::size_t below(std::size_t count) { return random_() % count; }
  double up_to(double most) { return std::uniform_real_distribution<double>(0, most)(random_); }

  void evolve(const std::function<bool()>& is_over) {
    population_.clear();
    while (population_.size() < kPopulation && !is_over()) population_.push_back(appraise(urgent_order()));
    double best = std::numeric_limits<double>::infinity();
    for (std::size_t in_vain = 0; in_vain < kPatience && !is_over(); ++in_vain) {
      const std::size_t mother = below(kPopulation);
      std::vector<JobIndex> order = cross(population_[mother].order, population_[below(kPopulation)].order);
      mutate(order);
      Candidate child = appraise(std::move(order));
      if (child.score < best) in_vain = 0;
      best = std::min(best, child.score);
      admit(std::move(child), mother);
    }
  }

  // A child mostly replaces only its own mother, which keeps the population varied.
  void admit(Candidate child, std::size_t mother) {
    if (std::ranges::count(population_, child.shape, &Candidate::shape) > 0) return;
    Candidate& rival = population_[child.score <= population_[mother].score ? mother : below(kPopulation)];
    if (child.score < rival.score || (&rival == &population_[mother] && child.score == rival.score))
      rival = std::move(child);
  }

  Candidate appraise(std::vector<JobIndex> order) {
    const auto rate = [&](const std::vector<Millis>& ends) {
      Candidate candidate{order, aim_.score(batch_, ends)};
      for (const Millis end : ends)
        candidate.shape = candidate.shape * 0x9E3779B97F4A7C15 + static_cast<std::uint64_t>(end);
      return candidate;
    };
    Candidate loose = rate(packer_.pack(order));
    Candidate tight = rate(packer_.tighten(order));
    Candidate& better = tight.score <= loose.score ? tight : loose;
    if (better.score < best_.score) best_ = better;
    return std::move(better);
  }

  // By latest start, give or take.
  std::vector<JobIndex> urgent_order() {
    std::vector<double> keys = latest_starts(batch_, aim_, timeline_, 0, std::pow(up_to(1), 3));
    const double blur = population_.empty() ? 0 : up_to(0.5) * in_seconds(std::ranges::max(ends_of(timeline_)));
    for (double& key : keys) key += up_to(blur);
    std::set<std::pair<double, JobIndex>> ready;
    std::vector<std::size_t> waits(keys.size());
    for (JobIndex job = 0; job < keys.size(); ++job) {
      waits[job] = packer_.awaited()[job].size();
      if (waits[job] == 0) ready.emplace(keys[job], job);
    }
    std::vector<JobIndex> order;
    while (!ready.empty()) {
      order.push_back(ready.extract(ready.begin()).value().second);
      for (const JobIndex waiter : packer_.waiters()[order.back()]) {
        if (--waits[waiter] == 0) ready.emplace(keys[waiter], waiter);
      }
    }
    return order;
  }

  // The mother's order, with a stretch in the father's. Both respect the dependencies, so the child does.
  std::vector<JobIndex> cross(const std::vector<JobIndex>& mother, const std::vector<JobIndex>& father) {
    const std::size_t one = below(mother.size() + 1);
    const std::size_t other = below(mother.size() + 1);
    std::vector<JobIndex> child;
    child.reserve(mother.size());
    is_taken_.assign(mother.size(), 0);
    const auto take = [&](const std::vector<JobIndex>& parent, std::size_t until) {
      for (auto job = parent.begin(); child.size() < until; ++job) {
        if (std::exchange(is_taken_[*job], 1) == 0) child.push_back(*job);
      }
    };
    take(mother, std::min(one, other));
    take(father, std::max(one, other));
    take(mother, mother.size());
    return child;
  }

  // Moves a few jobs, each no further than its dependencies allow.
  void mutate(std::vector<JobIndex>& order) {
    for (std::size_t moves = 1 + below(4); moves > 0; --moves) {
      std::size_t place = below(order.size());
      const std::size_t target = below(order.size());
      const std::span<const JobIndex> bounds = (target < place ? packer_.awaited() : packer_.waiters())[order[place]];
      while (place != target) {
        const std::size_t next = target < place ? place - 1 : place + 1;
        if (std::ranges::find(bounds, order[next]) != bounds.end()) break;
        std::swap(order[place], order[next]);
        place = next;
      }
    }
  }

  const Batch& batch_;
  const Aim& aim_;
  Packer packer_;
  const Timeline timeline_;
  std::mt19937_64 random_;
  std::vector<Candidate> population_;
  Candidate best_;
  std::vector<std::uint8_t> is_taken_;
};

}  // namespace

std::vector<double> search_timetable(const Batch& batch, const Aim& aim, const Budget& budget) {
  return Breeder(batch, aim).search(budget);
}

}  // namespace steward
