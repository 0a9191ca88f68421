#include "daemon/serve.h"

#include <fmt/format.h>
#include <systemd/sd-daemon.h>

#include <condition_variable>

#include <thread>

#include "base/error.h"
#include "daemon/agent_timers.h"
#include "daemon/api.h"
#include "daemon/catalog/host.h"
#include "daemon/clock_watch.h"
#include "daemon/engine_host.h"
#include "daemon/http/tls.h"
#include "daemon/kafka_intake.h"
#include "daemon/security/tokens.h"
#include "daemon/signals.h"
#include "daemon/standby/standby.h"
#include "daemon/task_files.h"
#include "daemon/task_host.h"
#include "daemon/version.h"

namespace steward {
namespace {

// Evaluates the policies at once, then at intervals and when woken, until it is destroyed.
class PolicyTimer {
 public:
  PolicyTimer(Instance& instance, Governor& governor)
      : instance_(instance), governor_(governor), thread_([this](const std::stop_token& stop) { run(stop); }) {}

  void wake() {
    const std::lock_guard lock(mutex_);
    woken_ = true;
    changed_.notify_all();
  }

 private:
  void run(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      const Duration took = evaluate();
      // On a huge graph, evaluating must leave the processor mostly to intake.
      const Duration rest = std::max(instance_.config()->evaluate_every, std::min(4 * took, kLongestForcedRest));
      std::unique_lock lock(mutex_);
      changed_.wait_for(lock, stop, rest, [this] { return woken_; });
      woken_ = false;
    }
  }

  Duration evaluate() {
    const auto began = std::chrono::steady_clock::now();
    try {
      governor_.apply(std::nullopt, true);
    } catch (const std::exception& error) {
      log(LogLevel::error, "evaluating the policies failed", {{"cause", error.what()}});
    }
    return std::chrono::ceil<Duration>(std::chrono::steady_clock::now() - began);
  }

  static constexpr Duration kLongestForcedRest = std::chrono::minutes{2};

  Instance& instance_;
  Governor& governor_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  bool woken_ = false;
  std::jthread thread_;
};

StateLock lock_for_daemon(const Path& state) {
  if (std::optional<StateLock> lock = lock_unless_served(state)) return std::move(*lock);
  throw Error(fmt::format("another daemon already serves the state {}", state.string()));
}

std::shared_ptr<const TlsIdentity> identity_of(const Config& config) {
  return config.tls ? std::make_shared<TlsIdentity>(config.tls->certificate, config.tls->key) : nullptr;
}

void refuse_if_open_to_all(const Config& config, Tokens& tokens) {
  if (config.listen.is_loopback() || !tokens.valid_at(system_now()).empty()) return;
  throw Error(fmt::format("to listen on {}, beyond loopback, first make a token with 'steward tokens create'",
                          config.listen.host),
              Error::Kind::usage);
}

bool are_equal(const engine::Settings& left, const engine::Settings& right) {
  return left.threads == right.threads && left.cache_memory == right.cache_memory &&
         left.query_memory == right.query_memory;
}

// Members stop in the reverse of their order here: first what acts and takes input, last the state.
class Daemon {
 public:
  explicit Daemon(const Config& config)
      : instance_(lock_for_daemon(config.state), config),
        api_(instance_),
        server_([this](const HttpRequest& request) { return api_.handle(request); }) {
    tasks::TaskSet tasks = read_tasks(config);
    refuse_if_open_to_all(config, instance_.tokens());
    instance_.refuse_without_its_standby();
    server_.use_tls(identity_of(config));
    instance_.engine().open_if_present();
    if (Standby* standby = instance_.standby()) standby->start();
    server_.listen_unix(socket_in(config.state));
    const std::uint16_t port = server_.listen(config.listen.host, config.listen.port);
    instance_.set_address(fmt::format("{}:{}", config.listen.host, port));
    instance_.catalog().follow();
    if (config.kafka) consumer_ = consume_kafka(instance_, *config.kafka);
    follow_kafka();
    timer_.emplace(instance_, api_.governor());
    start_agents(config);
    instance_.tasks().serve(std::move(tasks));
    log(LogLevel::info, "serving", {{"listen", instance_.address()}, {"state", config.state}, {"version", version()}});
    if (!config.listen.is_loopback() && !config.tls) {
      log(LogLevel::warning, "listening beyond loopback without 'tls': tokens cross the network in the clear");
    }
  }

