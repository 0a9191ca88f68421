#pragma once

#include <optional>

#include "base/temp_dir.h"

namespace steward::testing {

using steward::TempDir;

// A file or folder of the checkout.
Path source_path(const Path& relative);

// A file or folder of the real inputs in ../shared/data, or nothing where they are absent; then GTEST_SKIP().
std::optional<Path> shared_data(const Path& relative);

}  // namespace steward::testing
