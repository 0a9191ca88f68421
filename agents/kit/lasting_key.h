#pragma once

#include <string>
#include <string_view>

namespace steward {

inline constexpr std::string_view kLastingPrefix = "lasting/";

// The key of a bookmark that `scan --full` keeps: one that holds what the source may not be able to tell again.
inline std::string lasting_key(std::string_view key) {
  return std::string(kLastingPrefix).append(key);
}

}  // namespace steward
