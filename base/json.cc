#include "base/json.h"

#include <algorithm>

#include "base/error.h"

namespace steward {

Json parse_json(std::string_view text) {
  try {
    return Json::parse(text);
  } catch (const Json::exception& problem) {
    throw Error(std::string("not valid JSON: ") + problem.what());
  }
}

std::string to_json_text(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

void append_json_string(std::string& out, std::string_view text) {
  const auto stands_as_it_is = [](char letter) {
    return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
  };
  if (!std::ranges::all_of(text, stands_as_it_is)) {
    out += to_json_text(Json(text));
    return;
  }
  out += '"';
  out += text;
  out += '"';
}

bool is_json_literal(std::string_view text) {
  const Json value = Json::parse(text, nullptr, false);
  return value.is_number() || value.is_boolean();
}

std::string json_string(std::string_view text) {
  std::string out;
  append_json_string(out, text);
  return out;
}

}  // namespace steward
