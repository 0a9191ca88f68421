#pragma once

#include <atomic>
#include <memory>
#include <thread>

#include "agents/kit/runner.h"
#include "daemon/config.h"
#include "lineage/store.h"

namespace steward {

class Instance;
class SharedLog;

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
  // Whether the journal has all that was said before the call.
  bool catch_up();
  // Gives the others what was accepted here. Throws Error if Kafka does not take it.
  void pass_on(const Delivery& delivery, const Receipt& receipt);

 private:
  bool record(const Step& step);
  void run(const std::stop_token& stop);
  void tick();
  void share_the_switch();
  bool should_claim();

  Instance& instance_;
  const StandbySettings settings_;
  std::mutex passing_;
  const Outlet commands_;
  std::unique_ptr<SharedLog> log_;
  std::atomic<bool> has_claimed_ = false;
  std::jthread ticker_;
};

}  // namespace steward
