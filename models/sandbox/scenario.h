#pragma once

#include "base/yaml.h"
#include "models/finding.h"
#include "models/sandbox/batch.h"

namespace steward {

struct Scenario {
  std::string name;
  std::vector<Yaml> changes;
};

// Throws Error of kind `usage`, with the file and line.
std::vector<Scenario> read_scenarios(const Yaml& file);

// The findings that the policy of that name would act on. It fails at the name if there is no such policy.
using PolicyFindings = std::function<std::vector<const Finding*>(const Yaml& name, const std::vector<Finding>& all)>;

// The night as the scenario would change it; docs/sandbox.md lists the changes. Throws as read_scenarios does.
Batch rehearse(const Platform& platform, const Batch& baseline, const Scenario& scenario,
               const PolicyFindings& policy_findings);

}  // namespace steward
