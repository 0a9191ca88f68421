#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/files.h"

struct sqlite3;
struct sqlite3_stmt;

namespace steward {

struct Blob {
  std::string_view bytes;
};

// One execution of a statement. Text and blobs are bound by reference, so they outlive it; those that it returns
// last until the next row.
class Query {
 public:
  ~Query();
  Query(Query&& other) noexcept : statement_(std::exchange(other.statement_, nullptr)) {}
  Query& operator=(Query&&) = delete;

  bool next();  // Whether there is another row.
  std::int64_t integer(int column) const;
  std::string_view bytes(int column) const;  // Text or a blob; empty for NULL.
  std::string text(int column) const { return std::string(bytes(column)); }

 private:
  friend class Database;
  explicit Query(sqlite3_stmt* statement) : statement_(statement) {}
  void bind(int index, std::int64_t value);
  void bind(int index, std::string_view text);
  void bind(int index, Blob blob);

  sqlite3_stmt* statement_;
};

// What a file holds. `migrations[n]` takes it from format n to n + 1, where 0 is the empty file.
struct DatabaseFormat {
  std::int32_t application_id;
  std::span<const std::function<void(class Database&)>> migrations;
};

// Throws Error, naming the file.
void refuse_if_newer(const Path& database, std::size_t format, std::size_t newest_known);

// One SQLite connection, for one thread at a time. Every failure throws Error of kind `unavailable`.
class Database {
 public:
  // The file's only writing connection: WAL, and durable at each commit. Makes the file or brings it to the newest
  // format, each step whole or not at all. A newer format or a stranger's file is refused untouched.
  static Database open(const Path& path, const DatabaseFormat& format);
  static Database open_read_only(const Path& path);

  // Runs any number of statements.
  void execute(const std::string& script);

  // Statements are prepared once; two queries of the same text may not be open together.
  template <class... Values>
  Query query(std::string_view sql, const Values&... values) {
    Query result(prepare(sql));
    [[maybe_unused]] int index = 0;
    (result.bind(++index, values), ...);
    return result;
  }

  // Runs a statement that returns no rows, and gives the number that it changed.
  template <class... Values>
  std::int64_t run(std::string_view sql, const Values&... values) {
    query(sql, values...).next();
    return changes();
  }

  // The first column of the first row, or 0.
  template <class... Values>
  std::int64_t scalar(std::string_view sql, const Values&... values) {
    Query rows = query(sql, values...);
    return rows.next() ? rows.integer(0) : 0;
  }

  std::int64_t last_row_id() const;

  // Commits what `work` writes, or rolls it back if anything throws.
  void transact(const std::function<void()>& work);

 private:
  struct Close {
    void operator()(sqlite3* connection) const;
    void operator()(sqlite3_stmt* statement) const;
  };

  Database(const Path& path, int flags);
  sqlite3_stmt* prepare(std::string_view sql);
  std::int64_t changes() const;

  std::unique_ptr<sqlite3, Close> connection_;
  std::map<std::string, std::unique_ptr<sqlite3_stmt, Close>, std::less<>> statements_;
};

}  // namespace steward
