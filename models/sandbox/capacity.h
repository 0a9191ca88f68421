#pragma once

#include "models/sandbox/batch.h"

namespace steward {

struct CapacityQuestion {
  std::uint32_t resource = 0;
  double deadline = kUnknown;  // For the mark; if unknown, every goal must meet its own.
  int mark = 100;
  double confidence = 0.9;  // The share of nights that must be in time.
};

struct CapacityTrial {
  double capacity = 0;
  double chance = 0;        // Of being in time.
  double mark_seconds = 0;  // The median.
};

struct CapacityAnswer {
  std::optional<double> least;        // Nothing if no capacity is enough.
  std::vector<CapacityTrial> trials;  // By capacity; the last sets no limit.
};

// Searches whole numbers by halving, so it takes more capacity never to hurt. Throws Error if the batch has a flaw
// that the resource cannot mend, or there is no deadline.
CapacityAnswer least_capacity(Batch batch, const CapacityQuestion& question);

}  // namespace steward
