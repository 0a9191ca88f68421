#include "models/tables/lifecycle.h"

#include "models/tables/heat.h"
#include "models/tables/spellings.h"

namespace steward {
namespace {

// Whether the window is long enough to tell that nobody wants its work: it is older than that, and runs often.
bool runs_often(const Platform& platform, const Task& task) {
  const Duration window = platform.settings().cold_after;
  const Time window_start = platform.input().now - window;
  const std::vector<DayCount> days = platform.snapshot().days(task.id);
  const Time first_run = days.empty() ? kForever : start_of(days.front().day);
  if (std::min(platform.snapshot().first_seen(task.id), first_run) > window_start) return false;
  if (task.period) return 2 * *task.period <= window;
  return days.size() >= 2 && 2 * Days{days.back().day - days[days.size() - 2].day} <= window;
}

bool may_be_idle(const Platform& platform, const Task& task) {
  const auto is_table = [&](NodeId id) { return platform.snapshot().key(id).type == EntityType::table; };
  if (!task.is_batch || !task.has_outputs() || !std::ranges::all_of(task.outputs, is_table)) return false;
  const Attributes attributes = platform.snapshot().attributes(task.id);
  if (attributes.find("grade") != nullptr || attributes.find("lineage_incomplete") != nullptr) return false;
  return (task.is_current || task.is_paused) && runs_often(platform, task);
}

// Starts from all that may be idle, and takes back whatever a wanted table rests on. So a ring is dead as a whole.
class Sweep {
 public:
  explicit Sweep(const Platform& platform)
      : platform_(platform),
        snapshot_(platform.snapshot()),
        tables_(snapshot_.all(EntityType::table)),
        unwanted_(snapshot_.size()),
        thermometer_(platform, unwanted_) {}

  Lifecycle judge() {
    for (const NodeId table : tables_) unwanted_[table] = true;
    for (const Task& task : platform_.tasks()) unwanted_[task.id] = may_be_idle(platform_, task);
    for (const Task& task : platform_.tasks()) {
      const auto is_wanted = [&](TaskIndex fed) { return !unwanted_[platform_.tasks()[fed].id]; };
      if (thermometer_.is_served(task.id) || std::ranges::any_of(task.feeds, is_wanted)) want(task.id);
    }
    for (const NodeId table : tables_) {
      if (unwanted_[table] && thermometer_.judge(table).heat != Heat::cold) want(table);
    }
    std::vector<Verdict> verdicts(tables_.size());
    std::ranges::transform(tables_, verdicts.begin(), [&](NodeId table) { return verdict_on(table); });
    while (spare_namesakes(verdicts)) {
      for (Verdict& verdict : verdicts) {
        if (verdict.heat == Heat::cold) verdict = verdict_on(verdict.table);
      }
    }
    for (const NodeId table : tables_) unwanted_[table] = false;
    return {std::move(verdicts), std::move(unwanted_)};
  }

 private:
  void want(NodeId wanted) {
    for (std::vector<NodeId> pending{wanted}; !pending.empty();) {
      const NodeId id = pending.back();
      pending.pop_back();
      if (!unwanted_[id]) continue;
      unwanted_[id] = false;
      for (const Edge& edge : snapshot_.edges(id, Direction::upstream)) {
        if (!edge.is_dependency && unwanted_[edge.from]) pending.push_back(edge.from);
      }
    }
  }

  // An unread view keeps no task busy, but its table must stay.
  Verdict verdict_on(NodeId table) const {
    Verdict verdict = thermometer_.judge(table);
    std::string view = verdict.heat == Heat::cold ? thermometer_.view_on(table) : "";
    if (!view.empty()) {
      verdict.heat = Heat::warm;
      verdict.reason = std::move(view);
    }
    return verdict;
  }

  // Whether any cold table turned out to be in use under another name.
  bool spare_namesakes(std::vector<Verdict>& verdicts) {
    std::vector<const Verdict*> cold;
    for (const Verdict& verdict : verdicts) {
      if (verdict.heat == Heat::cold) cold.push_back(&verdict);
    }
    if (cold.empty()) return false;
    doubt_other_spellings(snapshot_, verdicts);
    share_verdicts_by_location(snapshot_, verdicts);
    std::erase_if(cold, [](const Verdict* verdict) { return verdict->heat == Heat::cold; });
    for (const Verdict* spared : cold) want(spared->table);
    return !cold.empty();
  }

  const Platform& platform_;
  const Snapshot& snapshot_;
  const std::vector<NodeId> tables_;
  std::vector<bool> unwanted_;
  const Thermometer thermometer_;
};

}  // namespace

std::string_view name_of(Heat heat) {
  constexpr std::array<std::string_view, 4> kNames{"hot", "warm", "cold", "unknown"};
  return kNames.at(static_cast<std::size_t>(heat));
}

Lifecycle judge_lifecycle(const Platform& platform) {
  return Sweep(platform).judge();
}

}  // namespace steward
