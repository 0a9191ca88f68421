#pragma once

#include "models/sandbox/learner.h"

namespace steward {

// The night in progress as it stands, for the simulator to go on from; if there is none, the next.
Batch night_so_far(const Learner& learner);

}  // namespace steward
