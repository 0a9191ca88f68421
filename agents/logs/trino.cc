// The events that Trino's event listeners give for completed queries.

#include <fmt/format.h>

#include <array>

#include "agents/logs/follower.h"
#include "agents/logs/log_time.h"
#include "agents/logs/records.h"
#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "protocol/openlineage_names.h"

namespace steward {
namespace logs {
namespace {

const Json& member(const Json& object, const char* key) {
  static const Json absent;
  const auto found = object.find(key);
  return found == object.end() ? absent : *found;
}

std::string text_of(const Json& object, const char* key) {
  const Json& value = member(object, key);
  if (value.is_number()) return value.dump();
  return value.is_string() ? value.get<std::string>() : "";
}

// These name tables, or rewrite them, without using their rows.
bool is_upkeep(const std::string& query_type) {
  constexpr std::array<std::string_view, 5> kTypes{"EXPLAIN", "DESCRIBE", "ANALYZE", "DATA_DEFINITION",
                                                   "ALTER_TABLE_EXECUTE"};
  return std::ranges::find(kTypes, query_type) != kTypes.end();
}

// A state that is not known might be another word for success, whose reads must not be dropped in silence.
bool has_finished(const std::string& state) {
  constexpr std::array<std::string_view, 7> kOthers{"FAILED",   "QUEUED",  "DISPATCHING", "PLANNING",
                                                    "STARTING", "RUNNING", "FINISHING"};
  if (state == "FINISHED") return true;
  if (state.starts_with("WAITING_") || std::ranges::find(kOthers, state) != kOthers.end()) return false;
  throw Error(fmt::format("its queryState, '{}', is none of Trino's", printable(state, 80)));
}

// Once catalogs are sent elsewhere, the log must not seem to watch the default namespace.
std::string own_namespace(const Pass& pass) {
  return pass.option("catalogs") && !pass.option("namespace") ? "trino" : normalize_dataset(pass.ns(), "").table.ns;
}

class TrinoLog : public LogFormat {
 public:
  TrinoLog(Pass& pass, Reads& reads) : pass_(pass), reads_(reads), times_(pass), ns_(own_namespace(pass)) {
    for (const std::string& pair : split_list(pass.option("catalogs").value_or(""))) {
      const std::size_t equals = pair.find('=');
      if (equals == std::string::npos || equals + 1 == pair.size()) {
        throw Error("'catalogs' takes CATALOG=NAMESPACE,...", Error::Kind::usage);
      }
      catalogs_[to_lower(pair.substr(0, equals))] = pair.substr(equals + 1);
    }
  }

  std::size_t frame(std::string_view text) override { return frame_json(text); }

  bool read(std::string_view record) override {
    if (is_json_punctuation(record)) return false;
    // A logger may have put its time and level before the event, and the Kafka listener wraps it.
    const Json parsed = Json::parse(record.substr(std::min(record.find('{'), record.size())), nullptr, false);
    if (!parsed.is_object()) throw Error("it is not a whole JSON object");
    const Json& event = parsed.contains("eventPayload") ? member(parsed, "eventPayload") : parsed;
    const bool is_about_split = event.contains("stageId") && event.contains("queryId");
    if (is_about_split) return true;
    const Json& metadata = member(event, "metadata");
    for (const char* key : {"queryId", "queryState"}) {
      if (text_of(metadata, key).empty()) throw Error(fmt::format("it has no metadata.{}, as Trino's events do", key));
    }
    const Json& context = member(event, "context");
    const std::string ended = text_of(event, "endTime");
    Query query{text_of(metadata, "queryId"), times_.read(ended.empty() ? text_of(event, "createTime") : ended),
                text_of(context, "user")};
    const bool is_read = has_finished(text_of(metadata, "queryState")) && !is_upkeep(text_of(context, "queryType"));
    if (!reads_.admit(ns_, query.time, query.user) || !is_read) return true;
    const Json& io = member(event, "ioMetadata");
    if (member(metadata, "tables").is_array() || member(io, "inputs").is_array()) {
      send_tables(query, metadata, io);
    } else {
      send_sql(query, metadata, context);
    }
    return true;
  }

 private:
  struct Query {
    std::string id;
    Time time;
    std::string user;
  };

