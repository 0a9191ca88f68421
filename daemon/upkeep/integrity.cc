#include "daemon/upkeep/integrity.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/progress.h"
#include "base/sqlite.h"
#include "engine/inventory.h"

namespace steward {
namespace {

void add_databases(const Path& state, const Path& folder, std::vector<Path>& found) {
  if (!std::filesystem::is_directory(state / folder)) return;
  for (const auto& entry : std::filesystem::directory_iterator(state / folder)) {
    const Path name = folder / entry.path().filename();
    if (name.extension() == ".db" && std::ranges::count(found, name) == 0) found.push_back(name);
  }
}

void check_database(const Path& file, std::vector<std::string>& damage) {
  tell_progress("checking " + file.string());
  try {
    Database database = Database::open_read_only(file);
    Query first = database.query("PRAGMA integrity_check(1)");
    if (first.next() && first.text(0) != "ok") throw Error(first.text(0));
  } catch (const Error& error) {
    damage.push_back(fmt::format("{}: {}", file.string(), error.what()));
  }
}

void check_tables(const Path& warehouse, std::vector<std::string>& damage) {
  for (const engine::NeededFile& needed : engine::needed_files(warehouse)) {
    const Path file = warehouse / needed.path;
    std::error_code problem;
    const std::uintmax_t bytes = std::filesystem::file_size(file, problem);
    if (problem) {
      damage.push_back(fmt::format("{}: {}", file.string(), problem.message()));
    } else if (bytes != needed.bytes) {
      damage.push_back(fmt::format("{}: it has {} bytes, and should have {}", file.string(), bytes, needed.bytes));
    }
  }
}

}  // namespace

std::vector<Path> databases_in(const Path& state) {
  std::vector<Path> found;
  if (std::filesystem::exists(state / "standby.db")) found.emplace_back("standby.db");
  add_databases(state, "agents", found);
  if (std::filesystem::exists(state / "tasks.db")) found.emplace_back("tasks.db");
  add_databases(state, kWarehouseFolder, found);
  add_databases(state, "", found);
  return found;
}

std::vector<std::string> damage_in(const Path& state) {
  const std::vector<Path> databases = databases_in(state);
  if (std::ranges::count(databases, "lineage.db") == 0) return {state.string() + " holds no lineage.db"};
  std::vector<std::string> damage;
  for (const Path& database : databases) check_database(state / database, damage);
  if (damage.empty()) check_tables(state / kWarehouseFolder, damage);
  return damage;
}

}  // namespace steward
