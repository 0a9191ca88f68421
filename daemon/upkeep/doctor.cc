#include "daemon/upkeep/doctor.h"

#include <fmt/format.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/credentials.h"
#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "daemon/config_check.h"
#include "daemon/http/listening_socket.h"
#include "daemon/http/tls.h"
#include "daemon/state_lock.h"
#include "daemon/upkeep/reachability.h"
#include "protocol/kafka/topic_reader.h"

namespace steward {
namespace {

constexpr std::uint64_t kLeastFreeBytes = std::uint64_t{1} << 30U;
constexpr Days kCertificateNotice{14};

void require_access(const Path& path, int mode) {
  if (::access(path.c_str(), mode) != 0) throw_errno(path.string());
}

// A folder that steward makes when it needs it.
Path nearest_existing(const Path& folder) {
  Path path = std::filesystem::absolute(folder);
  std::error_code unknown;
  while (!std::filesystem::exists(path, unknown) && path.has_relative_path()) path = path.parent_path();
  return path;
}

void check_state(const Path& state) {
  const Path folder = nearest_existing(state);
  require_access(folder, R_OK | W_OK | X_OK);
  if (std::filesystem::exists(state)) {
    for (const auto& entry : std::filesystem::directory_iterator(state)) require_access(entry, R_OK | W_OK);
  }
  struct statfs system{};
  if (::statfs(folder.c_str(), &system) == 0 && system.f_type == NFS_SUPER_MAGIC) throw Error("it lies on NFS");
  const std::uint64_t free_bytes = std::filesystem::space(folder).available;
  if (free_bytes < kLeastFreeBytes) throw Error(fmt::format("only {} are free", format_bytes(free_bytes)));
}

void check_certificate(const TlsFiles& files) {
  const Time expires = TlsIdentity(files.certificate, files.key).expires();
  if (expires < system_now() + kCertificateNotice) throw Error("it is valid only until " + format_day(day_of(expires)));
}

void check_topics(const KafkaSettings& kafka) {
  TopicReader reader(kafka);
  for (const std::string& topic : kafka.topics) {
    if (!reader.topics().contains(topic)) throw Error(fmt::format("the topic {} is absent or hidden", topic));
  }
}

void check_secret(const std::string& name, const std::string& value) {
  if (is_secret_source(value)) read_secret(name, value);
}

void check_agent(const AgentSettings& agent) {
  for (const auto& [name, value] : agent.options) check_secret(name, value);
  const bool is_uri = agent.target.find("://") != std::string::npos;
  if (agent.kind->target == AgentKind::Target::address) {
    connect_to(agent.target);
  } else if (!is_uri) {
    require_access(agent.target, R_OK);
  } else if (agent.options.contains("s3_endpoint")) {
    connect_to(agent.options.at("s3_endpoint"));
  }
}

void check_server(const RestAddress& server) {
  check_secret("password", server.password);
  check_secret("token", server.token);
  connect_to(server.url);
}

class Doctor {
 public:
  explicit Doctor(const Config& config) : config_(config) {}

  std::vector<Checkup> run() {
    check_daemon();
    check_folders();
    check_kafka();
    for (const AgentSettings& agent : config_.agents) {
      attempt("agent " + agent.name, "correct its 'target' and secrets, or let this user reach them",
              [&] { check_agent(agent); });
    }
    check_targets();
    return std::move(checkups_);
  }

 private:
  void attempt(std::string subject, std::string_view remedy, const std::function<void()>& check) {
    Checkup& checkup = checkups_.emplace_back(Checkup{std::move(subject)});
    try {
      check();
    } catch (const std::exception& error) {
      checkup.problem = error.what();
      checkup.remedy = remedy;
    }
  }

  void check_daemon() {
    attempt("configuration", "correct it; 'steward check' validates it", [&] { check_config(config_); });
    attempt("state " + config_.state.string(), "give this user a folder of its own on a local disk with room",
            [&] { check_state(config_.state); });
    if (!config_.publish.empty() && config_.publish != "kafka") {
      attempt("daemon", "start it, or correct 'publish'", [&] { connect_to(config_.publish); });
    }
    if (config_.publish.empty()) {
      attempt(fmt::format("port {}", config_.listen.port), "stop what uses it, or change 'listen'", [&] {
        if (!daemon_answers(config_.state)) http::listen_on_host(config_.listen.host, config_.listen.port);
      });
    }
    if (config_.tls) {
      attempt("certificate", "renew it, and reload the daemon", [&] { check_certificate(*config_.tls); });
    } else if (!config_.listen.is_loopback()) {
      checkups_.push_back({"certificate", "tokens cross the network in the clear", "set 'tls'"});
    }
  }

  void check_folders() {
    constexpr std::string_view kRemedy = "let this user write there, and name it in the unit's ReadWritePaths=";
    for (const Path& root : config_.safety.roots) {
      attempt("root " + root.string(), kRemedy, [&] { require_access(root, R_OK | W_OK | X_OK); });
    }
    for (const auto& tier : config_.safety.tiers) {
      if (tier.second.find("://") != std::string::npos) continue;
      attempt("tier " + tier.first, kRemedy, [&] { require_access(nearest_existing(tier.second), W_OK | X_OK); });
    }
  }

  void check_kafka() {
    constexpr std::string_view kRemedy = "see to 'brokers' and 'properties', and make the topic or grant access to it";
    if (config_.kafka) attempt("kafka", kRemedy, [&] { check_topics(*config_.kafka); });
    if (config_.kafka && config_.standby) {
      KafkaSettings own = *config_.kafka;
      own.topics = {config_.standby->topic};
      attempt("standby", kRemedy, [&] { check_topics(own); });
    }
    if (config_.replication) attempt("replication", kRemedy, [&] { check_topics(config_.replication->kafka); });
  }

  void check_targets() {
    constexpr std::string_view kRemedy = "correct it under 'targets', or start or install it";
    const TargetSettings& targets = config_.targets;
    if (targets.spark && targets.spark->route == SparkSettings::Route::program) {
      attempt("spark", kRemedy, [&] { find_program(targets.spark->program); });
    } else if (targets.spark) {
      attempt("spark", kRemedy, [&] { check_server(targets.spark->server); });
    }
    if (targets.alluxio) attempt("alluxio", kRemedy, [&] { find_program(targets.alluxio->program); });
    for (const auto& airflow : targets.airflows) {
      attempt("airflow " + airflow.first, kRemedy, [&] { check_server(airflow.second.server); });
    }
  }

  const Config& config_;
  std::vector<Checkup> checkups_;
};

}  // namespace

std::vector<Checkup> examine(const Config& config) {
  return Doctor(config).run();
}

}  // namespace steward
