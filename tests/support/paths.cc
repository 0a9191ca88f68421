#include "tests/support/paths.h"

namespace steward::testing {

Path source_path(const Path& relative) {
  return Path(STEWARD_SOURCE_DIR) / relative;
}

std::optional<Path> shared_data(const Path& relative) {
  Path path = source_path("../shared/data") / relative;
  if (!std::filesystem::exists(path)) return std::nullopt;
  return path;
}

}  // namespace steward::testing
