#pragma once

#include "models/batch/nights.h"
#include "models/sandbox/batch.h"
#include "models/sandbox/estimate.h"

// The parts of learning a batch.
namespace steward {

// The nights that may be learned from, oldest first, and the one to foretell.
struct Past {
  const Platform& platform;
  std::span<const Night* const> nights;
  std::vector<Occurrence> occurrences;  // One for each night.
  Time start;
  Occurrence target;
  Duration cadence;

  bool is_daily() const { return cadence == Days{1}; }
};

// Whether the task will run that night.
std::vector<bool> members_of(const Past& past);

// Each fills in its part of the batch's jobs.
void learn_durations(const Past& past, Batch& batch);
void learn_retries_and_costs(const Past& past, Batch& batch);
// `waits` belong to the last nights.
void learn_starts_and_delays(const Past& past, std::span<const std::vector<Wait>> waits, Batch& batch);

std::vector<Goal> goals_of(const Platform& platform, const Batch& batch);

}  // namespace steward
