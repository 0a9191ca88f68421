#pragma once

#include <memory>

#include "agents/spark/activity.h"
#include "agents/spark/usage.h"

namespace steward::spark {

inline constexpr std::size_t kMostEventBytes = std::size_t{64} << 20U;

// All that is kept of one log.
struct Application {
  Naming naming;
  std::string name;
  std::string id;
  std::string attempt;
  std::string user;
  std::string version;
  std::optional<Time> started;
  std::optional<Time> ended;
  Time last_seen;
  std::int64_t exit_code = 0;
  bool is_partial = false;  // Events are missing, so sums would be too low.
  Activity activity;
  Usage usage;
};

// Takes a log's events, in order. Members that an event lacks count as empty, since each Spark has its own set.
class EventReader {
 public:
  // `application` outlives the reader.
  explicit EventReader(Application& application);
  ~EventReader();

  // Gives why the line is no event, or nothing if it is one. `spare` bytes may be read past its end, which saves
  // the parser a copy.
  std::optional<std::string> read(std::string_view line, std::size_t spare);

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace steward::spark
