// Reads the information_schema of MySQL and MariaDB, and read counts from their performance_schema.

#include <fmt/format.h>
#include <re2/re2.h>

#include <utility>

#include "agents/databases/catalog.h"
#include "agents/databases/mysql_connection.h"
#include "base/error.h"

namespace steward {
namespace {

constexpr std::string_view kDatabases = R"(
SELECT schema_name FROM information_schema.schemata
WHERE schema_name NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema'))";

// Each of these takes a database.
constexpr std::string_view kTables = R"(
SELECT table_name, table_type, table_comment, engine, data_length + index_length, table_rows,
       FLOOR(UNIX_TIMESTAMP(create_time)), FLOOR(UNIX_TIMESTAMP(update_time))
FROM information_schema.tables WHERE table_schema = {} AND table_type NOT IN ('SEQUENCE', 'TEMPORARY'))";

constexpr std::string_view kColumns = R"(
SELECT table_name, column_name, column_type, column_comment
FROM information_schema.columns WHERE table_schema = {} ORDER BY ordinal_position)";

constexpr std::string_view kViews = R"(
SELECT table_name, view_definition, definer FROM information_schema.views WHERE table_schema = {})";

constexpr std::string_view kViewInputs = R"(
SELECT view_name, table_schema, table_name FROM information_schema.view_table_usage WHERE view_schema = {})";

constexpr std::string_view kPartitions = R"(
SELECT table_name, CONCAT_WS('/', partition_name, subpartition_name), partition_description,
       data_length + index_length, table_rows, partition_expression
FROM information_schema.partitions WHERE table_schema = {} AND partition_name IS NOT NULL
ORDER BY partition_ordinal_position, subpartition_ordinal_position)";

// A statement takes one such lock on each table that it reads. The counts of fetched rows would miss COUNT(*).
constexpr std::string_view kReadLocks = R"(
SELECT object_name, count_read_external FROM performance_schema.table_lock_waits_summary_by_table
WHERE object_type = 'TABLE' AND object_schema = {})";

constexpr std::string_view kCounting = R"(
SELECT @@performance_schema
       AND EXISTS (SELECT 1 FROM performance_schema.setup_instruments
                   WHERE name = 'wait/lock/table/sql/handler' AND enabled = 'YES')
       AND EXISTS (SELECT 1 FROM performance_schema.setup_consumers
                   WHERE name = 'global_instrumentation' AND enabled = 'YES'),
       EXISTS (SELECT 1 FROM performance_schema.setup_objects
               WHERE object_type = 'TABLE' AND object_schema IN ('%', {0}) AND object_name = '%')
       AND NOT EXISTS (SELECT 1 FROM performance_schema.setup_objects
                       WHERE object_type = 'TABLE' AND object_schema IN ('%', {0}) AND enabled = 'NO')
       AND EXISTS (SELECT 1 FROM performance_schema.setup_actors WHERE host = '%' AND user = '%')
       AND NOT EXISTS (SELECT 1 FROM performance_schema.setup_actors WHERE enabled = 'NO'),
       EXISTS (SELECT 1 FROM performance_schema.threads
               WHERE processlist_command LIKE 'Binlog Dump%' OR name REGEXP '(slave|replica)_sql|wsrep|group_rpl'))";

constexpr std::string_view kLosses = R"(
SHOW GLOBAL STATUS WHERE variable_name LIKE 'performance_schema_table%lost' AND value <> '0')";

// Two rows if the cache is in use.
constexpr std::string_view kQueryCache = R"(
SHOW GLOBAL VARIABLES WHERE (variable_name = 'query_cache_type' AND value <> 'OFF')
                         OR (variable_name = 'query_cache_size' AND value <> '0'))";

// Both terms count from the statement's start, so their difference does not waver.
constexpr std::string_view kStart = R"(
SELECT CONCAT_WS(' ', @@hostname, @@server_id, UNIX_TIMESTAMP() - CAST(variable_value AS SIGNED))
FROM {}.global_status WHERE variable_name = 'Uptime')";

// When the counters were last emptied. One that has since come back to its old value would not show that.
constexpr std::string_view kEmptied = R"(
SELECT MAX(last_seen) FROM performance_schema.events_statements_summary_by_digest
WHERE digest_text LIKE 'TRUNCATE %table_lock_waits_summary_by_table%')";

// The columns that the partitioning expression names.
std::vector<std::string> partition_keys(const std::string& expression, const CatalogTable& table) {
  std::vector<std::string> keys;
  for (const CatalogColumn& column : table.columns) {
    const RE2 mention("(^|[`(,])" + RE2::QuoteMeta(column.name) + "($|[`),])");
    if (RE2::PartialMatch(expression, mention)) keys.push_back(column.name);
  }
  return keys;
}

class DatabaseReader {
 public:
  DatabaseReader(MysqlConnection& connection, const Server& server, const std::string& name)
      : connection_(connection), server_(server), database_{name} {}

