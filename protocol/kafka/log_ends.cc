#include "protocol/kafka/log_ends.h"

#include "base/error.h"

namespace steward {

std::vector<LogPosition> LogEnds::ask() {
  const std::lock_guard lock(mutex_);
  std::vector<LogPosition> ends;
  for (const std::string& name : topics_) {
    const auto untold = [&] { return Error("Kafka does not tell where " + name + " ends", Error::Kind::unavailable); };
    const std::optional<LogProbe::Topic> topic = probe_.describe_topic(name);
    if (!topic || (topic->partitions == 0 && !topic->missing)) throw untold();
    for (std::int32_t partition = 0; partition < topic->partitions; ++partition) {
      const std::optional<LogView> view = probe_.inspect({name, partition}, {});
      if (!view) throw untold();
      if (view->end > view->start) ends.push_back({name, partition, view->end});
    }
  }
  return ends;
}

}  // namespace steward
