#pragma once

#include <map>

#include "actions/policy.h"
#include "actions/targets/settings.h"
#include "agents/kit/settings.h"
#include "base/log.h"
#include "base/yaml.h"
#include "daemon/replication.h"
#include "engine/engine.h"
#include "protocol/kafka/settings.h"

namespace steward {

class Types;

inline constexpr Duration kShortestInterval = std::chrono::milliseconds{100};

struct ListenAddress {
  std::string host = "127.0.0.1";
  std::uint16_t port = 7420;

  bool is_loopback() const;
  bool operator==(const ListenAddress&) const = default;
};

struct TlsFiles {
  Path certificate;
  Path key;
};

// "HOST:PORT", or ":PORT" for loopback. Throws Error of kind `usage`.
ListenAddress parse_listen_address(std::string_view text);

struct CatalogSettings {
  std::vector<std::string> personal_tags{"pii*", "personal*"};  // Globs, in lower case.
  std::string feed_topic;
};

struct StandbySettings {
  std::string name;
  std::string topic = "steward.standby";
  Duration timeout = std::chrono::seconds{30};

  bool operator==(const StandbySettings&) const = default;
};

// docs/configuration.md explains each setting.
struct Config {
  Path file;  // Empty if these are the defaults.
  Path state;
  ListenAddress listen;
  std::optional<TlsFiles> tls;
  bool require_tokens = false;
  std::optional<KafkaSettings> kafka;
  std::optional<StandbySettings> standby;
  std::vector<AgentSettings> agents;
  std::string publish;  // Where `steward agent` sends: a daemon's URL, or "kafka".
  Safety safety;
  TargetSettings targets;
  std::optional<ReplicationSettings> replication;
  engine::Settings engine;
  std::optional<Yaml> task_files;  // As written. Only what deals with tasks reads those files.
  Duration task_drain = std::chrono::minutes{1};
  std::shared_ptr<const Types> types;  // Null for the built-in ones alone.
  CatalogSettings catalog;
  ModelSettings models;
  std::vector<Policy> policies;
  std::optional<Days> horizon;
  Duration evaluate_every = std::chrono::seconds{30};
  LogLevel log_level = LogLevel::info;
  LogFormat log_format = LogFormat::json;

  bool requires_tokens() const { return require_tokens || !listen.is_loopback(); }
};

// Reads the file and its policy files; an empty path gives the defaults. Relative paths count from the file's folder.
// Throws Error of kind `usage`, with the file and line.
Config load_config(const Path& file);

// The files that `task_files` names now.
std::vector<Path> task_files_of(const Config& config);

}  // namespace steward
