#pragma once

#include "models/platform.h"

namespace steward {

using JobIndex = std::uint32_t;
inline constexpr JobIndex kNoJob = std::numeric_limits<JobIndex>::max();

// A length of time that differs from night to night.
struct Varying {
  double seconds = 0;  // The usual one.
  double spread = 0;   // The standard deviation of its logarithm.
};

struct Retries {
  double chance = 0;  // That a try fails.
  double failed_seconds = 0;
  double pause_seconds = 0;
  std::uint32_t most = 0;
};

// One task in one night. Times are seconds from the night's start.
struct Job {
  std::string name;
  NodeId task = kNoNode;  // kNoNode if a scenario added it.
  Grade grade = Grade::p3;
  bool runs = true;  // Else it only passes waits on, and counts in no mark.

  std::vector<JobIndex> awaited;
  double fixed_start = 0;
  bool waits_for_outside = false;  // A sensor: its fixed start is when something arrives, and is not ours to move.
  double priority = 0;
  std::uint32_t rank = 0;  // The order in which the scheduler has taken jobs that were otherwise equal.
  std::vector<Need> needs;

  Varying lag;       // From being ready to asking for slots.
  Varying dispatch;  // From being given slots to running.
  Varying duration;
  Retries retries;
  double cpu_hours = 0;
  double memory_gib_hours = 0;

  double began = kUnknown;  // In a night in progress.
  double ended = kUnknown;

  void scale(double factor);
  void leave_out();
};

// A service, or a task with a deadline of its own.
struct Goal {
  NodeId subject = kNoNode;
  std::string name;
  Grade grade = Grade::p3;
  double deadline = kUnknown;
  std::vector<JobIndex> jobs;
};

// A job's times on one real night, as multiples of its usual ones; unknown if it did not run or was far out.
struct Echo {
  float lag = std::numeric_limits<float>::quiet_NaN();
  float duration = std::numeric_limits<float>::quiet_NaN();
};

// All that the simulator knows of one night.
struct Batch {
  Time start;
  double elapsed = 0;      // In a night in progress; negative if a scenario has moved jobs before the start.
  std::size_t nights = 0;  // How many it was learned from.
  std::vector<Job> jobs;
  std::vector<Resource> resources;
  std::vector<Goal> goals;
  Varying usual_dispatch;
  double shared_spread = 0;               // Of the factor by which all of a night's durations are longer or shorter.
  std::vector<std::vector<Echo>> echoes;  // By recent night, then by job.
  double mark_margin = 0;  // The share by which real nights' marks stray from their usual, on 95% of them.
  std::vector<std::string> notes;

  // A night starts when its first job is due, so a change to fixed starts may move its start.
  void move_start_to_first_job();
  // Fixed starts absorb delays, so a night that has lost them varies more than the real ones have shown.
  void allow_for_starts_freed_since(const Batch& today);
};

// From each job to those that wait for it.
Adjacency waiters_in(const Batch& batch);
// Each job after those that it waits for. Jobs in or behind a cycle are missing.
std::vector<JobIndex> topological_order(const Batch& batch);
// By node; kNoJob for one that has no job.
std::vector<JobIndex> jobs_by_node(const Batch& batch, NodeId nodes);

// Why the night could never end: a cycle, or a job that is larger than its pool. Empty if it can.
std::string flaw_of(const Batch& batch);

}  // namespace steward
