#pragma once

#include "base/statistics.h"
#include "lineage/event.h"

namespace steward {

// The numbers are stored.
enum class RunState : std::uint8_t { unknown = 0, running = 1, success = 2, failed = 3, cancelled = 4, skipped = 5 };

// Any figure may be kUnknown. docs/agents/spark.md says what each means.
struct Stage {
  double id = kUnknown;
  double tasks = kUnknown;
  double total_seconds = kUnknown;
  double median_seconds = kUnknown;
  double max_seconds = kUnknown;
  double largest_task_seconds = kUnknown;
  double total_records = kUnknown;
  double median_records = kUnknown;
  double max_records = kUnknown;
  double input_bytes = kUnknown;
  double shuffle_read_bytes = kUnknown;
  double spill_bytes = kUnknown;
};

struct RunMetrics {
  double cpu_seconds = kUnknown;
  double task_seconds = kUnknown;
  double core_seconds = kUnknown;
  double executor_seconds = kUnknown;
  double executors_peak = kUnknown;
  double memory_requested_mb = kUnknown;
  double memory_peak_mb = kUnknown;
  double memory_mb_seconds = kUnknown;
  double spill_bytes = kUnknown;
  double memory_spill_bytes = kUnknown;
  double input_bytes = kUnknown;
  double files_written = kUnknown;
  double bytes_written = kUnknown;
  bool has_stages = false;
  bool out_of_memory = false;
  std::vector<Stage> stages;  // Only those that stand out: uneven, very fine, very coarse or spilling.
};

// A run as the models see it. A time that is not known is kNever.
struct Run {
  Time scheduled = kNever;
  Time started = kNever;
  Time ended = kNever;
  Time reported = kNever;  // Its latest command's time.
  Symbol batch;
  std::string_view encoded_metrics;  // Decoded on demand, since most are never looked at.
  std::uint32_t tries = 0;
  RunState state = RunState::unknown;

  Time began() const {
    if (started != kNever) return started;
    return scheduled != kNever ? scheduled : reported;
  }
  bool is_timed() const { return started != kNever && ended >= started; }
  bool has_metrics() const { return !encoded_metrics.empty(); }
  RunMetrics metrics() const;
};

// Whether the later run is a further try or copy of the earlier one.
inline bool is_same_occasion(const Run& earlier, const Run& later) {
  if (later.scheduled != kNever) return later.scheduled == earlier.scheduled;
  return later.batch.text().empty() ? later.tries > std::max(earlier.tries, 1U) : later.batch == earlier.batch;
}

// What the models need of a run, or of an access that names partitions, in a few bytes beside the event itself.
struct Summary {
  NodeId subject = kNoNode;
  bool is_run = true;
  Time reported, scheduled, started, ended;
  RunState state = RunState::unknown;
  std::uint32_t tries = 0;
  std::string_view batch;
  std::string_view details;  // A run's encoded metrics, or an access's partitions with a line break after each.
};

// Encoded; empty if the models have no use for the event.
std::string summarize(EntityType type, const Event& event, NodeId subject);

}  // namespace steward
