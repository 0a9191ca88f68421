#pragma once

#include <mutex>

#include "base/sqlite.h"
#include "models/finding.h"

namespace steward {

// One turn in a finding's life.
struct FindingEvent {
  std::string id;
  std::string kind;
  Key subject;
  std::string status;  // A Status, or "resolved".
  Time time;
  std::string summary;
  std::string by;
  std::string note;
};

std::string to_json(const FindingEvent& event);

// When each finding appeared, was acknowledged or muted, and went. Any thread may call any method; each throws Error
// if storage fails.
class FindingLog {
 public:
  explicit FindingLog(const Path& file);

  // Records how all of today's findings differ from those last recorded, and forgets those long resolved.
  void record(const Snapshot& snapshot, const std::vector<Finding>& findings, Time now);
  // Of the finding with that id or the subjects with that name, or else of all; oldest first.
  std::vector<FindingEvent> events(const std::optional<std::string>& id_or_name);

 private:
  void add(const FindingEvent& event);

  std::mutex mutex_;
  Database database_;
};

}  // namespace steward
