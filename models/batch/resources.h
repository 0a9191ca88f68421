#pragma once

#include "models/platform.h"

namespace steward {

// Numbers what pools offer, and says what a task takes of it. What no pool limits is left out.
class ResourceBook {
 public:
  explicit ResourceBook(const Snapshot& snapshot);

  std::vector<Need> needs_of(const std::string& ns, const Attributes& task);  // Sorted.
  const std::vector<Resource>& resources() const { return resources_; }

 private:
  std::uint32_t add(const std::string& pool, const std::string& name, double capacity);

  std::vector<Resource> resources_;
  std::map<Ref, std::map<std::string, std::uint32_t>> pools_;
  std::map<Ref, std::uint32_t> dag_limits_;
};

// A task's `resources` and its `slots`, which is 1 by default.
std::map<std::string, double> amounts_of(const Attributes& attributes);

}  // namespace steward
