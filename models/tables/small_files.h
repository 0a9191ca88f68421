#pragma once

#include "models/finding.h"

namespace steward {

inline constexpr std::string_view kSmallFiles = "small_files";

// Tables with partitions that hold more small files than their schemas call for.
std::vector<Finding> find_small_files(const Platform& platform);

}  // namespace steward
