#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "base/error.h"
#include "base/files.h"

namespace steward::fuzz {

using Target = std::function<void(std::string_view bytes)>;
using Targets = std::map<std::string, Target>;

Targets targets_of_bytes();
Targets targets_of_files();

// Any input may be refused, but only by an Error.
template <class Read>
void may_refuse(Read read) {
  try {
    read();
  } catch (const Error&) {
    return;
  }
}

// Empties this process's folder for input, and gives it.
Path fresh_folder();
// Makes its folders too.
Path put(const Path& file, std::string_view bytes);

}  // namespace steward::fuzz
