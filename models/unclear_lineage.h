#pragma once

#include "models/input.h"

namespace steward {

// Why the node may be used in ways that the graph does not show: SQL around it is not understood. Empty if all is.
std::string unclear_lineage(const ModelInput& input, NodeId id);

}  // namespace steward
