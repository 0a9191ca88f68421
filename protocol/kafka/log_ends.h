#pragma once

#include <mutex>

#include "protocol/kafka/log_probe.h"

namespace steward {

// Asks the brokers where the settings' topics end at this moment. Any thread may call it.
class LogEnds {
 public:
  explicit LogEnds(const KafkaSettings& settings) : topics_(settings.topics), probe_(settings) {}

  // Of each partition that holds a record. Throws Error of kind `unavailable` if the brokers do not tell.
  std::vector<LogPosition> ask();

 private:
  const std::vector<std::string> topics_;
  std::mutex mutex_;
  LogProbe probe_;
};

}  // namespace steward
