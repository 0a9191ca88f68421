// Feeds the parser that FUZZ_TARGET names. Without that, it lists them.

#include <fmt/format.h>

#include <cstdint>
#include <cstdlib>
#include <fstream>

#include "base/log.h"
#include "base/temp_dir.h"
#include "tests/fuzz/targets.h"

namespace steward::fuzz {
namespace {

Target chosen_target() {
  configure_log(LogLevel::error, LogFormat::text);
  Targets targets = targets_of_bytes();
  targets.merge(targets_of_files());
  const char* name = ::secure_getenv("FUZZ_TARGET");
  if (name != nullptr) return targets.at(name);
  for (const auto& each : targets) fmt::print("{}\n", each.first);
  std::fflush(stdout);
  std::_Exit(0);
}

}  // namespace

Path fresh_folder() {
  static const TempDir folder;
  std::filesystem::remove_all(folder / "input");
  return folder / "input";
}

Path put(const Path& file, std::string_view bytes) {
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << bytes;
  // A log's last line counts only once the file has come to rest.
  std::filesystem::last_write_time(file, std::filesystem::last_write_time(file) - std::chrono::hours{1});
  return file;
}

}  // namespace steward::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const steward::fuzz::Target target = steward::fuzz::chosen_target();
  target({reinterpret_cast<const char*>(data), size});
  return 0;
}
