#include "daemon/config.h"

#include <fmt/format.h>
#include <glob.h>

#include <charconv>
#include <cstdlib>

#include "agents/registry.h"
#include "base/error.h"
#include "base/http_client.h"
#include "base/text.h"
#include "protocol/types.h"

namespace steward {
namespace {

Path default_state() {
  if (const char* base = ::secure_getenv("XDG_STATE_HOME"); base != nullptr && *base != '\0') {
    return Path(base) / "steward";
  }
  const char* home = ::secure_getenv("HOME");
  return home != nullptr ? Path(home) / ".local/state/steward" : Path("steward-state");
}

Path path_in(const Path& folder, const Yaml& value) {
  const std::string text = value.text();
  if (text.empty()) value.fail("a path may not be empty");
  if (text.starts_with('~')) value.fail(fmt::format("'{}' starts with ~, which only a shell expands", text));
  return (folder / text).lexically_normal();
}

// Gives an Error the value's place.
void at_place(const Yaml& value, const std::function<void(const std::string&)>& use) {
  const std::string text = value.text();
  try {
    use(text);
  } catch (const Error& error) {
    value.fail(error.what());
  }
}

void read_properties(const Yaml& properties, KafkaSettings& settings) {
  for (const auto& [key, value] : properties.entries()) {
    settings.properties[key] = value.text();
    if (const auto problem = kafka_property_problem(key, value.text())) value.fail(*problem);
  }
}

std::string read_brokers(const Yaml& value) {
  return fmt::format("{}", fmt::join(value.texts(), ","));
}

void check_kafka(const Yaml& section, std::string_view name, const KafkaSettings& settings) {
  if (settings.brokers.empty()) section.fail(fmt::format("'{}' needs 'brokers', such as \"localhost:9092\"", name));
  try {
    check_kafka_settings(settings);
  } catch (const Error& error) {
    section.fail(error.what());
  }
}

KafkaSettings read_kafka(const Yaml& section) {
  KafkaSettings settings;
  std::vector<std::string> topic;
  std::vector<std::string> further_topics;
  section.read({
      {"brokers", [&](const Yaml& value) { settings.brokers = read_brokers(value); }},
      {"topic", [&](const Yaml& value) { topic = {value.text()}; }},
      {"topics", [&](const Yaml& value) { further_topics = value.texts(); }},
      {"group", [&](const Yaml& value) { settings.group = value.text(); }},
      {"properties", [&](const Yaml& value) { read_properties(value, settings); }},
  });
  for (const std::string& name : further_topics) {
    if (std::ranges::find(topic, name) == topic.end()) topic.push_back(name);
  }
  if (!topic.empty()) settings.topics = topic;
  check_kafka(section, "kafka", settings);
  return settings;
}

AgentSettings read_agent(const Path& folder, const Yaml& entry) {
  AgentSettings agent;
  std::optional<Yaml> target;
  Yaml options = entry.absent();
  entry.read({
      {"name", [&](const Yaml& value) { agent.name = value.text(); }},
      {"kind",
       [&](const Yaml& value) {
         at_place(value, [&](const std::string& kind) { agent.kind = &agent_kind_named(kind); });
       }},
      {"target", [&](const Yaml& value) { target = value; }},
      {"every", [&](const Yaml& value) { agent.every = value.duration(kShortestInterval); }},
      {"with", [&](const Yaml& value) { options = value; }},
  });
  if (agent.kind == nullptr || !target) entry.fail("an agent needs a 'kind' and a 'target'");
  if (agent.name.empty()) agent.name = agent.kind->name;
  at_place(*target, [&](const std::string& text) { set_agent_target(agent, text, folder); });
  for (const auto& option : options.entries()) {
    at_place(option.second, [&](const std::string& text) { set_agent_option(agent, option.first, text, folder); });
  }
  return agent;
}

void read_agents(const Path& folder, const Yaml& list, std::vector<AgentSettings>& agents) {
  for (const Yaml& entry : list.items()) {
    AgentSettings agent = read_agent(folder, entry);
    if (std::ranges::count(agents, agent.name, &AgentSettings::name) > 0) {
      entry.fail(fmt::format("two agents are named '{}'; give each a 'name' of its own", printable(agent.name, 80)));
    }
    agents.push_back(std::move(agent));
  }
}

std::string read_publish(const Yaml& value) {
  const std::optional<std::string> problem = value.text() == "kafka" ? std::nullopt : url_problem(value.text());
  if (problem) value.fail(fmt::format("'publish' is kafka or a daemon's URL: {}", *problem));
  return value.text();
}

TlsFiles read_tls(const Path& folder, const Yaml& section) {
  TlsFiles files;
  section.read({
      {"certificate", [&](const Yaml& value) { files.certificate = path_in(folder, value); }},
      {"key", [&](const Yaml& value) { files.key = path_in(folder, value); }},
  });
  if (files.certificate.empty() || files.key.empty()) section.fail("'tls' needs the files 'certificate' and 'key'");
  return files;
}

void read_log(const Yaml& section, Config& config) {
  const std::vector<std::string_view> levels{"debug", "info", "warning", "error"};
  const std::vector<std::string_view> formats{"text", "json"};
  section.read({
      {"level", [&](const Yaml& value) { config.log_level = static_cast<LogLevel>(value.choice("level", levels)); }},
      {"format",
       [&](const Yaml& value) { config.log_format = static_cast<LogFormat>(value.choice("format", formats)); }},
  });
}

ReplicationSettings read_replication(const Yaml& section) {
  ReplicationSettings settings{.kafka = {.topics = {"steward.versions"}}};
  const auto read_replicas = [&](const Yaml& list) {
    for (const Yaml& name : list.items()) {
      if (std::ranges::count(settings.replicas, name.text()) > 0) name.fail("a replica is named twice");
      settings.replicas.push_back(name.text());
    }
  };
  section.read({
      {"name", [&](const Yaml& value) { settings.name = value.text(); }},
      {"replicas", read_replicas},
      {"brokers", [&](const Yaml& value) { settings.kafka.brokers = read_brokers(value); }},
      {"topic", [&](const Yaml& value) { settings.kafka.topics = {value.text()}; }},
      {"properties", [&](const Yaml& value) { read_properties(value, settings.kafka); }},
      {"timeout", [&](const Yaml& value) { settings.timeout = value.duration(kShortestInterval); }},
  });
  if (std::ranges::count(settings.replicas, settings.name) == 0) {
    section.fail("'replication' needs the names of all 'replicas', and among them this one's 'name'");
  }
  check_kafka(section, "replication", settings.kafka);
  return settings;
}

void read_root(const Path& folder, const Yaml& value, Safety& safety) {
  if (value.text().find("://") == std::string::npos) {
    safety.roots.push_back(path_in(folder, value));
  } else {
    safety.remote_roots.push_back(value.text());
  }
}

std::string read_tier(const Path& folder, const Yaml& value) {
  std::string text = value.text();
  if (text.starts_with("s3://") || text.starts_with("s3a://")) return text;
  if (text.find("://") != std::string::npos) value.fail("a tier is a path or an s3:// URI");
  return path_in(folder, value);
}

void read_engine(const Yaml& section, Config& config) {
  engine::Settings& settings = config.engine;
  constexpr std::int64_t kMostThreads = 1024;
  const auto read_threads = [&](const Yaml& value) {
    if (value.integer(0) > kMostThreads) value.fail(fmt::format("'threads' may be at most {}", kMostThreads));
    settings.threads = static_cast<std::size_t>(value.integer(0));
  };
  section.read({
      {"threads", read_threads},
      {"cache_memory", [&](const Yaml& value) { settings.cache_memory = value.bytes(); }},
      {"query_memory", [&](const Yaml& value) { settings.query_memory = value.bytes(); }},
      {"replication", [&](const Yaml& value) { config.replication = read_replication(value); }},
  });
}

// A pattern may match nothing, as an empty policy folder does, but a plain name must exist.
std::vector<Path> files_matching(const Path& folder, const Yaml& value, std::string_view kind) {
  const std::string pattern = value.text();
  if (pattern.find_first_of("*?[") == std::string::npos) {
    const Path file = path_in(folder, value);
    if (!std::filesystem::exists(file)) value.fail(fmt::format("the {} file {} does not exist", kind, file.string()));
    return {file};
  }
  std::string literal_folder;
  for (const char letter : folder.string()) {
    if (std::string_view("*?[\\").find(letter) != std::string_view::npos) literal_folder += '\\';
    literal_folder += letter;
  }
  glob_t found{};
  // Unsafe across threads only for patterns with ~, which are not asked for.
  ::glob((Path(literal_folder) / pattern).c_str(), 0, nullptr, &found);  // NOLINT(concurrency-mt-unsafe)
  std::vector<Path> files(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  ::globfree(&found);
  if (files.empty()) {
    log(LogLevel::warning, fmt::format("no {} file matches", kind), {{"place", value.place()}, {"pattern", pattern}});
  }
  return files;
}

std::vector<Path> files_matching_any(const Path& folder, const Yaml& patterns, std::string_view kind) {
  std::vector<Path> files;
  for (const Yaml& pattern : patterns.items()) {
    for (const Path& file : files_matching(folder, pattern, kind)) {
      if (std::ranges::find(files, file) == files.end()) files.push_back(file);
    }
  }
  return files;
}

void read_policy_files(const Path& folder, const Yaml& patterns, std::vector<Policy>& policies) {
  for (const Path& file : files_matching_any(folder, patterns, "policy")) {
    Yaml::load(file).read({{"policies", [&](const Yaml& list) { read_policies(list, policies); }}});
  }
}

std::shared_ptr<const Types> read_types(const Path& folder, const Yaml& patterns) {
  auto types = std::make_shared<Types>();
  for (const Path& file : files_matching_any(folder, patterns, "type")) types->add_package(Yaml::load(file));
  return types;
}

// A topic beside those of commands.
std::string read_own_topic(const Yaml& value, const std::string& topic, KafkaSettings kafka, std::string_view user) {
  if (std::ranges::count(kafka.topics, topic) > 0) value.fail(fmt::format("{} needs a topic of its own", user));
  kafka.topics = {topic};
  check_kafka(value, "kafka", kafka);
  return topic;
}

StandbySettings read_standby(const Yaml& section, const Config& config) {
  StandbySettings settings;
  section.read({
      {"name", [&](const Yaml& value) { settings.name = value.text(); }},
      {"topic", [&](const Yaml& value) { settings.topic = value.text(); }},
      {"timeout", [&](const Yaml& value) { settings.timeout = value.duration(std::chrono::seconds{2}); }},
  });
  if (settings.name.empty()) section.fail("'standby' needs a 'name' for this daemon, which no other has");
  if (config.task_files) section.fail("'standby' does not go with 'task_files', since each daemon would run the tasks");
  if (!config.kafka) section.fail("'standby' needs the section 'kafka'");
  read_own_topic(section, settings.topic, *config.kafka, "the standby");
  if (settings.topic == config.catalog.feed_topic) section.fail("the standby needs a topic of its own");
  return settings;
}

void read_catalog(const Yaml& section, Config& config) {
  const auto read_tags = [&](const Yaml& list) {
    for (const std::string& glob : list.texts()) config.catalog.personal_tags.push_back(to_lower(glob));
  };
  const auto read_topic = [&](const Yaml& value) {
    if (!config.kafka) value.fail("'feed_topic' needs the section 'kafka'");
    config.catalog.feed_topic = read_own_topic(value, value.text(), *config.kafka, "the feed");
  };
  section.read({{"personal_tags", read_tags}, {"feed_topic", read_topic}});
}

}  // namespace

bool ListenAddress::is_loopback() const {
  const bool is_numeric = host.find_first_not_of("0123456789.") == std::string::npos;
  return (is_numeric && host.starts_with("127.")) || host == "localhost" || host == "::1" || host == "[::1]";
}

ListenAddress parse_listen_address(std::string_view text) {
  ListenAddress address;
  const std::size_t colon = text.rfind(':');
  const std::string_view port = colon == std::string_view::npos ? "" : text.substr(colon + 1);
  const auto [end, problem] = std::from_chars(port.begin(), port.end(), address.port);
  if (problem != std::errc{} || end != port.end()) {
    throw Error(fmt::format("'{}' is not HOST:PORT, such as 127.0.0.1:7420", printable(text, 80)), Error::Kind::usage);
  }
  if (colon > 0) address.host = text.substr(0, colon);
  return address;
}

Config load_config(const Path& file) {
  Config config{.state = default_state()};
  if (file.empty()) return config;
  config.file = std::filesystem::absolute(file).lexically_normal();
  const Path folder = config.file.parent_path();
  const auto read_roots = [&](const Yaml& list) {
    for (const Yaml& root : list.items()) read_root(folder, root, config.safety);
  };
  const auto read_tiers = [&](const Yaml& tiers) {
    for (const auto& [name, place] : tiers.entries()) config.safety.tiers[name] = read_tier(folder, place);
  };
  std::optional<Yaml> catalog;
  std::optional<Yaml> standby;
  Yaml::load(file).read({
      {"state", [&](const Yaml& value) { config.state = path_in(folder, value); }},
      {"listen",
       [&](const Yaml& value) {
         at_place(value, [&](const std::string& text) { config.listen = parse_listen_address(text); });
       }},
      {"tls", [&](const Yaml& value) { config.tls = read_tls(folder, value); }},
      {"require_tokens", [&](const Yaml& value) { config.require_tokens = value.flag(); }},
      {"kafka", [&](const Yaml& value) { config.kafka = read_kafka(value); }},
      {"standby", [&](const Yaml& value) { standby = value; }},
      {"agents", [&](const Yaml& list) { read_agents(folder, list, config.agents); }},
      {"publish", [&](const Yaml& value) { config.publish = read_publish(value); }},
      {"roots", read_roots},
      {"tiers", read_tiers},
      {"safety", [&](const Yaml& value) { read_safety(value, config.safety); }},
      {"targets", [&](const Yaml& value) { config.targets = read_targets(value, folder); }},
      {"engine", [&](const Yaml& value) { read_engine(value, config); }},
      {"task_files", [&](const Yaml& value) { config.task_files = value; }},
      {"task_drain", [&](const Yaml& value) { config.task_drain = value.duration(); }},
      {"type_packages", [&](const Yaml& value) { config.types = read_types(folder, value); }},
      {"catalog", [&](const Yaml& value) { catalog = value; }},
      {"models", [&](const Yaml& value) { read_model_settings(value, config.models); }},
      {"timezone", [&](const Yaml& value) { config.models.zone = read_zone(value); }},
      {"policies", [&](const Yaml& value) { read_policies(value, config.policies); }},
      {"policy_files", [&](const Yaml& value) { read_policy_files(folder, value, config.policies); }},
      {"horizon", [&](const Yaml& value) { config.horizon = std::chrono::ceil<Days>(value.duration(Days{1})); }},
      {"evaluate_every", [&](const Yaml& value) { config.evaluate_every = value.duration(kShortestInterval); }},
      {"undo_retention", [&](const Yaml& value) { config.safety.undo_retention = value.duration(); }},
      {"log", [&](const Yaml& value) { read_log(value, config); }},
  });
  if (catalog) read_catalog(*catalog, config);
  if (standby) config.standby = read_standby(*standby, config);
  config.models.has_spark = config.targets.spark.has_value();
  return config;
}

std::vector<Path> task_files_of(const Config& config) {
  if (!config.task_files) return {};
  return files_matching_any(config.file.parent_path(), *config.task_files, "task");
}

}  // namespace steward
