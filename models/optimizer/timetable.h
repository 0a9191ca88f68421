#pragma once

#include "models/optimizer/aim.h"

namespace steward {

// Beyond this many jobs, a search for a timetable gains nothing on good priorities in the time that it has.
inline constexpr std::size_t kMostTimetableJobs = 1000;

// When each job should be given its resources, in seconds, in the best typical night that a genetic search finds.
std::vector<double> search_timetable(const Batch& batch, const Aim& aim, const Budget& budget);

}  // namespace steward
