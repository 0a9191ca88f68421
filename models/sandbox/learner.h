#pragma once

#include "models/batch/nights.h"
#include "models/sandbox/batch.h"

namespace steward {

// Learns from a platform's finished nights what another will be like. For one thread; the platform outlives it.
class Learner {
 public:
  explicit Learner(const Platform& platform);

  const Platform& platform() const { return platform_; }
  const Series& series() const { return series_; }

  // The night in progress, or else the one after the last; with a day, the first that starts on or after it. Throws
  // Error if no night has finished.
  Batch next_night(std::optional<Day> day = std::nullopt) const;
  // The finished night at that position, from 1, as those before it foretold it.
  Batch past_night(std::size_t position) const;

  // When `next_night()` starts. Some night has finished.
  Time next_start() const;

 private:
  Batch learn(std::size_t nights, Time start) const;

  const Platform& platform_;
  const Series series_;
  mutable std::vector<std::vector<Wait>> waits_;  // By night, once asked for.
};

}  // namespace steward