  CatalogDatabase read() && {
    for (const Row& row : ask(kTables)) {
      const bool is_view = row[1] == "VIEW";
      CatalogTable& table =
          tables_[row[0]] = {.name = database_.name + '.' + row[0], .kind = is_view ? "view" : "table"};
      if (is_view) continue;
      table.description = row[2];
      table.engine = row[3];
      table.figures = {parse_count(row[4]), parse_count(row[5]), {}, parse_epoch(row[6]), parse_epoch(row[7])};
    }
    for (const Row& row : ask(kColumns)) {
      if (CatalogTable* table = table_of(row)) table->columns.push_back({row[1], row[2], row[3]});
    }
    for (const Row& row : ask(kPartitions)) {
      CatalogTable* table = table_of(row);
      if (table == nullptr) continue;
      if (table->partitions.empty()) table->partition_keys = partition_keys(row[5], *table);
      table->partitions.push_back({row[1], row[2], "", {parse_count(row[3]), parse_count(row[4])}});
    }
    read_views();
    if (server_.counts_reads) read_counters();
    database_.tables.reserve(tables_.size());
    for (auto& [name, table] : tables_) database_.tables.push_back(std::move(table));
    return std::move(database_);
  }

 private:
  std::string filled(std::string_view sql) const {
    return fmt::format(fmt::runtime(sql), connection_.quoted(database_.name));
  }

  Rows ask(std::string_view sql) { return connection_.query(filled(sql)); }

  CatalogTable* table_of(const Row& row) {
    const auto found = tables_.find(row[0]);
    return found == tables_.end() ? nullptr : &found->second;
  }

  void read_views() {
    for (const Row& row : ask(kViews)) {
      CatalogTable* view = table_of(row);
      if (view == nullptr) continue;
      view->sql = row[1];
      view->sql_dialect = "mysql";
      view->sql_schema = database_.name;
      view->owner = row[2].substr(0, row[2].rfind('@'));
      view->hides_definition = view->sql.empty();
    }
    // Only MySQL 8.0.13 and later know them.
    for (const Row& row : connection_.query_if_allowed(filled(kViewInputs)).value_or(Rows())) {
      if (CatalogTable* view = table_of(row)) view->inputs.insert(row[1] + '.' + row[2]);
    }
  }

  std::string doubt(const Row& state) {
    if (state[0] != "1") return "performance_schema, or its instrument wait/lock/table/sql/handler, is off";
    if (state[1] != "1") return "performance_schema's setup_objects or setup_actors leave something out";
    if (const Rows losses = connection_.query(kLosses); !losses.empty()) return losses[0][0] + " is not 0";
    if (connection_.query(kQueryCache).size() == 2) return "the query cache answers some of them uncounted";
    if (state[2] == "1" && !server_.replicas_are_unread)
      return "the server is replicated; if no other copy is ever read, set 'reads' to only-here";
    return "";
  }

  void read_counters() {
    ReadCounting& counting = database_.counting.emplace();
    const std::optional<Rows> state = connection_.query_if_allowed(filled(kCounting));
    const std::optional<Rows> locks = connection_.query_if_allowed(filled(kReadLocks));
    if (!state || !locks) {
      counting.doubt = "this user may not read performance_schema";
      return;
    }
    const char* schema = connection_.is_mariadb() ? "information_schema" : "performance_schema";
    for (const Row& row : connection_.query(fmt::format(kStart, schema))) counting.epoch = row[0];
    for (const Row& row : connection_.query_if_allowed(kEmptied).value_or(Rows())) counting.epoch += ' ' + row[0];
    counting.doubt = doubt(state->at(0));
    // A table that is made again, or rebuilt, counts from 0.
    for (auto& [name, table] : tables_) {
      table.counts_every_read = table.kind == "table";
      if (table.counts_every_read) table.counters[format_time(table.figures.created.value_or(Time{}))] = 0;
    }
    for (const Row& row : *locks) {
      CatalogTable* table = table_of(row);
      if (table == nullptr) {
        database_.unlisted.insert(database_.name + '.' + row[0]);
      } else if (table->counts_every_read) {
        table->counters.begin()->second = parse_count(row[1]).value_or(0);
      }
    }
  }

  MysqlConnection& connection_;
  const Server& server_;
  CatalogDatabase database_;
  std::map<std::string, CatalogTable> tables_;
};

void scan_mysql(Pass& pass) {
  const Server server = parse_server(pass, {{"mysql", 3306}, {"mariadb", 3306}}, "mysql://user@host:3306/shop");
  allow_parameters(server, {"socket", "ssl-ca", "ssl-cert", "ssl-key"});
  if (const auto socket = server.parameters.find("socket"); socket != server.parameters.end()) {
    if (!socket->second.starts_with('/')) throw Error("the target's 'socket' is an absolute path", Error::Kind::usage);
  }
  std::optional<MysqlConnection> connection;
  const auto connected = [&](const std::function<void()>& work) {
    bool is_retry = false;
    pass.retrying([&] {
      if (std::exchange(is_retry, true) || !connection) connection.emplace(server);
      work();
    });
  };
  const auto is_dropped = [&](const std::string& database, const std::string& table) {
    bool lacks = false;
    connected([&] { lacks = connection->lacks_table(database, table); });
    return lacks;
  };
  Catalog catalog(pass, server, {.name = "mysql", .is_dropped = is_dropped});
  std::vector<std::string> names;
  connected([&] { names = catalog.choose(first_column(connection->query(kDatabases))); });
  for (const std::string& name : names) {
    pass.progress(&name - names.data(), names.size(), "databases");
    CatalogDatabase database;
    connected([&] { database = DatabaseReader(*connection, server, name).read(); });
    catalog.list(std::move(database));
  }
  catalog.finish();
}

}  // namespace

const AgentKind& mysql_agent() {
  static const AgentKind kind{"mysql", "mysql://USER@HOST:PORT[/DATABASE], for MySQL and MariaDB",
                              AgentKind::Target::address, sql_server_options(), scan_mysql};
  return kind;
}

}  // namespace steward
