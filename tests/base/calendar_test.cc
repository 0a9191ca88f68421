#include "base/calendar.h"

#include <gtest/gtest.h>

namespace steward {
namespace {

std::string next_firing(std::string_view cron, std::string_view from, const std::string& zone = "UTC") {
  const std::optional<Time> next = Cron::parse(cron).value().next(parse_time(from).value(), Zone::named(zone).value());
  return next ? format_time(*next) : "never";
}

TEST(Cron, ReadsListsRangesStepsAndNames) {
  EXPECT_EQ(next_firing("30 1 * * *", "2026-03-01T01:30:00Z"), "2026-03-01T01:30:00Z");
  EXPECT_EQ(next_firing("30 1 * * *", "2026-03-01T01:30:01Z"), "2026-03-02T01:30:00Z");
  EXPECT_EQ(next_firing("*/20 9-17 * * MON-FRI", "2026-03-06T17:41:00Z"), "2026-03-09T09:00:00Z");
  EXPECT_EQ(next_firing("0 0 1 jan,jul *", "2026-03-01"), "2026-07-01T00:00:00Z");
  EXPECT_EQ(next_firing("0 0 * * 7", "2026-03-02"), "2026-03-08T00:00:00Z");
  EXPECT_EQ(next_firing("@monthly", "2026-03-02"), "2026-04-01T00:00:00Z");
}

TEST(Cron, KnowsTheCalendar) {
  EXPECT_EQ(next_firing("0 0 L * *", "2026-02-01"), "2026-02-28T00:00:00Z");
  EXPECT_EQ(next_firing("0 0 29 2 *", "2026-01-01"), "2028-02-29T00:00:00Z");
  EXPECT_EQ(next_firing("0 0 30 2 *", "2026-01-01"), "never");
  EXPECT_EQ(next_firing("0 0 15 * MON", "2026-03-03"), "2026-03-09T00:00:00Z");
}

TEST(Cron, FiresOnceWhenClocksChange) {
  EXPECT_EQ(next_firing("30 2 * * *", "2026-03-29", "Europe/Oslo"), "2026-03-29T01:00:00Z");
  EXPECT_EQ(next_firing("30 2 * * *", "2026-10-25", "Europe/Oslo"), "2026-10-25T00:30:00Z");
  EXPECT_EQ(next_firing("30 2 * * *", "2026-10-25T00:31:00Z", "Europe/Oslo"), "2026-10-26T01:30:00Z");
  EXPECT_EQ(next_firing("0 9 * * *", "2026-03-01T00:01:00Z", "+09:00"), "2026-03-02T00:00:00Z");
}

TEST(Cron, RefusesWhatItCannotRead) {
  for (const char* text : {"", "* * * *", "60 * * * *", "*/0 * * * *", "0 0 0 * *", "0 0 * * FUN", "@custom"}) {
    EXPECT_FALSE(Cron::parse(text)) << text;
  }
  EXPECT_FALSE(Zone::named("Mars/Olympus"));
}

TEST(Cron, HasAMeanPeriod) {
  EXPECT_EQ(Cron::parse("0 */6 * * *").value().period(), std::chrono::hours{6});
  EXPECT_NEAR(in_seconds(Cron::parse("@weekly").value().period()), in_seconds(Days{7}), 3600);
}

}  // namespace
}  // namespace steward
