#pragma once

#include "base/files.h"
#include "base/time.h"

// A clock that jumps ahead would end retentions and grace periods at once, and age all history past the horizon. So
// this process holds it against the time since the machine started. Any thread may call these.
namespace steward {

// The system's time; but after a jump, what it would be without one.
Time trusted_now();

// After a jump, turns the state's kill switch on. Once that is turned off, the new time is trusted.
void watch_clock(const Path& state);

}  // namespace steward
