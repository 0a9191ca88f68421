#pragma once

#include "daemon/evaluation.h"

namespace steward {

// Sets each night, once it has finished, beside what the sandbox foretold, for the metrics and the log.
class DailyCheck {
 public:
  void update(const Platform& platform, Metrics& metrics);

 private:
  std::pair<std::string, std::size_t> checked_;  // The night, and its number of tasks, since reports may come late.
};

}  // namespace steward
