#pragma once

#include "models/sandbox/learner.h"
#include "models/sandbox/prediction.h"

namespace steward {

// One finished night beside what the nights before it foretold.
struct NightCheck {
  const Night* night = nullptr;
  std::array<Range, kMarks.size()> predicted;
  Marks actual{};
  Marks naive{};  // "The same as before": the median of the earlier nights' marks.
};

// The last `count` nights that have one before them, oldest first. Throws Error if there is none.
std::vector<NightCheck> backtest(const Learner& learner, std::size_t count);

// As a share of the actual figure.
inline double error_of(double predicted, double actual) {
  return actual > 0 ? (predicted - actual) / actual : 0;
}

}  // namespace steward
