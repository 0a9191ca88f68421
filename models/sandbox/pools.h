#pragma once

#include "models/sandbox/batch.h"

namespace steward {

// The position among the batch's resources of one that a pool offers. One that had no limit is added, without a limit,
// for the jobs that name the pool and ask for it. Throws Error if no pool or job has that name.
std::uint32_t resource_in(const Platform& platform, Batch& batch, const std::string& pool, const std::string& name);

// What a job in that pool takes, given its `slots` and `resources`. What the pool does not limit is left out.
std::vector<Need> needs_in(const Batch& batch, const std::string& pool, const std::map<std::string, double>& amounts);

}  // namespace steward
