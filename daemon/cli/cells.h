#pragma once

#include "base/json_fwd.h"

// Parts of a reply as text for people.
namespace steward {

// A member's text, or its JSON if it is no string; empty if it is absent or null.
std::string cell(const Json& object, const char* key);
// Blank for the default one, so that the column appears only where it tells something.
std::string namespace_of(const Json& object);
// A member that is a number of seconds, rounded.
std::string seconds_cell(const Json& object, const char* key);
// All that a finding's `cost` holds.
std::string cost_text(const Json& cost);

}  // namespace steward
