#pragma once

#include "lineage/delays.h"
#include "lineage/history.h"
#include "lineage/intake_log.h"
#include "lineage/view.h"
#include "protocol/delivery.h"

namespace steward {

struct StoreOptions {
  // How long runs and accesses are kept, counted back from the newest of them. The file remembers it, so that leaving
  // it out never deletes history; a new file has 400 days.
  std::optional<Days> horizon;
  Clock clock = system_now;
  std::size_t least_overlay = 100'000;  // New references that gather before a background fold.
};

struct Refusal {
  std::size_t index = 0;  // Of the message in its delivery.
  std::string place;
  std::string cause;
};

struct Receipt {
  std::int64_t accepted = 0;  // Messages, whether or not they told anything new.
  std::vector<Refusal> refusals;
  std::int64_t dropped_facets = 0;
  std::int64_t beyond_horizon = 0;  // Runs and accesses too old to record.
};

// The durable record of what reads and writes what. Any thread may call any method. Only one store may have a file
// open at a time; the caller sees to that.
class LineageStore {
 public:
  // Makes or migrates the file and loads the graph. Throws Error if it cannot.
  explicit LineageStore(const Path& file, StoreOptions options = {});
  ~LineageStore();

  // Applies each message whole, or refuses it and keeps it for replay; all of that, with the positions and gaps,
  // survives a crash once this returns. Order and redelivery do not matter. Concurrent calls share one commit.
  // Throws Error if storage fails, changing nothing.
  Receipt apply(const Delivery& delivery);

  // The graph with all that apply() has returned from, and all that its SQL implies.
  std::shared_ptr<const Snapshot> snapshot() const;
  StoreView view() const;
  // The runs of the `span` up to `now`, or up to the newest of them. It may hold some that came after the snapshot.
  History history(const Snapshot& snapshot, Time now, Duration span) const;

  // Reading never waits for a commit; a change has a transaction of its own.
  void read_intake(const std::function<void(IntakeLog&)>& read) const;
  void change_intake(const std::function<void(IntakeLog&)>& change);

  DelayLog::ByAgent delays() const;

  // Random, and the same for as long as the file lives.
  const std::string& id() const;
  Days horizon() const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace steward
