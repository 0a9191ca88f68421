#pragma once

#include "daemon/cli/invocation.h"

namespace steward {

std::vector<Subcommand> health_subcommands();
std::vector<Subcommand> sandbox_subcommands();

}  // namespace steward
