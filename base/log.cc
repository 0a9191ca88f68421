#include "base/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <array>
#include <atomic>

#include "base/json_fwd.h"
#include "base/progress.h"
#include "base/text.h"
#include "base/time.h"

namespace steward {
namespace {

constexpr std::array<std::string_view, 4> kLevelNames{"debug", "info", "warning", "error"};

struct LogState {
  LogState() { logger.set_pattern("%v"); }

  spdlog::logger logger{"steward", std::make_shared<spdlog::sinks::stderr_sink_mt>()};
  std::atomic<LogLevel> least = LogLevel::info;
  std::atomic<LogFormat> format = LogFormat::text;
};

LogState& log_state() {
  static LogState state;
  return state;
}

std::string json_record(std::string_view level, std::string_view message, LogFields fields) {
  std::string record =
      fmt::format(R"({{"time":"{}","level":"{}","message":{})", format_time(system_now()), level, json_string(message));
  for (const auto& [key, value] : fields) record += fmt::format(",{}:{}", json_string(key), json_string(value));
  return record + '}';
}

std::string text_record(std::string_view level, std::string_view message, LogFields fields) {
  std::string record = fmt::format("{}: {}", level, printable(message));
  for (const auto& [key, value] : fields) record += fmt::format(" {}={}", key, json_string(value));
  return record;
}

}  // namespace

void configure_log(LogLevel least, LogFormat format) {
  log_state().least = least;
  log_state().format = format;
}

void log(LogLevel level, std::string_view message, LogFields fields) {
  LogState& state = log_state();
  if (level < state.least) return;
  const std::string_view name = kLevelNames.at(static_cast<std::size_t>(level));
  const auto render = state.format == LogFormat::json ? json_record : text_record;
  const std::unique_lock pause = pause_progress();
  state.logger.log(spdlog::level::info, render(name, message, fields));
}

}  // namespace steward
