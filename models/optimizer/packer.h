#pragma once

#include "models/sandbox/dispatcher.h"

namespace steward {

// Places jobs one by one, each as early as its dependencies and the resources left allow (the serial generation
// scheme). Unlike a scheduler it may keep a slot free for a job that is about to be ready. For one thread.
class Packer {
 public:
  explicit Packer(const Batch& batch);

  // `order` has each job after those that it waits for. Gives each job's end.
  const std::vector<Millis>& pack(const std::vector<JobIndex>& order);
  // Packs the last schedule against its end and then against its start again, which closes gaps and never makes it
  // longer. `order` becomes the new schedule's.
  const std::vector<Millis>& tighten(std::vector<JobIndex>& order);

  Millis length_of(JobIndex job) const { return lengths_[job]; }
  const Adjacency& awaited() const { return awaited_; }
  const Adjacency& waiters() const { return waiters_; }

 private:
  // What is free from one moment until the next one's.
  struct Period {
    Millis from = 0;
    std::uint32_t next = 0;
  };

  template <bool Backward>
  void place_all(const std::vector<JobIndex>& order);
  std::uint32_t place(JobIndex job, Millis earliest, std::uint32_t period);
  std::uint32_t split(std::uint32_t period, Millis at);
  bool fits(JobIndex job, std::uint32_t period) const;
  void reverse_by_end(std::vector<JobIndex>& order);

  Adjacency awaited_;
  Adjacency waiters_;
  std::vector<Millis> lengths_, lags_, fixed_starts_;
  std::vector<double> capacities_;  // Only of the resources that can run short.
  std::vector<double> needs_;       // By job, then by resource.

  std::vector<Period> periods_;  // A linked list.
  std::vector<double> free_;     // By period, then by resource.
  std::vector<Millis> ends_;
  std::vector<std::uint32_t> end_periods_;
};

}  // namespace steward
