#include "base/temp_dir.h"

#include <cstdlib>

#include "base/error.h"

namespace steward {

TempDir::TempDir() {
  std::string pattern = std::filesystem::temp_directory_path() / "steward-XXXXXX";
  if (::mkdtemp(pattern.data()) == nullptr) throw_errno("cannot make " + pattern);
  path_ = std::filesystem::canonical(pattern);
}

TempDir::~TempDir() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace steward
