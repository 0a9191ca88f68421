#include "models/tables/reads.h"

namespace steward {
namespace {

// The runs of a task that has gone, under its name and its aliases.
std::vector<DayCount> days_of_former_task(const Snapshot& snapshot, NodeId task) {
  Node sum;
  for (const NodeId name : snapshot.resolver().names_of(task)) {
    for (const DayCount& day : snapshot.facts().nodes[name].days) {
      const Time end_of_day = start_of(day.day + 1) - Duration{1};
      if (name == task || snapshot.resolver().canonical(name, end_of_day) == task) {
        sum.count_of(day.day).count += day.count;
      }
    }
  }
  return sum.days;
}

// Each run of a task read what the task then declared, or was then seen reading.
std::vector<DayCount> days_of_task(const Snapshot& snapshot, std::span<const Reading> readings, Time now) {
  const NodeId task = readings.front().task;
  std::vector<DayCount> days = snapshot.exists(task) ? snapshot.days(task) : days_of_former_task(snapshot, task);
  // A task is often declared only after it has run for a while, so a declaration also covers the runs before it.
  std::erase_if(days, [&](const DayCount& day) {
    return day.day > day_of(now) || std::ranges::none_of(readings, [&](const Reading& reading) {
             return day.day <= day_of(reading.during.last) &&
                    (!reading.observed || day.day >= day_of(reading.during.first));
           });
  });
  // An observed edge may come with no run, or with one that ends days later.
  for (const Reading& reading : readings) {
    const Time seen = reading.during.last <= now ? reading.during.last : reading.during.first;
    if (reading.observed && seen <= now && (days.empty() || days.back().day < day_of(seen))) {
      days.push_back({day_of(seen)});
    }
  }
  return days;
}

}  // namespace

bool only_rewrites(const Snapshot& snapshot, NodeId task, NodeId table) {
  bool writes_it = false;
  for (const Edge& edge : snapshot.edges(task, Direction::downstream)) {
    if (edge.is_dependency) continue;
    if (edge.to != table) return false;
    writes_it = true;
  }
  return writes_it;
}

std::vector<ReadDays> reads_of(const Snapshot& snapshot, NodeId table, Time now) {
  std::vector<ReadDays> reads{{kNoNode, snapshot.days(table)}};
  std::erase_if(reads.front().days, [&](const DayCount& day) { return day.day > day_of(now); });
  const std::vector<Reading> all = snapshot.readings(table);
  for (std::span<const Reading> rest = all; !rest.empty();) {
    const NodeId task = rest.front().task;
    const auto end = std::ranges::upper_bound(rest, task, {}, &Reading::task);
    if (!only_rewrites(snapshot, task, table))
      reads.push_back({task, days_of_task(snapshot, {rest.begin(), end}, now)});
    rest = {end, rest.end()};
  }
  return reads;
}

std::vector<Reader> readers_of(const Snapshot& snapshot, NodeId table) {
  std::vector<Reader> readers;
  for (const Edge& edge : snapshot.edges(table, Direction::downstream)) {
    if (readers.empty() || readers.back().id != edge.to) readers.push_back({edge.to});
    readers.back().declared |= !edge.observed;
    readers.back().seen.add(edge.seen);
  }
  std::erase_if(readers, [&](const Reader& reader) {
    return reader.id == table ||
           (snapshot.key(reader.id).type == EntityType::task && only_rewrites(snapshot, reader.id, table));
  });
  std::ranges::sort(readers, {}, [&](const Reader& reader) -> const Key& { return snapshot.key(reader.id); });
  return readers;
}

}  // namespace steward