  // Nothing for what only describes tables.
  std::optional<Ref> table_in(const Json& entry, const Query& query) {
    const std::string catalog = text_of(entry, entry.contains("catalogName") ? "catalogName" : "catalog");
    const std::string schema = text_of(entry, "schema");
    const std::string table = text_of(entry, "table");
    const bool is_metadata = catalog == "system" || schema == "information_schema" || glob_matches("*$*", table);
    if (catalog.empty() || schema.empty() || table.empty() || is_metadata) return std::nullopt;
    Ref in_trino = normalize_dataset(ns_, fmt::format("{}.{}.{}", catalog, schema, table)).table;
    const auto home = catalogs_.find(to_lower(catalog));
    if (home == catalogs_.end()) return in_trino;
    Ref at_home = normalize_dataset(home->second, schema + '.' + table).table;
    if (aliased_.insert(in_trino).second) pass_.update({.id = in_trino, .time = query.time, .alias_of = at_home});
    return at_home;
  }

  // `tables` has the views too, and tables that the planner found it need not scan.
  void send_tables(const Query& query, const Json& metadata, const Json& io) {
    const std::optional<Ref> output = table_in(member(io, "output"), query);
    std::set<Ref> inputs;
    for (const Json* list : {&member(metadata, "tables"), &member(io, "inputs")}) {
      for (const Json& entry : *list) {
        if (const std::optional<Ref> table = table_in(entry, query); table && table != output) inputs.insert(*table);
      }
    }
    for (const Ref& table : inputs) {
      reads_.send({.id = {table.ns, query.id + '/' + table.name},
                   .time = query.time,
                   .attrs = {{"table", json_string(table.name)}}},
                  query.user);
    }
    if (!output || inputs.empty()) return;
    const Endpoint task{EntityType::task, {ns_, "query/" + output->name}};
    pass_.emit({.type = EntityType::task, .id = task.ref, .time = query.time, .attrs = {{"ad_hoc", "true"}}});
    for (const Ref& table : inputs) send_edge({EntityType::table, table}, task, query);
    send_edge(task, {EntityType::table, *output}, query);
    send_columns(query, *output, member(member(io, "output"), "columns"));
  }

  void send_columns(const Query& query, const Ref& output, const Json& columns) {
    for (const Json& column : columns) {
      const Endpoint to{EntityType::table, output, normalize_column(output, text_of(column, "columnName"))};
      for (const Json& source : member(column, "sourceColumns")) {
        const std::optional<Ref> table = table_in(source, query);
        const std::string name = text_of(source, "columnName");
        if (!table || name.empty() || to.column.empty()) continue;
        send_edge({EntityType::table, *table, normalize_column(*table, name)}, to, query);
      }
    }
  }

  void send_edge(const Endpoint& from, const Endpoint& to, const Query& query) {
    pass_.emit(
        {.type = EntityType::edge, .time = query.time, .attrs = {{"origin", R"("observed")"}}, .from = from, .to = to});
  }

  void send_sql(const Query& query, const Json& metadata, const Json& context) {
    const std::string sql = text_of(metadata, "query");
    if (sql.empty()) throw Error("it has neither a list of tables nor the query's text");
    Command access{.id = {ns_, query.id}, .time = query.time};
    access.set_attr("sql", json_string(sql));
    access.set_attr("sql_dialect", R"("trino")");
    const std::string catalog = text_of(context, "catalog");
    const std::string schema = text_of(context, "schema");
    if (!catalog.empty() && !schema.empty()) access.set_attr("sql_schema", json_string(catalog + '.' + schema));
    reads_.send(std::move(access), query.user);
  }

  Pass& pass_;
  Reads& reads_;
  const TimeReader times_;
  const std::string ns_;
  std::map<std::string, std::string> catalogs_;
  std::set<Ref> aliased_;
};

void scan_trino(Pass& pass) {
  Reads reads(pass);
  TrinoLog format(pass, reads);
  follow_logs(pass, format, reads);
}

}  // namespace
}  // namespace logs

const AgentKind& trino_log_agent() {
  static const AgentKind kind{
      "trino-log", "A file of the JSON of Trino's event listener, or a folder of them", AgentKind::Target::path_or_uri,
      logs::with_log_options({{"catalogs", "CATALOG=NAMESPACE,... for tables that others know as SCHEMA.TABLE"}}),
      logs::scan_trino};
  return kind;
}

}  // namespace steward
