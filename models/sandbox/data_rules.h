#pragma once

#include "models/sandbox/batch.h"

namespace steward {

// What lineage asks of a schedule beyond the declared dependencies; by job.
struct DataRules {
  std::vector<std::vector<JobIndex>> hidden_waits;  // For the writers of what it reads.
  std::vector<double> stated_arrival;               // Of its sources, by their `arrives`; 0 if they do not say.
  // Where a source does not say, it is only known to be there by the time that its first reader starts today.
  std::vector<double> certain_arrival;
};

// Jobs that a scenario added have none.
DataRules data_rules_of(const Platform& platform, const Batch& batch);

// Whether it was new.
bool add_wait(Job& job, JobIndex awaited);

}  // namespace steward
