#pragma once

#include "models/optimizer/aim.h"

namespace steward {

struct Strategy {
  std::string_view name;
  Batch batch;  // The baseline's jobs, with other starts, priorities and waits.
  double score = 0;
  std::size_t changes = 0;  // Starts and priorities.
};

struct Optimum {
  double baseline_score = 0;
  std::vector<Strategy> strategies;  // The best first.
  // That with the fewest changes among those about as good as the best, less the changes that it can do without.
  Strategy plan;
};

// Every strategy keeps to the arrival of source data, and waits for all that lineage shows a task to read. Throws Error
// if the batch has a flaw, or the aim is deadlines and there are none.
Optimum optimize(const Platform& platform, const Batch& baseline, const Aim& aim, const Budget& budget);

}  // namespace steward
