#pragma once

#include <atomic>

#include "actions/finding_log.h"
#include "audit/hop_store.h"
#include "daemon/config.h"
#include "daemon/metrics.h"
#include "daemon/state_lock.h"

namespace steward {

class AuditLog;
class CatalogHost;
class EngineHost;
class Standby;
class TaskHost;
class Tokens;
struct Outlet;

// An open state folder with its configuration: what the daemon, or a command without one, works on. Any thread may
// call any method.
class Instance {
 public:
  Instance(StateLock lock, Config config);
  ~Instance();

  std::shared_ptr<const Config> config() const;
  void set_config(Config config);

  LineageStore& store() { return store_; }
  audit::HopStore& hops() { return hops_; }
  Journal& journal() { return journal_; }
  FindingLog& finding_log() { return finding_log_; }
  Metrics& metrics() { return metrics_; }
  CatalogHost& catalog() { return *catalog_; }
  Tokens& tokens() { return *tokens_; }
  AuditLog& audit_log() { return *audit_log_; }
  EngineHost& engine() { return *engine_; }
  TaskHost& tasks() { return *tasks_; }
  Standby* standby() { return standby_.get(); }  // Null unless one is configured.
  void refuse_without_its_standby() const;       // Throws Error if the configuration leaves out one that the state has.

  // LineageStore::apply, counted, with the hops going to their own store.
  Receipt deliver_here(const Delivery& delivery);
  // The same, and to the standby.
  Receipt deliver(const Delivery& delivery);
  std::uint64_t deliveries() const { return deliveries_; }
  // Why the last delivery could not be stored, if it was recent; else empty.
  std::string storage_problem() const;

  // Nothing, where no consumer runs.
  void set_kafka_status(std::optional<KafkaStatus> status);
  std::optional<KafkaStatus> kafka_status() const;

  // Each says why, or is empty: commands are known to be lost; reads may be lost, forgotten or still on their way.
  std::string known_loss() const;
  std::string doubt() const;

  // Where the port is, as HOST:PORT; empty without a daemon.
  void set_address(std::string address);
  std::string address() const;

  void begin_stopping() { stopping_ = true; }
  bool is_stopping() const { return stopping_; }

 private:
  StateLock lock_;
  LineageStore store_;
  audit::HopStore hops_;
  Journal journal_;
  FindingLog finding_log_;
  Metrics metrics_;
  std::atomic<bool> stopping_ = false;
  std::atomic<std::uint64_t> deliveries_ = 0;

  mutable std::mutex mutex_;
  std::shared_ptr<const Config> config_;
  std::optional<KafkaStatus> kafka_status_;
  Time last_caught_up_ = kNever;
  std::string address_;
  std::string storage_problem_;
  Time storage_failed_ = kNever;

  std::unique_ptr<Tokens> tokens_;
  std::unique_ptr<AuditLog> audit_log_;
  std::unique_ptr<CatalogHost> catalog_;
  std::unique_ptr<Standby> standby_;

  // Last, since they deliver as they close.
  std::unique_ptr<EngineHost> engine_;
  std::unique_ptr<TaskHost> tasks_;
};

// Logs a delivery's first few refusals, for senders who get no answer.
void log_refusals(const Receipt& receipt);

// For an agent in the process that holds the state.
Outlet outlet_into(Instance& instance);

// An agent's commands as a transport would deliver them.
std::vector<Message> as_messages(const std::vector<Command>& commands, const std::string& source);

}  // namespace steward
