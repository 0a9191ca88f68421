#pragma once

#include <atomic>
#include <memory>
#include <thread>

#include "agents/kit/runner.h"
#include "daemon/config.h"
#include "lineage/store.h"

namespace steward {

class Instance;
class LogEnds;
class SharedLog;

// In the state of a daemon that has, or had, a standby.
inline constexpr std::string_view kStandbyFile = "standby.db";

struct StandbyStatus {
  std::string name;
  std::string actor;  // Who last claimed to act, and has not resigned.
  bool acts = false;
  std::string reason;  // Why it does not.
};

// One of several daemons that follow the same topics, of which one acts; docs/standby.md says how. Any thread may call
// any method but start() and stop().
class Standby {
 public:
  Standby(Instance& instance, StandbySettings settings, const KafkaSettings& kafka);
  ~Standby();

  // For the daemon, before it takes requests.
  void start();
  // Hands over at once, if it acts.
  void stop();

  StandbyStatus status() const;
  // As Step::actor has it, once it has started.
  const std::string& identity() const { return identity_; }
  // Steps are recorded from now on under the claim that stands now, so that a plan does not outlive its turn.
  void begin_work();
  // Why that work may not go on; else empty, and all commands that Kafka held at the call have been applied.
  std::string objection();
  // Brings this state's kill switch and the others' into line. Throws Error if it cannot.
  void share_the_switch();
  // Whether the journal has all that was said before the call.
  bool catch_up();
  // Gives the others what was accepted here. Throws Error if Kafka does not take it.
  void pass_on(const Delivery& delivery, const Receipt& receipt);

 private:
  bool record(const Step& step);
  void run(const std::stop_token& stop);
  void tick();
  bool has_read_all_commands(Duration patience);
  bool should_claim();

  Instance& instance_;
  const StandbySettings settings_;
  const KafkaSettings kafka_;
  std::string identity_;
  std::mutex switching_;
  std::mutex passing_;
  const Outlet commands_;
  std::unique_ptr<SharedLog> log_;
  std::unique_ptr<LogEnds> ends_;
  std::atomic<std::int64_t> term_of_work_ = -1;
  bool has_claimed_ = false;
  std::jthread ticker_;
};

}  // namespace steward
