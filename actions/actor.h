#pragma once

#include <string>

// An actor is a daemon's name with the mark of its state, which tells it from a namesake.
namespace steward {

inline std::string actor_of(const std::string& name, const std::string& mark) {
  return name + '#' + mark;
}

inline std::string name_in(const std::string& actor) {
  return actor.substr(0, actor.rfind('#'));
}

}  // namespace steward
