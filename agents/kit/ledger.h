#pragma once

#include <optional>
#include <vector>

#include "base/sqlite.h"
#include "protocol/message.h"

namespace steward {

// What an agent has said, how far it has read, and what has yet to reach its sink. All three commit together. For one
// thread; a second ledger on the same file waits until the first is closed.
class Ledger {
 public:
  struct Entry {
    std::string key;
    std::optional<std::string> scope;  // None for what is never deleted.
    std::int64_t digest = 0;
    std::string outline;  // The command without its values: enough to unset or delete what it said.
    Time said;            // Its own time.
    Time sent;
  };

  struct Changes {
    std::vector<Entry> entries;
    std::vector<std::string> forgotten;
    std::map<std::string, std::string> bookmarks;
    std::vector<std::string> lines;
  };

  // `source` tells apart the targets that share the file. They share one spool, so that none is ever orphaned.
  Ledger(const Path& file, std::string source);

  std::optional<Entry> find(const std::string& key);
  std::vector<std::string> scopes_elsewhere(const std::string& key);  // Under other sources.
  // The key and the scope of all that may be deleted.
  void for_each_listed(const std::function<void(std::string_view key, std::string_view scope)>& visit);
  std::optional<std::string> bookmark(const std::string& key);
  std::vector<std::string> bookmark_keys(const std::string& prefix);

  void commit(const Changes& changes);
  void forget_updates_before(Time time);
  // So that everything is read and sent again. What was listed can still be deleted, and lasting bookmarks stay.
  void start_afresh();

  // The oldest lines of the spool, and the mark with which to release them once they are delivered.
  std::pair<std::vector<Message>, std::int64_t> spooled(const std::string& place);
  void release(std::int64_t mark);
  std::int64_t spooled_count();
  std::int64_t used_bytes();

 private:
  FileDescriptor lock_;
  Database database_;
  std::string source_;
};

}  // namespace steward
