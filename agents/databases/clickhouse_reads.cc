#include "agents/databases/clickhouse_reads.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "agents/kit/lasting_key.h"

namespace steward {
namespace {

constexpr const char* kBookmark = "query_log";

constexpr const char* kLogState = R"(
SELECT toUInt32(min(event_time)), toUInt32(max(event_time)), toUInt32(now()), toUInt32(now()) - uptime(), hostName()
FROM system.query_log)";

constexpr const char* kPartialLogging = R"(
SELECT name FROM system.settings
WHERE (name = 'log_queries' AND value != '1') OR (name = 'log_queries_probability' AND value != '1')
   OR (name = 'log_queries_min_query_duration_ms' AND value != '0')
   OR (name = 'log_queries_min_type' AND value NOT IN ('QUERY_START', 'QUERY_FINISH'))
   OR (name = 'use_query_cache' AND value != '0'))";

// The log does not tell what a statement read from what it wrote, so the target is taken from its text.
constexpr std::string_view kReads = R"sql(
SELECT name, count(), toUInt32(max(event_time))
FROM (SELECT event_time, current_database, query_kind, arrayJoin(arrayMap(t -> replaceAll(t, '`', ''), tables)) AS name,
             replaceRegexpAll(extract(query, '(?i)\\b(?:INTO(?:\\s+TABLE)?|TABLE(?:\\s+IF\\s+NOT\\s+EXISTS)?)\\s+((?:`[^`]*`|[^\\s(`])+)'),
                              '[`"]', '') AS written
      FROM system.query_log
      WHERE event_date >= toDate(toDateTime({0})) - 1 AND event_time >= toDateTime({0}) AND event_time < toDateTime({1})
        AND type = 'QueryFinish'
        AND (query_kind = 'Select' OR (query_kind IN ('Insert', 'Create') AND match(query, '(?i)\\bSELECT\\b'))))
WHERE query_kind = 'Select' OR (name != written AND name != concat(current_database, '.', written))
GROUP BY name)sql";

struct Place {
  std::uint64_t read_until = 0;
  std::uint64_t asked = 0;  // By the server's clock.
  std::uint64_t epoch = 0;
  std::string host;
};

}  // namespace

ClickHouseReads::ClickHouseReads(Pass& pass, ClickHouseClient& client) : pass_(pass) {
  const std::vector<std::string> columns =
      first_column(client.query_if_allowed("DESCRIBE TABLE system.query_log").value_or(Rows()));
  const std::optional<Rows> state =
      std::ranges::count(columns, "tables") == 0 ? std::nullopt : client.query_if_allowed(kLogState);
  if (!state || state->empty()) {
    counting_.doubt = "system.query_log is absent, closed to this user, or too old to name tables";
    return;
  }
  const Row& log = state->front();
  const auto number = [&](std::size_t field) { return parse_count(log.at(field)).value_or(0); };
  const std::uint64_t oldest = number(0);
  const std::uint64_t newest = number(1);
  const std::uint64_t started = number(3);

  Place before;
  std::istringstream(pass.bookmark(lasting_key(kBookmark)).value_or("")) >> before.read_until >> before.asked >>
      before.epoch >> before.host;
  // Entries reach the table in batches and nearly in order, so its last second is left for the next pass.
  Place place{std::max(before.read_until + 1, newest) - 1, number(2), before.epoch, log.at(4)};
  if (started > before.asked || oldest > before.read_until + 1 || place.host != before.host) place.epoch = place.asked;
  counting_.epoch = std::to_string(place.epoch);
  place_ = fmt::format("{} {} {} {}", place.read_until, place.asked, place.epoch, place.host);

  if (const Rows settings = client.query(kPartialLogging); !settings.empty()) {
    counting_.doubt = fmt::format("the setting {} keeps some of them out of system.query_log", settings[0].at(0));
  } else if (newest < started) {
    counting_.doubt = "system.query_log has no entry since the server started";
  }
  if (before.asked == 0) return;
  for (const Row& row : client.query(fmt::format(kReads, before.read_until, place.read_until)))
    reads_[row.at(0)] = {parse_count(row.at(1)).value_or(0), parse_epoch(row.at(2))};
}

void ClickHouseReads::add_to(CatalogDatabase& database) const {
  database.counting = counting_;
  for (CatalogTable& table : database.tables) {
    const auto found = reads_.find(table.name);
    if (found == reads_.end()) continue;
    table.counters["log"] = found->second.count;
    table.last_read = found->second.last;
  }
}

void ClickHouseReads::keep_place() const {
  if (!place_.empty()) pass_.set_bookmark(lasting_key(kBookmark), place_);
}

}  // namespace steward
