#pragma once

#include <map>

#include "actions/journal.h"
#include "actions/notices/channel.h"
#include "actions/selector.h"
#include "actions/windows.h"

namespace steward {

// The attribute that bars every change to a table or a task, whatever its value.
inline constexpr std::string_view kLegalHold = "legal_hold";

// The operator's bounds on all policies together. docs/safety.md explains each.
struct Safety {
  std::vector<Path> roots;                   // No action touches a file outside these,
  std::vector<std::string> remote_roots;     // these URIs,
  std::map<std::string, std::string> tiers;  // and these: absolute paths, or S3 URIs.
  Selector protect;
  Windows windows;
  Spending per_day{200, std::uint64_t{4} << 40U};
  double min_lineage_accuracy = 0.99;
  double max_sandbox_error = 0.1;
  std::optional<Channel> notices;
  Duration undo_retention = Days{7};
};

// The configuration's `safety`. Throws Error of kind `usage`, with the file and line.
void read_safety(const Yaml& section, Safety& safety);

// Why no policy may change it; empty if there is no such cause.
std::string protection_of(const Snapshot& snapshot, NodeId subject, const Safety& safety);
// The same for one that may be off the record.
std::string protection_of(const Snapshot& snapshot, const Key& subject, const Safety& safety);

}  // namespace steward
