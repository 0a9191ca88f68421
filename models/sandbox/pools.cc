#include "models/sandbox/pools.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "models/batch/resources.h"

namespace steward {

std::uint32_t resource_in(const Platform& platform, Batch& batch, const std::string& pool, const std::string& name) {
  const auto is_it = [&](const Resource& each) { return each.pool == pool && each.name == name; };
  const auto position =
      static_cast<std::uint32_t>(std::ranges::find_if(batch.resources, is_it) - batch.resources.begin());
  if (position < batch.resources.size()) return position;
  std::vector<std::string> pools;
  bool is_wanted = false;
  for (Job& job : batch.jobs) {
    if (job.task == kNoNode || !job.runs) continue;
    const Attributes attributes = platform.snapshot().attributes(job.task);
    pools.push_back(attributes.text("pool").value_or("default"));
    const double amount = pools.back() == pool ? amounts_of(attributes)[name] : 0;
    if (amount > 0) job.needs.push_back({position, amount});
    is_wanted |= amount > 0;
  }
  for (const Resource& resource : batch.resources) pools.push_back(resource.pool);
  sort_unique(pools);
  if (!std::ranges::binary_search(pools, pool)) {
    throw Error(
        fmt::format("there is no pool '{}'; {}", printable(pool, 80), suggest(pool, {pools.begin(), pools.end()})),
        Error::Kind::usage);
  }
  if (!is_wanted) {
    throw Error(fmt::format("no task in the pool '{}' asks for '{}'", pool, printable(name, 80)), Error::Kind::usage);
  }
  batch.resources.push_back({pool, name, std::numeric_limits<double>::infinity()});
  return position;
}

std::vector<Need> needs_in(const Batch& batch, const std::string& pool, const std::map<std::string, double>& amounts) {
  std::vector<Need> needs;
  for (std::uint32_t resource = 0; resource < batch.resources.size(); ++resource) {
    const auto amount = amounts.find(batch.resources[resource].name);
    if (batch.resources[resource].pool != pool || amount == amounts.end() || amount->second <= 0) continue;
    needs.push_back({resource, amount->second});
  }
  return needs;
}

}  // namespace steward
