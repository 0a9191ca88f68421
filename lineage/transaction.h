#pragma once

#include <set>

#include "base/sqlite.h"
#include "lineage/delays.h"
#include "lineage/draft.h"
#include "lineage/prepared.h"

namespace steward {

// Applies commands to the database, inside the caller's SQLite transaction, and to a draft of the facts.
class Transaction {
 public:
  Transaction(Database& database, const Facts& facts, Days horizon, Time now);

  // Why a message with this command may not be applied, if so.
  std::optional<std::string> objection(const Command& command, bool from_openlineage) const;

  // A run or an access older than the horizon is not recorded; apply() keeps only its lineage.
  bool is_beyond_horizon(const Command& command) const;

  // `names` is the size that the name index had once the command was prepared.
  void apply(const Prepared& prepared, NodeId names);

  // Writes the rest. The result may be shown to readers once the caller has committed.
  Draft::Result finish();
  const std::set<Day>& days_with_new_summaries() const { return summarized_days_; }

 private:
  Day first_kept_day() const;
  void apply_entity(const Prepared& prepared);
  void apply_event(const Prepared& prepared);
  void insert_event(const Prepared& prepared);
  void update_event(const Prepared& prepared, std::int64_t row_id, const Event& before);
  void add_summary(Day day, std::int64_t row_id, const std::string& summary);
  void derive_sightings_again(NodeId subject);
  void forget_old_history();

  Database& database_;
  const Facts& before_;
  Draft draft_;
  Days horizon_;
  Time now_;
  DelayLog::ByAgent delays_;
  std::optional<Day> newest_event_day_;
  std::optional<Day> stored_newest_event_day_;
  std::set<Day> summarized_days_;
  std::set<NodeId> retracted_;  // Subjects that an event has left.
};

}  // namespace steward
