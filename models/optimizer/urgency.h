#pragma once

#include "models/optimizer/aim.h"

namespace steward {

// Each job's latest start that would still serve the aim, going back from what is due in the timeline. `queueing` is
// the share of its time in a queue that counts as a job's own; `work` how strongly a mark below 100 leaves the large
// jobs for last.
std::vector<double> latest_starts(const Batch& batch, const Aim& aim, const Timeline& timeline, double queueing = 0,
                                  double work = 0);

// Gives the batch the best priorities that it finds, which may be its own.
void search_priorities(Batch& batch, const Referee& referee, const Budget& budget);

// New priorities for all, the lowest key first. They lie above the old, so that each can be taken back by itself.
void prioritize_by(const std::vector<double>& keys, double above, Batch& batch);
double highest_priority(const Batch& batch);

}  // namespace steward
