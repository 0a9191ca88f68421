#include <fmt/format.h>

#include "base/json.h"
#include "models/tasks/measures.h"
#include "models/tasks/models.h"

namespace steward {
namespace {

// How many times as much a task of each grade may take.
constexpr std::array<double, 4> kAllowances{20, 5, 2, 1};
constexpr std::size_t kFewestTasks = 5;

// One resource, across the tasks that report it.
struct Market {
  std::string_view name;
  double Cost::* part;
  double least;  // Less than this is not worth anybody's time.
  double total = 0;
  double typical = kUnknown;

  void survey(const std::vector<Cost>& costs) {
    std::vector<double> used;
    for (const Cost& cost : costs) {
      if (cost.*part > 0) used.push_back(cost.*part);
      total += cost.*part;
    }
    if (used.size() >= kFewestTasks) typical = median(std::move(used));
  }

  double share(const Cost& cost) const { return total > 0 ? cost.*part / total : 0; }

  bool is_outsized(const Cost& cost, double allowance, const ModelSettings& settings) const {
    const double times_typical = cost.*part / typical;
    const bool stands_out =
        share(cost) >= settings.costly_share * allowance && times_typical >= settings.costly_ratio * allowance;
    // On a small platform a task can take most of everything without being many times the others.
    const double lions_share = std::max(settings.costly_share, std::min(0.3 * allowance, 0.75));
    const bool dominates = share(cost) >= lions_share && times_typical >= settings.costly_ratio * allowance / 4;
    return cost.*part >= least && (stands_out || dominates);
  }
};

// One backfill is no habit: the task must be as costly without its largest run.
Cost habitual_cost(std::span<const Run> runs) {
  Cost total;
  Cost largest;
  double count = 0;
  for (const Run& run : runs) {
    if (!run.has_metrics()) continue;
    const Cost cost = cost_of(run, run.metrics());
    total.add(cost);
    largest = {std::max(largest.cpu_hours, cost.cpu_hours), std::max(largest.memory_gib_hours, cost.memory_gib_hours)};
    ++count;
  }
  if (count < 3) return total;
  total.add(largest, -1);
  Cost habit;
  habit.add(total, count / (count - 1));
  return habit;
}

Finding describe(const Platform& platform, const Task& task, const Cost& cost, const std::array<Market, 2>& markets,
                 const Market& outsized) {
  const std::string_view grade = name_of(platform.grading().grade(task.id));
  const Json evidence{{"resource", outsized.name},
                      {"grade", grade},
                      {"cpu_share", rounded(markets[0].share(cost), 4)},
                      {"memory_share", rounded(markets[1].share(cost), 4)},
                      {"times_median", rounded(cost.*outsized.part / outsized.typical, 1)},
                      {"runs", costed_runs(platform, task).size()}};
  return {
      .kind = kCostlyTask,
      .subject = task.id,
      .summary = fmt::format("a {} task that takes {:.1f}% of the platform's {}, {:.0f} times the median task", grade,
                             100 * outsized.share(cost), outsized.name, cost.*outsized.part / outsized.typical),
      .evidence = to_json_text(evidence),
      .remedy = "make it incremental or run it less often; if it matters that much, give what it feeds a grade",
      .cost = cost};
}

}  // namespace

std::vector<Finding> find_costly_tasks(const Platform& platform) {
  std::vector<Cost> costs;
  costs.reserve(platform.tasks().size());
  for (const Task& task : platform.tasks()) costs.push_back(cost_of(costed_runs(platform, task)));
  std::array<Market, 2> markets{{{"CPU", &Cost::cpu_hours, 1}, {"memory", &Cost::memory_gib_hours, 8}}};
  for (Market& market : markets) market.survey(costs);

  std::vector<Finding> findings;
  for (const Task& task : platform.tasks()) {
    const Cost& cost = costs[platform.index_of(task)];
    const auto* outsized = std::ranges::find_if(markets, [&](const Market& market) {
      if (!task.is_current || !market.is_outsized(cost, 1, platform.settings())) return false;
      const double allowance = kAllowances.at(static_cast<std::size_t>(platform.grading().grade(task.id)));
      return market.is_outsized(cost, allowance, platform.settings()) &&
             market.is_outsized(habitual_cost(costed_runs(platform, task)), allowance, platform.settings());
    });
    if (outsized != markets.end()) findings.push_back(describe(platform, task, cost, markets, *outsized));
  }
  return findings;
}

}  // namespace steward