  // Tasks end first, since their commands may still need the socket and the engine.
  ~Daemon() {
    instance_.tasks().drain();
    instance_.begin_stopping();
    timer_.reset();
    if (Standby* standby = instance_.standby()) standby->stop();
  }

  Daemon(const Daemon&) = delete;
  Daemon& operator=(const Daemon&) = delete;

  // One that has just taken over does not wait for the next evaluation.
  void follow_standby() {
    const bool acts = instance_.standby() != nullptr && instance_.standby()->status().acts;
    if (!std::exchange(acted_, acts) && acts) timer_->wake();
  }

  void follow_clock() {
    try {
      watch_clock(instance_.config()->state);
    } catch (const std::exception& error) {
      log(LogLevel::debug, "the kill switch cannot be set; each action tries again", {{"cause", error.what()}});
    }
  }

  void follow_kafka() { instance_.set_kafka_status(consumer_ ? std::optional(consumer_->status()) : std::nullopt); }

  void reload(const std::function<Config()>& load) {
    try {
      adopt(load());
      instance_.metrics().count_reload(true);
      log(LogLevel::info, "configuration reloaded");
    } catch (const std::exception& error) {
      instance_.metrics().count_reload(false);
      log(LogLevel::error, "reload failed; the old configuration stays", {{"cause", error.what()}});
    }
  }

 private:
  void adopt(Config config) {
    const auto old = instance_.config();
    if (config.replication != old->replication) throw Error("a change of 'engine.replication' takes a restart");
    if (config.standby != old->standby || (config.standby && config.kafka != old->kafka)) {
      throw Error("a change of 'standby', or of its 'kafka', takes a restart");
    }
    if (config.state != old->state || config.listen != old->listen || config.horizon != old->horizon) {
      throw Error("a change of 'state', 'listen' or 'horizon' takes a restart");
    }
    if (!are_equal(config.engine, old->engine)) throw Error("a change of 'engine' takes a restart");
    tasks::TaskSet tasks = read_tasks(config);
    std::shared_ptr<const TlsIdentity> identity = identity_of(config);
    if (config.kafka != old->kafka) switch_consumer(config.kafka, old->kafka);
    server_.use_tls(std::move(identity));
    configure_log(config.log_level, config.log_format);
    if (config.agents != old->agents) start_agents(config);
    instance_.set_config(std::move(config));
    instance_.tasks().serve(std::move(tasks));
    timer_->wake();
  }

  void start_agents(const Config& config) {
    agents_.reset();
    agents_.emplace(config.agents, config.state, [&] { return outlet_into(instance_); });
  }

  void switch_consumer(const std::optional<KafkaSettings>& wanted, const std::optional<KafkaSettings>& working) {
    consumer_.reset();  // Two at once would fight over the partitions.
    try {
      if (wanted) consumer_ = consume_kafka(instance_, *wanted);
    } catch (const Error&) {
      if (working) consumer_ = consume_kafka(instance_, *working);
      throw;
    }
    follow_kafka();
  }

  Instance instance_;
  Api api_;
  HttpServer server_;
  std::unique_ptr<KafkaConsumer> consumer_;
  std::optional<PolicyTimer> timer_;
  std::optional<AgentTimers> agents_;
  bool acted_ = false;
};

}  // namespace

void serve(const std::function<Config()>& load) {
  const Signals signals;
  {
    const Config config = load();
    configure_log(config.log_level, config.log_format);
    Daemon daemon(config);
    sd_notify(0, "READY=1");
    for (int signal = 0; signal != SIGTERM && signal != SIGINT; signal = signals.wait()) {
      daemon.follow_kafka();
      daemon.follow_standby();
      daemon.follow_clock();
      feed_watchdog();
      if (signal != SIGHUP) continue;
      sd_notify(0, "RELOADING=1");
      daemon.reload(load);
      sd_notify(0, "READY=1");
    }
    sd_notify(0, "STOPPING=1");
    log(LogLevel::info, "stopping");
  }
  log(LogLevel::info, "stopped");
}

}  // namespace steward
