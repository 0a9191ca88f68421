#pragma once

#include "models/finding.h"
#include "models/platform.h"

// The health of tasks; docs/findings.md gives each rule. Cold tasks are judged with tables, in tables/lifecycle.h.
namespace steward {

inline constexpr std::string_view kMissingDependency = "missing_dependency";
inline constexpr std::string_view kWrongDependency = "wrong_dependency";
inline constexpr std::string_view kMisconfiguredTask = "misconfigured_task";
inline constexpr std::string_view kSlowTask = "slow_task";
inline constexpr std::string_view kCostlyTask = "costly_task";
inline constexpr std::string_view kSkewedTask = "skewed_task";

std::vector<Finding> find_missing_dependencies(const Platform& platform);
std::vector<Finding> find_wrong_dependencies(const Platform& platform);
std::vector<Finding> find_misconfigured_tasks(const Platform& platform);
std::vector<Finding> find_slow_tasks(const Platform& platform);
std::vector<Finding> find_costly_tasks(const Platform& platform);
std::vector<Finding> find_skewed_tasks(const Platform& platform);

}  // namespace steward
