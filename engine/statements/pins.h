#pragma once

#include <set>

#include "engine/files/manifest.h"
#include "engine/index/cache.h"

namespace steward::engine {

// The tables whose data the cache holds on to, whichever files they have by now. Any thread may call any method.
class Pins {
 public:
  Pins(const Manifest& manifest, Cache& cache) : manifest_(manifest), cache_(cache) {}

  void set(const std::string& table, bool is_pinned);
  // For after a commit to that table.
  void follow(const std::string& table);
  // For after their commit: the cache lets go of the files that they took out.
  void release(const std::vector<TableChange>& changes);
  // What the cache holds of it.
  std::uint64_t bytes_of(const Table& table) const;

 private:
  void update();

  const Manifest& manifest_;
  Cache& cache_;
  std::mutex mutex_;
  std::set<std::string> tables_;
};

}  // namespace steward::engine
