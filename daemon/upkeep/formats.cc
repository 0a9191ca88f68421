#include "daemon/upkeep/formats.h"

#include <array>
#include <fstream>
#include <map>

#include "base/error.h"
#include "base/sqlite.h"
#include "daemon/upkeep/integrity.h"

namespace steward {
namespace {

// The number of each one's migrations; an end-to-end test holds the two together.
std::size_t newest_format(const Path& name) {
  static const std::map<Path, std::size_t> beyond_the_first{{"lineage.db", 3}, {"actions.db", 4}, {"tokens.db", 2}};
  const auto found = beyond_the_first.find(name);
  return found == beyond_the_first.end() ? 1 : found->second;
}

// Even a reading connection leaves files behind, so there is one only where a log may hold a later word than the
// header.
std::size_t format_of(const Path& file) {
  if (std::filesystem::exists(file.string() + "-wal")) {
    return static_cast<std::size_t>(Database::open_read_only(file).scalar("PRAGMA user_version"));
  }
  constexpr std::size_t kVersionAt = 60;
  std::array<char, kVersionAt + 4> header{};
  std::ifstream(file, std::ios::binary).read(header.data(), header.size());
  if (!std::string_view(header.data(), header.size()).starts_with("SQLite format 3")) return 0;
  std::size_t version = 0;
  for (const char byte : std::span(header).subspan(kVersionAt))
    version = version << 8U | static_cast<std::uint8_t>(byte);
  return version;
}

}  // namespace

void refuse_newer_formats(const Path& state) {
  for (const Path& name : databases_in(state)) {
    std::size_t format = 0;
    try {
      format = format_of(state / name);
    } catch (const Error&) {
      continue;  // Whatever needs a damaged one says so.
    }
    refuse_if_newer(state / name, format, newest_format(name));
  }
}

}  // namespace steward
