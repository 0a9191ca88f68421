#include "agents/kit/ledger.h"

#include <fcntl.h>
#include <sys/file.h>

#include <array>
#include <cerrno>

#include "agents/kit/lasting_key.h"
#include "base/error.h"

namespace steward {
namespace {

constexpr std::int32_t kApplicationId = 0x53545741;  // "STWA"

void create_format_1(Database& database) {
  database.execute(R"(
    CREATE TABLE entry (
      source TEXT, key TEXT, listed INTEGER NOT NULL, scope TEXT NOT NULL, digest INTEGER NOT NULL,
      outline TEXT NOT NULL, said INTEGER NOT NULL, sent INTEGER NOT NULL, PRIMARY KEY (key, source)) WITHOUT ROWID;
    CREATE TABLE bookmark (source TEXT, key TEXT, value BLOB NOT NULL, PRIMARY KEY (source, key));
    CREATE TABLE spool (id INTEGER PRIMARY KEY, line TEXT NOT NULL);
  )");
}

FileDescriptor lock_beside(const Path& file) {
  make_folders(file.parent_path());
  FileDescriptor lock = open_file(Path(file).replace_extension(".lock"), O_CREAT | O_RDWR);
  while (::flock(lock.get(), LOCK_EX) != 0) {
    if (errno != EINTR) throw_errno("cannot lock " + file.string());
  }
  return lock;
}

Database open_ledger(const Path& file) {
  // A released step never changes; a new format is one more step at the end.
  const std::array<std::function<void(Database&)>, 1> migrations{create_format_1};
  return Database::open(file, {kApplicationId, migrations});
}

}  // namespace

Ledger::Ledger(const Path& file, std::string source)
    : lock_(lock_beside(file)), database_(open_ledger(file)), source_(std::move(source)) {}

std::optional<Ledger::Entry> Ledger::find(const std::string& key) {
  Query row = database_.query(
      "SELECT listed, scope, digest, outline, said, sent FROM entry WHERE source = ? AND key = ?", source_, key);
  if (!row.next()) return std::nullopt;
  return Entry{key,
               row.integer(0) != 0 ? std::optional(row.text(1)) : std::nullopt,
               row.integer(2),
               row.text(3),
               from_micros(row.integer(4)),
               from_micros(row.integer(5))};
}

std::vector<std::string> Ledger::scopes_elsewhere(const std::string& key) {
  std::vector<std::string> scopes;
  Query row = database_.query("SELECT scope FROM entry WHERE key = ? AND source != ? AND listed", key, source_);
  while (row.next()) scopes.push_back(row.text(0));
  return scopes;
}

void Ledger::for_each_listed(const std::function<void(std::string_view, std::string_view)>& visit) {
  for (Query row = database_.query("SELECT key, scope FROM entry WHERE source = ? AND listed", source_); row.next();) {
    visit(row.bytes(0), row.bytes(1));
  }
}

std::optional<std::string> Ledger::bookmark(const std::string& key) {
  Query row = database_.query("SELECT value FROM bookmark WHERE source = ? AND key = ?", source_, key);
  return row.next() ? std::optional(row.text(0)) : std::nullopt;
}

std::vector<std::string> Ledger::bookmark_keys(const std::string& prefix) {
  std::vector<std::string> keys;
  Query row = database_.query("SELECT key FROM bookmark WHERE source = ? AND key >= ? ORDER BY key", source_, prefix);
  while (row.next() && row.bytes(0).starts_with(prefix)) keys.push_back(row.text(0));
  return keys;
}

void Ledger::commit(const Changes& changes) {
  // What another source said of the same thing no longer stands in the store.
  const auto overrule = [&](const std::string& key) {
    database_.run("UPDATE entry SET digest = 0 WHERE key = ? AND listed", key);
  };
  database_.transact([&] {
    for (const std::string& key : changes.forgotten) overrule(key);
    for (const Entry& entry : changes.entries) {
      overrule(entry.key);
      const std::string scope = entry.scope.value_or("");
      database_.run("INSERT OR REPLACE INTO entry VALUES (?, ?, ?, ?, ?, ?, ?, ?)", source_, entry.key,
                    entry.scope ? 1 : 0, scope, entry.digest, entry.outline, to_micros(entry.said),
                    to_micros(entry.sent));
    }
    for (const std::string& key : changes.forgotten)
      database_.run("DELETE FROM entry WHERE source = ? AND key = ?", source_, key);
    for (const auto& [key, value] : changes.bookmarks) {
      database_.run("DELETE FROM bookmark WHERE source = ? AND key = ?", source_, key);
      if (!value.empty()) database_.run("INSERT INTO bookmark VALUES (?, ?, ?)", source_, key, Blob{value});
    }
    for (const std::string& line : changes.lines) database_.run("INSERT INTO spool (line) VALUES (?)", line);
  });
}

void Ledger::forget_updates_before(Time time) {
  database_.run("DELETE FROM entry WHERE source = ? AND NOT listed AND sent < ?", source_, to_micros(time));
}

void Ledger::start_afresh() {
  database_.transact([&] {
    database_.run("UPDATE entry SET digest = 0 WHERE source = ?", source_);
    database_.run("DELETE FROM bookmark WHERE source = ? AND instr(key, ?) != 1", source_, kLastingPrefix);
  });
}

std::pair<std::vector<Message>, std::int64_t> Ledger::spooled(const std::string& place) {
  constexpr std::size_t kBatchBytes = std::size_t{8} << 20U;
  std::vector<Message> messages;
  std::int64_t mark = 0;
  std::size_t bytes = 0;
  for (Query row = database_.query("SELECT id, line FROM spool ORDER BY id LIMIT 10000");
       bytes < kBatchBytes && row.next();) {
    mark = row.integer(0);
    bytes += messages.emplace_back(Message{place, row.text(1)}).text.size();
  }
  return {std::move(messages), mark};
}

void Ledger::release(std::int64_t mark) {
  database_.run("DELETE FROM spool WHERE id <= ?", mark);
}

std::int64_t Ledger::spooled_count() {
  return database_.scalar("SELECT count(*) FROM spool");
}

std::int64_t Ledger::used_bytes() {
  return (database_.scalar("PRAGMA page_count") - database_.scalar("PRAGMA freelist_count")) *
         database_.scalar("PRAGMA page_size");
}

}  // namespace steward
