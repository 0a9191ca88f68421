#include "models/tables/heat.h"

#include <fmt/format.h>

#include <numeric>

#include "base/sorted.h"
#include "models/tables/evidence.h"

namespace steward {
namespace {

// For each node, a service that it feeds, however far down; kNoNode if there is none. A wait carries no data, unless
// nothing else is known of what the waiter uses.
std::vector<NodeId> services_downstream(const Platform& platform) {
  const Snapshot& snapshot = platform.snapshot();
  std::vector<NodeId> service_of(snapshot.size(), kNoNode);
  for (const NodeId service : snapshot.all(EntityType::service)) {
    for (std::vector<NodeId> pending{service}; !pending.empty();) {
      const NodeId id = pending.back();
      pending.pop_back();
      const TaskIndex task = platform.index_of(id);
      const bool follows_waits = task == kNoTask || platform.tasks()[task].inputs.empty();
      for (const Edge& edge : snapshot.edges(id, Direction::upstream)) {
        if (service_of[edge.from] != kNoNode || (edge.is_dependency && !follows_waits)) continue;
        service_of[edge.from] = service;
        pending.push_back(edge.from);
      }
    }
  }
  return service_of;
}

// The longest pause between reads that was about the window or more, if it may well come again: it was only a little
// longer, or there were several. Else 0.
Day habitual_pause(const std::vector<ReadDays>& reads, Day window) {
  std::vector<Day> days;
  for (const ReadDays& reader : reads) {
    for (const DayCount& day : reader.days) days.push_back(day.day);
  }
  sort_unique(days);
  std::vector<Day> pauses;
  for (std::size_t i = 1; i < days.size(); ++i) {
    if (days[i] - days[i - 1] >= window) pauses.push_back(days[i] - days[i - 1]);
  }
  if (pauses.empty() || (pauses.size() == 1 && 2 * pauses.front() > 3 * window)) return 0;
  return std::ranges::max(pauses);
}

}  // namespace

Thermometer::Thermometer(const Platform& platform, const std::vector<bool>& ignored)
    : platform_(platform),
      snapshot_(platform.snapshot()),
      settings_(platform.settings()),
      ignored_(ignored),
      now_(platform.input().now),
      service_of_(services_downstream(platform)) {}

Verdict Thermometer::judge(NodeId table) const {
  std::vector<ReadDays> reads = reads_of(snapshot_, table, now_);
  const auto ignored =
      std::erase_if(reads, [&](const ReadDays& each) { return each.task != kNoNode && ignored_[each.task]; });
  Verdict verdict{table};
  for (const ReadDays& reader : reads) {
    if (!reader.days.empty()) verdict.last_read = std::max(verdict.last_read, std::optional(reader.days.back().day));
  }
  const auto settle = [&](Heat heat, std::string reason) {
    verdict.heat = heat;
    verdict.reason = std::move(reason);
    return !verdict.reason.empty();
  };
  if (settle(Heat::hot, why_hot(reads, verdict)) || settle(Heat::warm, why_warm(reads, verdict)) ||
      settle(Heat::unknown, missing_evidence(platform_.input(), table))) {
    return verdict;
  }
  const std::string silence = verdict.last_read ? "not read since " + format_day(*verdict.last_read)
                                                : "no read in at least " + format_duration(settings_.cold_after);
  settle(Heat::cold, ignored == 0 ? silence : silence + ", except by tasks whose work reaches nobody");
  return verdict;
}

// A table that was hot stays so for one more window, as long as it keeps half the reads.
std::string Thermometer::why_hot(const std::vector<ReadDays>& reads, Verdict& verdict) const {
  const Day today = day_of(now_);
  const Day window = today - day_of(now_ - settings_.hot_window);
  std::vector<std::int64_t> by_age(2 * static_cast<std::size_t>(window));
  for (const ReadDays& reader : reads) {
    for (auto day = reader.days.rbegin(); day != reader.days.rend() && today - day->day < 2 * window; ++day) {
      by_age[today - day->day] += day->count;
    }
  }
  const auto reads_up_to = [&](Day age) {
    return std::accumulate(by_age.begin() + age, by_age.begin() + age + window, std::int64_t{0});
  };
  verdict.recent_reads = reads_up_to(0);
  for (Day age = 0; age < window && 2 * reads_up_to(age) >= settings_.hot_reads; ++age) {
    if (reads_up_to(age) < settings_.hot_reads) continue;
    return fmt::format("read {} times in the last {}{}", verdict.recent_reads, format_duration(settings_.hot_window),
                       age == 0 ? "" : ", and still hot from the reads up to " + format_day(today - age));
  }
  return {};
}

std::string Thermometer::why_warm(const std::vector<ReadDays>& reads, const Verdict& verdict) const {
  const Day first_day = day_of(now_ - settings_.cold_after);
  if (verdict.last_read >= first_day) return "last read on " + format_day(*verdict.last_read);
  if (is_served(verdict.table)) {
    return fmt::format("the service {} rests on it", platform_.name(service_of_[verdict.table]));
  }
  for (const Reader& reader : readers_of(snapshot_, verdict.table)) {
    std::string claim = ignored_[reader.id] ? "" : claim_of(reader);
    if (!claim.empty()) return claim;
  }
  const Day pause = habitual_pause(reads, day_of(now_) - first_day);
  if (pause == 0 || 4 * (day_of(now_) - *verdict.last_read) > 5 * pause) return {};
  return fmt::format("last read on {}, but it has come back after {} days before", format_day(*verdict.last_read),
                     pause);
}

// A view goes on reading its tables long after the script that made it has run.
std::string Thermometer::view_claim_of(NodeId reader) const {
  if (snapshot_.key(reader).type != EntityType::task)
    return fmt::format("{} is derived from it", platform_.name(reader));
  std::vector<NodeId> views;
  for (const Edge& edge : snapshot_.edges(reader, Direction::downstream)) {
    const bool is_view = !edge.is_dependency && snapshot_.attributes(edge.to).find("view") != nullptr;
    if (is_view && !edge.observed) views.push_back(edge.to);
  }
  snapshot_.sort_by_key(views);
  return views.empty() ? "" : fmt::format("the view {} rests on it", platform_.name(views.front()));
}

std::string Thermometer::view_on(NodeId table) const {
  for (const Reader& reader : readers_of(snapshot_, table)) {
    if (std::string claim = view_claim_of(reader.id); !claim.empty()) return claim;
  }
  return {};
}

std::string Thermometer::claim_of(const Reader& reader) const {
  if (std::string claim = view_claim_of(reader.id); !claim.empty()) return claim;
  const std::string& name = platform_.name(reader.id);
  const Attributes task = snapshot_.attributes(reader.id);
  const std::string processing = task.text("processing").value_or("batch");
  if (processing != "batch") return fmt::format("the {} task {} reads it", processing, name);
  const std::vector<DayCount> runs = snapshot_.days(reader.id);
  if (!runs.empty() && runs.back().open > 0) return fmt::format("the task {} is still running", name);
  if (task.find("schedule") != nullptr) return fmt::format("the scheduled task {} will read it", name);
  if (reader.declared && reader.seen.first >= now_ - settings_.cold_after) {
    return fmt::format("the task {} was set up to read it on {}", name, format_day(day_of(reader.seen.first)));
  }
  return {};
}

}  // namespace steward
