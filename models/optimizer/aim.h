#pragma once

#include "models/sandbox/simulator.h"

namespace steward {

// What a schedule is judged by.
struct Aim {
  std::optional<int> mark;  // Without one, the goals' deadlines.

  // In seconds, and less is better: the mark, or the goals' mean lateness weighted by grade, plus a hundredth of their
  // mean time, so that a margin counts too.
  double score(const Batch& batch, std::span<const Millis> ends) const;
};

// A part of the time that a search may take. Models read no clock, so the caller hands one in.
class Budget {
 public:
  Budget(Clock clock, Duration length) : clock_(std::move(clock)), end_(clock_() + length) {}

  bool is_spent() const { return clock_() >= end_; }
  Budget share_of_rest(double share) const { return {clock_, from_seconds(share * in_seconds(end_ - clock_()))}; }

 private:
  Clock clock_;
  Time end_;
};

// The mean score over the same few nights each time, so that schedules differ by their merit and not by their luck.
class Referee {
 public:
  Referee(const Batch& batch, Aim aim);

  const Aim& aim() const { return aim_; }
  bool sees_noise() const { return seeds_.size() > 1; }
  double score(const Batch& batch) const;

 private:
  Aim aim_;
  std::vector<std::uint64_t> seeds_;
};

std::vector<Millis> ends_of(const Timeline& timeline);

}  // namespace steward
