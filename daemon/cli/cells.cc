#include "daemon/cli/cells.h"

#include <fmt/format.h>

#include "base/calendar.h"
#include "base/json.h"
#include "base/text.h"
#include "protocol/command.h"

namespace steward {

std::string cell(const Json& object, const char* key) {
  const auto found = object.find(key);
  if (found == object.end() || found->is_null()) return {};
  if (found->is_number_float()) return fmt::format("{}", found->get<double>());
  return found->is_string() ? found->get<std::string>() : to_json_text(*found);
}

std::string namespace_of(const Json& object) {
  const std::string ns = cell(object, "namespace");
  return ns == kDefaultNamespace ? "" : ns;
}

std::string seconds_cell(const Json& object, const char* key) {
  const auto found = object.find(key);
  return found != object.end() && found->is_number() ? format_seconds(*found) : "";
}

std::string cost_text(const Json& cost) {
  std::vector<std::string> parts;
  const auto add_hours = [&](const char* key, std::string_view unit) {
    const double hours = cost.at(key);
    if (hours >= 0.05) parts.push_back(fmt::format("{:.{}f} {}", hours, hours < 10 ? 1 : 0, unit));
  };
  if (cost.contains("money")) {
    parts.emplace_back(trim(fmt::format("{:.2f} {}", cost.value("money", 0.0), cell(cost, "currency"))));
  }
  add_hours("cpu_hours", "CPU h");
  add_hours("memory_gib_hours", "GiB h");
  if (cost.at("bytes") > 0) parts.push_back(format_bytes(cost.at("bytes")));
  if (cost.at("files") > 0) parts.push_back(cell(cost, "files") + " files");
  if (cost.at("delay_minutes") > 0) parts.push_back(format_seconds(60 * cost.value("delay_minutes", 0.0)) + " delay");
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace steward
