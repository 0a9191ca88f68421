#pragma once

#include "models/finding.h"
#include "models/sandbox/batch.h"

// Changes to a batch that take more than setting a figure.
namespace steward {

// As if the findings were fixed. Gives how many of them bear on the batch.
std::size_t apply_remedies(const Platform& platform, const std::vector<const Finding*>& findings, Batch& batch);

// Makes the jobs of that grade and lower wait until all others have ended, except those that the others rest on.
// Gives how many they are.
std::size_t defer_from(Grade grade, const Platform& platform, Batch& batch);

// How the job's duration has followed the size of its input: 1 is in proportion, which is also the default.
double elasticity_of(const Platform& platform, const Job& job);

}  // namespace steward
