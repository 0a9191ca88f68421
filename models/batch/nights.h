#pragma once

#include "models/platform.h"

namespace steward {

// Groups runs by their `batch`, or without one by the day on which they were due.
std::vector<Night> gather_nights(const Platform& platform);

// The platform's main batch, night after night. Hourly batches beside a nightly one, and reruns of a few tasks, are
// no part of it.
struct Series {
  std::vector<const Night*> finished;  // Oldest first.
  const Night* in_progress = nullptr;
  Duration cadence = Days{1};
};

Series main_series(const Platform& platform);

// Where a turn's time went before it started.
struct Wait {
  Time ready;                        // It was due, and all that it waits for had ended.
  Time due;                          // The night's start, if its own is not known.
  const Turn* upstream = nullptr;    // The one whose end made it ready, if the clock did not.
  const Resource* queued = nullptr;  // What may have been too scarce for it to start at once.
};

// One for each of the night's turns.
std::vector<Wait> waits_in(const Platform& platform, const Night& night);

// Whether the wait for `upstream` was in force that night; it may have been declared since.
bool was_awaited(const Platform& platform, const Turn& upstream, const Turn& turn);

// The seconds by which that share of the ends, rounded up, had come; unknown if there are none.
double mark_of(std::vector<double> ends, int percent);

inline constexpr std::array<int, 3> kMarks{50, 90, 100};
using Marks = std::array<double, kMarks.size()>;

Marks marks_of(const std::vector<double>& ends);
// In seconds from the night's start.
std::vector<double> ends_in(const Night& night);

}  // namespace steward
