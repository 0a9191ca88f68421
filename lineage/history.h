#pragma once

#include <map>
#include <mutex>
#include <set>

#include "base/sqlite.h"
#include "lineage/snapshot.h"
#include "lineage/summary.h"

namespace steward {

// The encoded summaries of one day's events, end to end.
using SummaryBlock = std::shared_ptr<const std::string>;

struct PartitionRead {
  NodeId table = kNoNode;
  Day day = 0;
  std::string_view partitions;  // Names or globs, with a line break after each.
};

// Recent runs and reads of partitions, under the names of one snapshot and as they stood at one time: a run that
// began later is absent, and one that ended later is running. Immutable.
class History {
 public:
  History() = default;
  History(std::vector<SummaryBlock> blocks, const Snapshot& snapshot, Time now);

  std::span<const Run> runs(NodeId task) const;  // By when they began.
  std::span<const PartitionRead> partition_reads(NodeId table) const;
  // The latest moment at which any run is known to have begun or ended; kNever if there is none.
  Time latest() const { return latest_; }

 private:
  std::vector<SummaryBlock> blocks_;
  std::vector<Run> runs_;
  std::vector<std::size_t> first_run_;  // By node, and one more.
  std::vector<PartitionRead> reads_;    // By table.
  Time latest_ = kNever;
};

// Keeps the days that were last asked for, so that only those that have changed are read again. Any thread may call
// any method.
class SummaryCache {
 public:
  // For days whose change has been committed.
  void invalidate(const std::set<Day>& days);
  // Those from `span` before `now` on, or from that long before the newest run if that is older.
  std::vector<SummaryBlock> blocks(const Path& file, Time now, Duration span);

 private:
  std::mutex stale_mutex_;
  std::set<Day> stale_;
  std::mutex reading_mutex_;
  std::map<Day, SummaryBlock> held_;
};

}  // namespace steward
