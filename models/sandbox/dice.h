#pragma once

#include "models/sandbox/batch.h"

namespace steward {

// The luck of one simulated night. Each throw depends only on the seed, the job and its purpose, so a scenario meets
// the same luck as its baseline. The seed 0 gives the typical night, in which nothing varies, and only what mostly
// fails does.
//
// Real delays come in waves, and independent throws would make the slowest of many parallel jobs too slow. So each
// night echoes a real one, the more closely the more of them there are.
class Dice {
 public:
  enum class Purpose : std::uint8_t { night, lag, dispatch, duration, overrun, failure };

  Dice() = default;
  Dice(std::uint64_t seed, const std::vector<std::vector<Echo>>& echoes);

  double draw(const Varying& length, JobIndex job, Purpose purpose) const;
  bool fails(double chance, JobIndex job, std::uint32_t attempt) const;

 private:
  std::uint64_t bits(JobIndex job, std::uint32_t purpose) const;

  std::uint64_t seed_ = 0;
  std::span<const Echo> echoes_;
  double echo_weight_ = 0;
  double own_weight_ = 1;
};

}  // namespace steward
