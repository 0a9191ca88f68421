#pragma once

#include "models/input.h"

namespace steward {

// Silence is not disuse. Says what is missing before the table's silence can be believed; empty if nothing is.
std::string missing_evidence(const ModelInput& input, NodeId table);

}  // namespace steward
