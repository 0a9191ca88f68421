#pragma once

#include "models/grading.h"
#include "models/input.h"

namespace steward {

// A task's place in Platform::tasks(). Outside a cycle, a task comes after all that it waits for.
using TaskIndex = std::uint32_t;
inline constexpr TaskIndex kNoTask = std::numeric_limits<TaskIndex>::max();

enum class Sensor : std::uint8_t { none, time, task, other };

// Something of which tasks can hold only so much at once.
struct Resource {
  std::string pool;
  std::string name;  // "slots", or one of the pool's `resources`.
  double capacity = 0;
};

struct Need {
  std::uint32_t resource = 0;
  double amount = 0;

  auto operator<=>(const Need&) const = default;
};

struct Schedule {
  std::optional<Cron> cron;
  std::optional<Duration> period;
  Zone zone;
};

struct Task {
  NodeId id = kNoNode;
  bool is_batch = true;  // And not a stream job or a service.
  bool is_paused = false;
  bool is_current = false;  // It has run about as lately as its rhythm calls for.
  Sensor sensor = Sensor::none;
  std::shared_ptr<const Schedule> schedule;  // Null if no clock starts it.
  std::optional<Duration> period;            // By its schedule, or else by its runs.
  std::span<const Run> runs;

  std::vector<NodeId> inputs;  // Sorted, as are the other lists.
  std::vector<NodeId> outputs;
  std::vector<TaskIndex> fed_by;  // With no table between them that still exists.
  std::vector<TaskIndex> feeds;
  std::vector<TaskIndex> awaited;
  std::vector<TaskIndex> waiters;
  std::uint32_t level = 0;  // The length of the longest chain of waits above it; a cycle counts as one task.

  std::vector<Need> needs;

  bool has_outputs() const { return !outputs.empty() || !feeds.empty(); }
};

// All of one task's tries in one batch.
struct Turn {
  Time due = kNever;  // kNever if it is not known.
  Time started;
  Time ended = kNever;  // kNever while it runs.
  Time last_started;    // Its last try.
  TaskIndex task = kNoTask;
  std::uint16_t failures = 0;
  RunState state = RunState::unknown;

  bool has_ended() const { return ended != kNever; }
};

// One batch.
struct Night {
  std::string label;
  Time start = kForever;
  Time end = kNever;        // The latest end so far.
  std::vector<Turn> turns;  // By task.

  const Turn* turn_of(TaskIndex task) const;
  double offset(Time time) const { return in_seconds(time - start); }
};

// The tasks of one snapshot with their runs, in the form that models share. For one thread; the input outlives it.
class Platform {
 public:
  explicit Platform(const ModelInput& input);
  Platform(const Platform&) = delete;
  Platform& operator=(const Platform&) = delete;

  const ModelInput& input() const { return input_; }
  const Snapshot& snapshot() const { return input_.snapshot; }
  const ModelSettings& settings() const { return input_.settings; }
  const std::string& name(NodeId id) const { return snapshot().key(id).ref.name; }
  const std::string& name(const Task& task) const { return name(task.id); }

  // A scheduler's DAG that is reported as a job of its own is left out: its tasks are the work.
  const std::vector<Task>& tasks() const { return tasks_; }
  TaskIndex index_of(NodeId id) const { return index_[id]; }
  TaskIndex index_of(const Task& task) const { return index_[task.id]; }
  const std::vector<Resource>& resources() const { return resources_; }

  // The tasks that write a table, or the tables that it is a view of.
  std::vector<TaskIndex> writers(NodeId table) const;
  // The tables, with those that they are views of; sorted.
  std::vector<NodeId> with_bases(std::vector<NodeId> tables) const;

  // Windows over runs end here, so that a state whose feed has stopped is judged on its last days.
  Time latest() const { return std::min(input_.now, input_.history.latest()); }

  // Each is worked out when it is first asked for.
  const Grading& grading() const;
  const std::vector<Night>& nights() const;  // By start.

 private:
  void link_tasks();
  void order_tasks();

  const ModelInput& input_;
  std::vector<Task> tasks_;
  std::vector<TaskIndex> index_;
  std::vector<Resource> resources_;
  Adjacency writers_;  // From a table to tasks' nodes.
  Adjacency bases_;
  mutable std::optional<Grading> grading_;
  mutable std::optional<std::vector<Night>> nights_;
};

}  // namespace steward
