#pragma once

#include "models/finding.h"
#include "models/platform.h"

namespace steward {

inline constexpr std::string_view kHotTable = "hot_table";
inline constexpr std::string_view kColdTable = "cold_table";
inline constexpr std::string_view kColdPartitions = "cold_partitions";
inline constexpr std::string_view kColdTask = "cold_task";

enum class Heat : std::uint8_t { hot, warm, cold, unknown };

std::string_view name_of(Heat heat);

struct Verdict {
  NodeId table = kNoNode;
  Heat heat = Heat::unknown;
  std::string reason;             // For `unknown`, what is missing.
  std::int64_t recent_reads = 0;  // In the hot window, by people, services and tasks that are not cold.
  std::optional<Day> last_read;
};

struct Lifecycle {
  std::vector<Verdict> tables;  // Ordered by name.
  std::vector<bool> is_idle;    // By node: a task whose work reaches nobody, whether it runs or is paused.
};

// Tables and tasks are judged together, since a chain of them can be dead as a whole.
Lifecycle judge_lifecycle(const Platform& platform);

std::vector<Finding> find_hot_and_cold(const Platform& platform);

}  // namespace steward
