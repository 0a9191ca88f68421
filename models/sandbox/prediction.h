#pragma once

#include "models/batch/nights.h"
#include "models/sandbox/simulator.h"

namespace steward {

// The median of many simulated nights, and the interval that holds 95% of them.
struct Range {
  double median = kUnknown;
  double low = kUnknown;
  double high = kUnknown;
};

struct GoalOutlook {
  Range ready;
  double miss_chance = 0;
};

struct Prediction {
  std::size_t runs = 0;
  std::array<Range, kMarks.size()> marks;
  std::vector<double> curve;       // The median mark of each percentage, from 1 to 100.
  std::vector<GoalOutlook> goals;  // As in the batch.
};

struct Trials {
  std::optional<std::size_t> runs;  // By default as many as take about a second.
  std::uint64_t seed = 1;
};

// Throws Error if the batch has a flaw, or nothing in it runs.
Prediction predict(const Batch& batch, const Trials& trials = {});

// Of one resource in the typical night.
struct ResourceUse {
  double peak = 0;
  double wanted = 0;  // The peak if no resource had a limit.
  double busy_share = 0;
};

std::vector<ResourceUse> use_of_resources(const Batch& batch);

}  // namespace steward
