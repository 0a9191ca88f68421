#pragma once

#include "models/sandbox/batch.h"

namespace steward {

// Whole numbers, so that jobs which end together do so exactly.
using Millis = std::int64_t;

inline Millis in_millis(double seconds) {
  constexpr double kLongest = 1e9;
  return std::llround(std::clamp(seconds, -kLongest, kLongest) * 1000);
}

inline double in_seconds(Millis millis) {
  return static_cast<double>(millis) / 1000;
}

// Hands out resources as a scheduler does: the highest priority first, then the longest wait, and a job that does not
// fit is passed over. Jobs with the same needs share a queue, so the cost grows with the kinds of job and not with
// their number.
class Dispatcher {
 public:
  explicit Dispatcher(const Batch& batch);

  void reset();
  void enqueue(JobIndex job, Millis ready);
  // Takes the resources of a job that is already running, whether or not they are free.
  void seize(JobIndex job);
  void release(JobIndex job);
  // The next job that may start, whose resources it takes; kNoJob if there is none.
  JobIndex next();

 private:
  struct Ticket {
    double priority = 0;
    Millis ready = 0;
    std::uint32_t rank = 0;
    JobIndex job = kNoJob;

    // Whether it is served later.
    bool operator<(const Ticket& other) const {
      if (priority != other.priority) return priority < other.priority;
      return std::tie(ready, rank, job) > std::tie(other.ready, other.rank, other.job);
    }
  };

  struct Queue {
    std::vector<Need> needs;
    std::uint32_t group = 0;
    std::vector<Ticket> tickets;  // A heap.
  };

  // Queues that compete for resources, directly or through others.
  struct Group {
    std::vector<std::uint32_t> waiting;
    bool has_changed = false;
  };

  void group_queues();
  void note_change(std::uint32_t group);
  bool fits(const Queue& queue) const;
  JobIndex next_in(Group& group);

  std::vector<double> capacities_;
  std::vector<double> free_;
  std::vector<Ticket> tickets_;  // By job.
  std::vector<std::uint32_t> queue_of_;
  std::vector<Queue> queues_;
  std::vector<Group> groups_;
  std::vector<std::uint32_t> changed_;
};

}  // namespace steward
