#pragma once

#include "models/batch/nights.h"

namespace steward {

// Seconds that add up to the time from the night's start to an end.
struct Lateness {
  double clock = 0;
  double upstream = 0;
  double slot = 0;  // With the scheduler's own delay.
  double running = 0;
};

struct TurnReview {
  const Turn* turn = nullptr;
  Lateness lateness;
  double slack = 0;  // How much later it could have ended without the night ending later, slots aside.
};

struct Congestion {
  const Resource* resource = nullptr;
  double waited_seconds = 0;  // Summed over the tasks.
  std::size_t tasks = 0;
  double critical_seconds = 0;  // The part of it on the critical path.
  std::vector<Span> periods;    // When tasks were queueing.
};

struct Lever {
  TaskIndex task = kNoTask;
  double gain_seconds = 0;  // For the night's end, if the task ran twice as fast.
};

// Why a night took as long as it did. Tasks that are still running count as ending now.
struct NightReview {
  std::vector<TurnReview> turns;           // As in the night.
  std::vector<std::size_t> critical_path;  // Positions in `turns`, first to last.
  Lateness lateness;                       // Along the critical path.
  std::vector<Congestion> congestion;      // The worst first.
  std::vector<Lever> levers;               // The best first.
};

NightReview review_night(const Platform& platform, const Night& night);

}  // namespace steward
