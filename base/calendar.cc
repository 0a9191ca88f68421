#include "base/calendar.h"

#include <cctz/time_zone.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <map>
#include <span>

#include "base/text.h"

namespace steward {
namespace {

using std::chrono::hours;
using std::chrono::minutes;
using std::chrono::seconds;

constexpr cctz::civil_day kFirstDay(1970, 1, 1);
constexpr std::array<std::string_view, 12> kMonths{"jan", "feb", "mar", "apr", "may", "jun",
                                                   "jul", "aug", "sep", "oct", "nov", "dec"};
constexpr std::array<std::string_view, 7> kWeekdays{"sun", "mon", "tue", "wed", "thu", "fri", "sat"};

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  for (std::size_t end = text.find_first_of(separators); end != std::string_view::npos;
       end = text.find_first_of(separators)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::optional<int> number_between(std::string_view text, int least, int most) {
  int number = 0;
  const auto [end, problem] = std::from_chars(text.begin(), text.end(), number);
  if (problem != std::errc{} || end != text.end() || number < least || number > most) return std::nullopt;
  return number;
}

struct CronField {
  int least;
  int most;
  std::span<const std::string_view> names = {};

  std::optional<int> value_of(std::string_view text) const {
    const auto name = std::ranges::find(names, text);
    return name != names.end() ? least + static_cast<int>(name - names.begin()) : number_between(text, least, most);
  }

  bool read_item(std::string_view item, std::bitset<64>& values) const {
    const std::vector<std::string_view> stepped = split(item, "/");
    const std::vector<std::string_view> ends = split(stepped.front(), "-");
    const bool is_all = stepped.front() == "*" || stepped.front() == "?";
    const bool runs_to_end = is_all || (stepped.size() == 2 && ends.size() == 1);
    const std::optional<int> first = is_all ? least : value_of(ends.front());
    const std::optional<int> last = runs_to_end ? most : value_of(ends.back());
    const std::optional<int> step = stepped.size() == 2 ? number_between(stepped.back(), 1, 60) : 1;
    if (!first || !last || !step || stepped.size() > 2 || ends.size() > 2) return false;
    const int cycle = most - least + 1;
    const int length = (*last - *first + cycle) % cycle;  // A range may wrap, as 22-2 does.
    for (int offset = 0; offset <= length; offset += *step) values.set(least + (*first - least + offset) % cycle);
    return true;
  }

  bool read(std::string_view text, std::bitset<64>& values) const {
    return std::ranges::all_of(split(text, ","), [&](std::string_view item) { return read_item(item, values); });
  }
};

}  // namespace

struct Zone::Rules {
  cctz::time_zone zone;
};

Zone::Zone() {
  static const auto utc = std::make_shared<const Rules>(Rules{cctz::utc_time_zone()});
  rules_ = utc;
}

std::optional<Zone> Zone::named(const std::string& name) {
  Rules rules;
  if (name.starts_with('+') || name.starts_with('-')) {
    const std::optional<Duration> offset = parse_time_of_day(std::string_view(name).substr(1));
    if (!offset) return std::nullopt;
    rules.zone = cctz::fixed_time_zone(std::chrono::floor<seconds>(name.starts_with('-') ? -*offset : *offset));
  } else {
    // The library would take a path for a zone file.
    const bool is_plain = !name.empty() && name.front() != '/' && name.find_first_of(".:") == std::string::npos;
    if (!is_plain || !cctz::load_time_zone(name, &rules.zone)) return std::nullopt;
  }
  Zone zone;
  zone.rules_ = std::make_shared<const Rules>(rules);
  return zone;
}

Day Zone::day_at(Time time) const {
  return static_cast<Day>(cctz::civil_day(cctz::convert(time, rules_->zone)) - kFirstDay);
}

Duration Zone::time_of_day(Time time) const {
  const cctz::civil_second local = cctz::convert(time, rules_->zone);
  return hours{local.hour()} + minutes{local.minute()} + seconds{local.second()};
}

Time Zone::at(Day day, Duration time_of_day) const {
  const cctz::civil_second midnight = kFirstDay + day;
  return cctz::convert(midnight + std::chrono::floor<seconds>(time_of_day).count(), rules_->zone);
}

Time Zone::next(Duration time_of_day, Time from) const {
  const Time today = at(day_at(from), time_of_day);
  return today >= from ? today : at(day_at(from) + 1, time_of_day);
}

std::optional<Duration> parse_time_of_day(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, ":");
  if (parts.size() < 2 || parts.size() > 3) return std::nullopt;
  const std::optional<int> hour = number_between(parts[0], 0, 23);
  const std::optional<int> minute = number_between(parts[1], 0, 59);
  const std::optional<int> second = parts.size() == 3 ? number_between(parts[2], 0, 59) : 0;
  if (!hour || !minute || !second) return std::nullopt;
  return hours{*hour} + minutes{*minute} + seconds{*second};
}

std::string format_time_of_day(Duration time_of_day) {
  const std::int64_t total = std::chrono::floor<seconds>(time_of_day).count();
  const std::string clock = fmt::format("{:02}:{:02}", total / 3600, total / 60 % 60);
  return total % 60 == 0 ? clock : fmt::format("{}:{:02}", clock, total % 60);
}

std::optional<Cron> Cron::parse(std::string_view text) {
  static const std::map<std::string, std::string> presets{
      {"@hourly", "0 * * * *"},  {"@daily", "0 0 * * *"},       {"@midnight", "0 0 * * *"}, {"@weekly", "0 0 * * 0"},
      {"@monthly", "0 0 1 * *"}, {"@quarterly", "0 0 1 */3 *"}, {"@yearly", "0 0 1 1 *"},   {"@annually", "0 0 1 1 *"}};
  const std::string lower = to_lower(trim(text));
  const auto preset = presets.find(lower);
  std::vector<std::string_view> fields = split(preset != presets.end() ? preset->second : lower, " \t");
  std::erase(fields, "");
  if (fields.size() != 5) return std::nullopt;
  Cron cron;
  cron.on_last_day_ = fields[2] == "l";
  const bool is_valid = CronField{0, 59}.read(fields[0], cron.minutes_) &&
                        CronField{0, 23}.read(fields[1], cron.hours_) &&
                        (cron.on_last_day_ || CronField{1, 31}.read(fields[2], cron.days_)) &&
                        CronField{1, 12, kMonths}.read(fields[3], cron.months_) &&
                        CronField{0, 7, kWeekdays}.read(fields[4], cron.weekdays_);
  if (!is_valid) return std::nullopt;
  if (cron.weekdays_[7]) cron.weekdays_.set(0);
  const auto is_restricted = [](std::string_view field) { return !field.starts_with('*') && field != "?"; };
  cron.either_day_field_ = is_restricted(fields[2]) && is_restricted(fields[4]);
  return cron;
}

bool Cron::fires_on(Day day) const {
  const std::chrono::sys_days when{Days{day}};
  const std::chrono::year_month_day date(when);
  const bool is_last = date.day() == (date.year() / date.month() / std::chrono::last).day();
  const bool by_date = days_[static_cast<unsigned>(date.day())] || (on_last_day_ && is_last);
  const bool by_weekday = weekdays_[std::chrono::weekday(when).c_encoding()];
  return months_[static_cast<unsigned>(date.month())] &&
         (either_day_field_ ? by_date || by_weekday : by_date && by_weekday);
}

std::optional<Time> Cron::next(Time from, const Zone& zone) const {
  constexpr Day kLongestWait = 8 * 366;  // Between two leap days.
  const Day first = zone.day_at(from);
  for (Day day = first; day <= first + kLongestWait; ++day) {
    if (!fires_on(day)) continue;
    for (int hour = 0; hour < 24; ++hour) {
      for (int minute = 0; hours_[hour] && minute < 60; ++minute) {
        if (!minutes_[minute]) continue;
        if (const Time time = zone.at(day, hours{hour} + minutes{minute}); time >= from) return time;
      }
    }
  }
  return std::nullopt;
}

Duration Cron::period() const {
  constexpr Day kLeapYearStart = 19'723;
  constexpr Day kLeapYearDays = 366;
  std::size_t days = 0;
  for (Day day = kLeapYearStart; day < kLeapYearStart + kLeapYearDays; ++day) days += fires_on(day) ? 1 : 0;
  const std::size_t firings = std::max<std::size_t>(1, days * hours_.count() * minutes_.count());
  return Duration(Days{kLeapYearDays}) / static_cast<std::int64_t>(firings);
}

std::string format_seconds(double length) {
  const std::string_view sign = length <= -0.05 ? "-" : "";
  const std::int64_t whole = std::llround(std::abs(length));
  if (whole < 10) return fmt::format("{}{:g}s", sign, std::round(std::abs(length) * 10) / 10);
  if (whole < 60) return fmt::format("{}{}s", sign, whole);
  if (whole < 3600) {
    return whole % 60 == 0 ? fmt::format("{}{}m", sign, whole / 60)
                           : fmt::format("{}{}m{:02}s", sign, whole / 60, whole % 60);
  }
  const std::int64_t whole_minutes = (whole + 30) / 60;
  return whole_minutes % 60 == 0 ? fmt::format("{}{}h", sign, whole_minutes / 60)
                                 : fmt::format("{}{}h{:02}m", sign, whole_minutes / 60, whole_minutes % 60);
}

}  // namespace steward
