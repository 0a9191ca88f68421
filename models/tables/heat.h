#pragma once

#include "models/tables/lifecycle.h"
#include "models/tables/reads.h"

namespace steward {

// Judges one table at a time, by its own reads and readers.
class Thermometer {
 public:
  // The tasks and views marked in `ignored`, by node, are no readers. The caller may change the marks between calls.
  Thermometer(const Platform& platform, const std::vector<bool>& ignored);

  Verdict judge(NodeId table) const;
  // Why a view would break without the table, read or not; empty if there is none.
  std::string view_on(NodeId table) const;
  bool is_served(NodeId id) const { return service_of_[id] != kNoNode; }

 private:
  std::string why_hot(const std::vector<ReadDays>& reads, Verdict& verdict) const;
  std::string why_warm(const std::vector<ReadDays>& reads, const Verdict& verdict) const;
  std::string claim_of(const Reader& reader) const;
  std::string view_claim_of(NodeId reader) const;

  const Platform& platform_;
  const Snapshot& snapshot_;
  const ModelSettings& settings_;
  const std::vector<bool>& ignored_;
  const Time now_;
  const std::vector<NodeId> service_of_;
};

}  // namespace steward
