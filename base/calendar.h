#pragma once

#include <bitset>
#include <memory>

#include "base/time.h"

namespace steward {

// A time zone. Its days are numbered as UTC's are, so that format_day names them.
class Zone {
 public:
  Zone();  // UTC.
  // A name such as "Europe/Oslo", or an offset such as "+09:00".
  static std::optional<Zone> named(const std::string& name);

  Day day_at(Time time) const;
  Duration time_of_day(Time time) const;
  // A wall time that a clock change skips means the moment of the change; one that it repeats, the first of the two.
  Time at(Day day, Duration time_of_day) const;
  // The first such moment that is not before `from`.
  Time next(Duration time_of_day, Time from) const;

 private:
  struct Rules;
  std::shared_ptr<const Rules> rules_;
};

// "HH:MM" or "HH:MM:SS".
std::optional<Duration> parse_time_of_day(std::string_view text);
std::string format_time_of_day(Duration time_of_day);

// Five cron fields, with lists, ranges, steps, names, and L for a month's last day; or "@daily" and its like.
class Cron {
 public:
  static std::optional<Cron> parse(std::string_view text);

  // Its first firing that is not before `from`, within eight years.
  std::optional<Time> next(Time from, const Zone& zone) const;
  // The mean time between firings.
  Duration period() const;

 private:
  using Values = std::bitset<64>;

  bool fires_on(Day day) const;

  Values minutes_, hours_, days_, months_, weekdays_;
  bool on_last_day_ = false;
  bool either_day_field_ = false;  // Cron takes either one when both are restricted.
};

inline double in_seconds(Duration duration) {
  return std::chrono::duration<double>(duration).count();
}

inline Duration from_seconds(double seconds) {
  return std::chrono::round<Duration>(std::chrono::duration<double>(seconds));
}

// Rounded for people: "4.2s", "12m05s", "3h20m".
std::string format_seconds(double length);

}  // namespace steward
