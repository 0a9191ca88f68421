#pragma once

#include "base/files.h"

namespace steward {

// Throws Error if any of the state's databases has a newer format than this steward knows. It changes none, so that the
// release that wrote them finds them as it left them. None may be open in this process.
void refuse_newer_formats(const Path& state);

}  // namespace steward
