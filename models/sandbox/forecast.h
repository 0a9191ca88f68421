#pragma once

#include "models/sandbox/learner.h"

namespace steward {

// Whether the next night should be well under way, and nothing of it has been seen. `finished` is not empty.
bool is_overdue(const Learner& learner);

// The night in progress as it stands, for the simulator to go on from; if there is none, the next.
Batch night_so_far(const Learner& learner);

}  // namespace steward
