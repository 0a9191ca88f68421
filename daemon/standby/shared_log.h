#pragma once

#include <condition_variable>
#include <thread>

#include "daemon/config.h"
#include "daemon/standby/succession.h"
#include "protocol/kafka/partition_log.h"

namespace steward {

class Instance;

// The daemons' own topic, followed into the journal by a thread of its own. Any thread may call any method.
class SharedLog {
 public:
  SharedLog(Instance& instance, const StandbySettings& settings, KafkaSettings kafka, std::string identity);
  ~SharedLog();

  struct View {
    Succession succession;
    bool is_mine = false;  // This process made the claim that stands.
    Duration silence{};    // Since the one that acts was last heard.
  };
  View view() const;

  // Appends it in this daemon's name, and waits until it has been read back. Throws Error of kind
  // `unavailable` if that fails; it may then take effect all the same.
  Verdict say(Utterance utterance);
  // Whether all that the topic holds has been read. Throws Error if no broker answers, and an outage is no silence.
  bool is_read_to_its_end();
  void note_halt_file(bool is_there);

 private:
  void follow(const std::stop_token& stop);
  std::int64_t find_place();
  void take(const std::string& record);
  void record_gap(std::int64_t expected, std::int64_t resumed, const std::string& cause);

  Instance& instance_;
  const std::string identity_;
  const Duration timeout_;
  const KafkaSettings settings_;
  const std::string process_;  // Random.
  PartitionLog log_;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  SuccessionFile file_;
  Succession succession_;
  std::int64_t own_term_ = -1;
  SteadyClock::time_point heard_ = SteadyClock::now();
  std::uint64_t said_ = 0;
  std::map<std::string, std::optional<Verdict>> awaited_;  // By nonce.
  std::jthread follower_;
};

}  // namespace steward
