#pragma once

#include "models/sandbox/dice.h"
#include "models/sandbox/dispatcher.h"

namespace steward {

// One job's last try in a simulated night.
struct Passage {
  Millis ready = 0;
  Millis dispatched = 0;  // It holds its resources from here on.
  Millis started = 0;
  Millis ended = 0;
};

using Timeline = std::vector<Passage>;  // By job.

// Plays nights event by event. For one thread. The batch has no flaw, and outlives it unchanged.
class Simulator {
 public:
  explicit Simulator(const Batch& batch);

  // See Dice for the seed. The result lasts until the next call.
  const Timeline& run(std::uint64_t seed);

 private:
  struct Event {
    Millis time = 0;
    JobIndex job = kNoJob;
    bool is_end = false;

    bool operator<(const Event& other) const { return time > other.time; }
  };

  // What the inner loop needs of a job, packed for the processor's cache.
  struct Profile {
    Varying lag;
    Varying dispatch;
    Varying duration;
    Millis fixed_start = 0;
    std::uint32_t awaited = 0;
    bool takes_time = false;
    bool may_fail = false;
    bool has_begun = false;
  };

  void begin(std::uint64_t seed);
  void resume(JobIndex job);
  void schedule(Event event);
  void release_from_waits(JobIndex job);
  void start(JobIndex job);
  void finish(JobIndex job);
  bool will_fail(JobIndex job) const;

  const Batch& batch_;
  const Adjacency waiters_;
  std::vector<Profile> profiles_;
  Dispatcher dispatcher_;

  Dice dice_;
  double pace_ = 1;
  Millis now_ = 0;
  std::vector<Event> events_;  // A heap.
  std::vector<std::uint32_t> waits_left_;
  std::vector<std::uint32_t> failures_;
  Timeline timeline_;
};

// In seconds, of the jobs that run.
std::vector<double> ends_in(const Batch& batch, const Timeline& timeline);
double end_of(const Goal& goal, const Timeline& timeline);

}  // namespace steward
