#pragma once

#include "lineage/snapshot.h"

namespace steward {

// The days on which one reader read a table, up to a time.
struct ReadDays {
  NodeId task = kNoNode;  // kNoNode for accesses. The task may have gone since.
  std::vector<DayCount> days;
};

// Accesses first, then each task. Steward is no reader, nor is a task that only rewrites the table.
std::vector<ReadDays> reads_of(const Snapshot& snapshot, NodeId table, Time now);

// A task that reads a table only to write it again keeps nobody's data alive.
bool only_rewrites(const Snapshot& snapshot, NodeId task, NodeId table);

// A task, view or service that reads a table in today's graph.
struct Reader {
  NodeId id = kNoNode;
  bool declared = false;
  Span seen;
};

std::vector<Reader> readers_of(const Snapshot& snapshot, NodeId table);  // By name.

}  // namespace steward
