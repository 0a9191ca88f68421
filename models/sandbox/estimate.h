#pragma once

#include <span>

#include "base/statistics.h"
#include "base/time.h"

namespace steward {

// Where a night stands in the calendar.
struct Occurrence {
  double position = 0;  // In nights from any fixed one.
  int weekday = -1;     // From 0; -1 where batches are not daily.
  int month_edge = 0;   // -1 on a month's last day, 1 on its first.

  static Occurrence on(Day day);
};

struct Sample {
  Occurrence when;
  double value = 0;  // A logarithm.
};

struct Estimate {
  double value = 0;
  double spread = kUnknown;  // With fewer than three samples.
};

// What a series of samples, oldest first and not empty, will be on a later night. It follows a trend, a lasting step,
// weekdays and month ends where they stand out from the noise, and ignores single outliers.
Estimate estimate(std::span<const Sample> samples, const Occurrence& night);

// The mean and the deviation of the values, without those over four times their spread, or `noise`, from the median.
Estimate summary_of(const std::vector<double>& values, double noise);

// The median, but of two lengths that are far apart the shorter, since a stall only ever adds time.
double usual_length(std::vector<double> lengths);

}  // namespace steward
