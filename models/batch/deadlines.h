#pragma once

#include "models/finding.h"

namespace steward {

inline constexpr std::string_view kDeadlineAtRisk = "deadline_at_risk";

// The services and tasks that the night in progress will probably not serve in time.
std::vector<Finding> find_deadlines_at_risk(const Platform& platform);

}  // namespace steward
