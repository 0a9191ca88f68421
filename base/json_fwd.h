#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>
#include <string_view>

namespace steward {

// Headers include this file; only a .cc that builds or reads a value pays for base/json.h.
using Json = nlohmann::json;

// Compact, with sorted keys. Bytes that are not UTF-8 become U+FFFD.
std::string to_json_text(const Json& value);

// Appends `text` as a JSON string, as to_json_text would write it.
void append_json_string(std::string& out, std::string_view text);
std::string json_string(std::string_view text);

// Whether it is a number, true or false.
bool is_json_literal(std::string_view text);

}  // namespace steward
