#include "daemon/instance.h"

#include <fmt/format.h>

#include "base/error.h"
#include "daemon/agent_timers.h"
#include "daemon/catalog/host.h"
#include "daemon/chain/streams.h"
#include "daemon/clock_watch.h"
#include "daemon/engine_host.h"
#include "daemon/security/audit_log.h"
#include "daemon/security/tokens.h"
#include "daemon/standby/standby.h"
#include "daemon/task_host.h"
#include "daemon/upkeep/formats.h"
#include "protocol/types.h"

namespace steward {
namespace {

// A busy consumer is seldom at the very end of its topics, so only a longer spell behind is cause for doubt.
constexpr Duration kToleratedLag = std::chrono::minutes{5};
// With no traffic nothing would show that storage works again, so a failure is not held against it for ever.
constexpr Duration kStorageProblemLife = std::chrono::seconds{30};

StateLock with_known_formats(StateLock lock) {
  refuse_newer_formats(lock.folder());
  return lock;
}

}  // namespace

Instance::Instance(StateLock lock, Config config)
    : lock_(with_known_formats(std::move(lock))),
      store_(lock_.folder() / "lineage.db", {.horizon = config.horizon, .clock = trusted_now}),
      hops_(lock_.folder() / "hops.db"),
      journal_(lock_.folder() / "actions.db"),
      finding_log_(lock_.folder() / "findings.db"),
      config_(std::make_shared<const Config>(std::move(config))),
      tokens_(std::make_unique<Tokens>(lock_.folder() / "tokens.db")),
      audit_log_(std::make_unique<AuditLog>(lock_.folder() / "audit.db")),
      catalog_(std::make_unique<CatalogHost>(*this, lock_.folder())),
      engine_(std::make_unique<EngineHost>(*this, lock_.folder())),
      tasks_(std::make_unique<TaskHost>(*this, lock_.folder())) {
  activate_types(config_->types);
  if (config_->standby && config_->kafka)
    standby_ = std::make_unique<Standby>(*this, *config_->standby, *config_->kafka);
  if (standby_ || !std::filesystem::exists(lock_.folder() / kStandbyFile)) return;
  journal_.record_through([this](const Step& step) {
    refuse_without_its_standby();
    return journal_.record_here(step);
  });
}

Instance::~Instance() = default;

std::shared_ptr<const Config> Instance::config() const {
  const std::lock_guard lock(mutex_);
  return config_;
}

void Instance::set_config(Config config) {
  const std::lock_guard lock(mutex_);
  config_ = std::make_shared<const Config>(std::move(config));
  activate_types(config_->types);
}

void Instance::refuse_without_its_standby() const {
  const Path file = lock_.folder() / kStandbyFile;
  if (standby_ || !std::filesystem::exists(file)) return;
  throw Error(
      "this state has a standby, which must be told; give its --config, or to do without one delete " + file.string(),
      Error::Kind::usage);
}

Receipt Instance::deliver(const Delivery& delivery) {
  refuse_without_its_standby();
  Receipt receipt = deliver_here(delivery);
  if (standby_) standby_->pass_on(delivery, receipt);
  return receipt;
}

Receipt Instance::deliver_here(const Delivery& delivery) {
  ++deliveries_;
  const Time arrived = system_now();
  try {
    Receipt receipt = apply_with_hops(*this, delivery);
    metrics_.count_delivery(receipt, system_now() - arrived);
    const std::lock_guard lock(mutex_);
    storage_failed_ = kNever;
    return receipt;
  } catch (const Error& error) {
    metrics_.count_failed_commit();
    const std::lock_guard lock(mutex_);
    storage_problem_ = error.what();
    storage_failed_ = system_now();
    throw;
  }
}

std::string Instance::storage_problem() const {
  const std::lock_guard lock(mutex_);
  return system_now() - storage_failed_ < kStorageProblemLife ? storage_problem_ : "";
}

void Instance::set_kafka_status(std::optional<KafkaStatus> status) {
  if (status) metrics_.show_kafka(*status);
  const std::lock_guard lock(mutex_);
  if (status && status->caught_up) last_caught_up_ = system_now();
  kafka_status_ = std::move(status);
}

std::optional<KafkaStatus> Instance::kafka_status() const {
  const std::lock_guard lock(mutex_);
  return kafka_status_;
}

void Instance::set_address(std::string address) {
  const std::lock_guard lock(mutex_);
  address_ = std::move(address);
}

std::string Instance::address() const {
  const std::lock_guard lock(mutex_);
  return address_;
}

std::string Instance::known_loss() const {
  std::vector<RecordedGap> gaps;
  store_.read_intake([&](IntakeLog& intake) { gaps = intake.gaps(); });
  const auto open = std::ranges::find(gaps, false, &RecordedGap::acknowledged);
  if (open == gaps.end()) return {};
  return fmt::format("commands were lost from the topic {}; see 'steward gaps'", open->gap.topic);
}

std::string Instance::doubt() const {
  if (std::string loss = known_loss(); !loss.empty()) return loss;
  if (config()->models.cold_after > store_.horizon()) {
    return fmt::format("reads are kept for the 'horizon' of {}, less than 'cold_after'",
                       format_duration(store_.horizon()));
  }
  const std::lock_guard lock(mutex_);
  if (!kafka_status_ || system_now() - last_caught_up_ < kToleratedLag) return {};
  return kafka_status_->connected ? "the Kafka consumer has not caught up" : "Kafka cannot be reached";
}

void log_refusals(const Receipt& receipt) {
  constexpr std::size_t kMostLogged = 10;
  const std::size_t logged = std::min(receipt.refusals.size(), kMostLogged);
  for (const Refusal& refusal : std::span(receipt.refusals).first(logged)) {
    log(LogLevel::warning, "message refused", {{"place", refusal.place}, {"cause", refusal.cause}});
  }
  if (receipt.refusals.size() > logged) {
    log(LogLevel::warning, "more messages refused", {{"count", std::to_string(receipt.refusals.size() - logged)}});
  }
}

Outlet outlet_into(Instance& instance) {
  const auto deliver = [&instance](std::vector<Message> messages) {
    std::vector<std::string> refusals;
    for (const Refusal& each : instance.deliver({std::move(messages)}).refusals)
      refusals.push_back(each.place + ": " + each.cause);
    return refusals;
  };
  return {std::string(kStateOutlet), deliver};
}

std::vector<Message> as_messages(const std::vector<Command>& commands, const std::string& source) {
  std::vector<Message> messages;
  messages.reserve(commands.size());
  for (const Command& command : commands) {
    messages.push_back({fmt::format("{} ({})", source, command.id.name), to_json_line(command)});
  }
  return messages;
}

}  // namespace steward
