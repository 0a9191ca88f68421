#pragma once

#include <stop_token>

#include "agents/kit/settings.h"
#include "protocol/message.h"

namespace steward {

// How the store says that a run or an access is too old to keep. That is no fault of a pass.
inline constexpr std::string_view kTooOld = "is before the horizon";

// Where an agent's commands go.
struct Outlet {
  std::string name;  // Each outlet has ledgers of its own, since each must be told everything.
  // Durable on return. Gives each refusal as "place: cause". Throws Error if the messages must be sent again.
  std::function<std::vector<std::string>(std::vector<Message>)> deliver;
};

struct PassOptions {
  Path folder;  // Of the ledgers.
  Outlet outlet;
  Time now;
  bool afresh = false;  // Read and send everything, whatever earlier passes did.
  std::stop_token stop;
  std::function<void(const std::string&)> tell;  // Progress, and each retry.
  Duration first_pause = std::chrono::seconds{1};
  std::int64_t most_spooled_bytes = std::int64_t{1} << 30U;
};

struct PassReport {
  std::map<EntityType, std::int64_t> found;  // Listed, updated or emitted, aliases apart.
  std::int64_t changed = 0;
  std::int64_t deleted = 0;
  std::int64_t accepted = 0;  // By the outlet, with the heartbeat and what earlier passes had spooled.
  std::int64_t rejected = 0;
  std::int64_t beyond_horizon = 0;  // Neither accepted nor rejected.
  std::int64_t spooled = 0;         // Still waiting for the outlet.
  std::vector<std::string> problems;
  std::vector<std::string> warnings;
  bool is_misconfigured = false;

  bool succeeded() const { return problems.empty() && rejected == 0; }
};

// One pass, from the source to the outlet. Failures of either are in the report; one of the ledger throws Error.
PassReport run_pass(const AgentSettings& settings, const PassOptions& options);

}  // namespace steward
