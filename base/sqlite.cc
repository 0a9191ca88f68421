#include "base/sqlite.h"

#include <fmt/format.h>
#include <sqlite3.h>

#include "base/error.h"

namespace steward {
namespace {

constexpr int kBusyMilliseconds = 10'000;

void check(sqlite3* connection, int status) {
  if (status == SQLITE_OK) return;
  const char* file = sqlite3_db_filename(connection, "main");
  std::string text = fmt::format("{}: {}", file != nullptr ? file : "SQLite", sqlite3_errmsg(connection));
  // "disk I/O error" alone does not tell a full disk from a broken one.
  const int cause = sqlite3_errcode(connection) == SQLITE_IOERR ? sqlite3_system_errno(connection) : 0;
  if (cause != 0) text += fmt::format(" ({})", std::generic_category().message(cause));
  throw Error(text, Error::Kind::unavailable);
}

// SQLite takes a null pointer for NULL, even with a length of 0.
const char* non_null(std::string_view bytes) {
  return bytes.empty() ? "" : bytes.data();
}

std::size_t accepted_version(Database& database, const Path& path, const DatabaseFormat& format) {
  const std::int64_t owner = database.scalar("PRAGMA application_id");
  const auto version = static_cast<std::size_t>(database.scalar("PRAGMA user_version"));
  const bool blank = owner == 0 && version == 0 && database.scalar("SELECT count(*) FROM sqlite_schema") == 0;
  if (!blank && owner != format.application_id) {
    throw Error(fmt::format("{} is another program's database; choose another state folder", path.string()));
  }
  refuse_if_newer(path, version, format.migrations.size());
  return version;
}

}  // namespace

void refuse_if_newer(const Path& database, std::size_t format, std::size_t newest_known) {
  if (format <= newest_known) return;
  throw Error(fmt::format("{} has format {}, and this steward knows formats up to {}; use a newer steward",
                          database.string(), format, newest_known));
}

Query::~Query() {
  if (statement_ != nullptr) sqlite3_reset(statement_);
}

bool Query::next() {
  const int status = sqlite3_step(statement_);
  if (status != SQLITE_ROW && status != SQLITE_DONE) check(sqlite3_db_handle(statement_), status);
  return status == SQLITE_ROW;
}

std::int64_t Query::integer(int column) const {
  return sqlite3_column_int64(statement_, column);
}

std::string_view Query::bytes(int column) const {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  return {data, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
}

void Query::bind(int index, std::int64_t value) {
  check(sqlite3_db_handle(statement_), sqlite3_bind_int64(statement_, index, value));
}

void Query::bind(int index, std::string_view text) {
  check(sqlite3_db_handle(statement_),
        sqlite3_bind_text64(statement_, index, non_null(text), text.size(), SQLITE_STATIC, SQLITE_UTF8));
}

void Query::bind(int index, Blob blob) {
  check(sqlite3_db_handle(statement_),
        sqlite3_bind_blob64(statement_, index, non_null(blob.bytes), blob.bytes.size(), SQLITE_STATIC));
}

void Database::Close::operator()(sqlite3* connection) const {
  sqlite3_close_v2(connection);
}

void Database::Close::operator()(sqlite3_stmt* statement) const {
  sqlite3_finalize(statement);
}

Database::Database(const Path& path, int flags) {
  // Its statistics put a lock around every allocation.
  [[maybe_unused]] static const int configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  sqlite3* connection = nullptr;
  const int status = sqlite3_open_v2(path.c_str(), &connection, flags | SQLITE_OPEN_NOMUTEX, nullptr);
  connection_.reset(connection);
  if (status != SQLITE_OK) {
    throw Error(fmt::format("cannot open {}: {}", path.string(), sqlite3_errstr(status)), Error::Kind::unavailable);
  }
  sqlite3_busy_timeout(connection, kBusyMilliseconds);
}

Database Database::open(const Path& path, const DatabaseFormat& format) {
  std::error_code ignored;
  const bool has_log = std::filesystem::exists(path.string() + "-wal", ignored);
  Database database(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
  // Closing would fold a crashed writer's log into a file that is refused.
  sqlite3_db_config(database.connection_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_log ? 1 : 0, nullptr);
  const std::size_t found = accepted_version(database, path, format);
  sqlite3_db_config(database.connection_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, nullptr);
  database.execute("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");
  for (std::size_t version = found; version < format.migrations.size(); ++version) {
    database.transact([&] {
      format.migrations[version](database);
      database.execute(
          fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", format.application_id, version + 1));
    });
  }
  return database;
}

Database Database::open_read_only(const Path& path) {
  return {path, SQLITE_OPEN_READONLY};
}

void Database::execute(const std::string& script) {
  check(connection_.get(), sqlite3_exec(connection_.get(), script.c_str(), nullptr, nullptr, nullptr));
}

void Database::transact(const std::function<void()>& work) {
  run("BEGIN IMMEDIATE");
  try {
    work();
    run("COMMIT");
  } catch (...) {
    // Some failures, such as a full disk, roll back by themselves.
    if (sqlite3_get_autocommit(connection_.get()) == 0) {
      sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    }
    throw;
  }
}

sqlite3_stmt* Database::prepare(std::string_view sql) {
  if (const auto known = statements_.find(sql); known != statements_.end()) return known->second.get();
  sqlite3_stmt* statement = nullptr;
  check(connection_.get(), sqlite3_prepare_v3(connection_.get(), sql.data(), static_cast<int>(sql.size()),
                                              SQLITE_PREPARE_PERSISTENT, &statement, nullptr));
  statements_[std::string(sql)].reset(statement);
  return statement;
}

std::int64_t Database::last_row_id() const {
  return sqlite3_last_insert_rowid(connection_.get());
}

std::int64_t Database::changes() const {
  return sqlite3_changes64(connection_.get());
}

}  // namespace steward
