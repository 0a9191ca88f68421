#include "daemon/kafka_intake.h"

#include "base/error.h"
#include "daemon/standby/standby.h"
#include "protocol/message_reader.h"

namespace steward {
namespace {

// A record is mostly one message, but may be anything that a file may be, such as an array of events.
std::vector<Message> split(const Message& record) {
  std::vector<Message> messages;
  try {
    MessageReader reader = MessageReader::over(record.text, record.place);
    while (std::optional<Message> message = reader.next()) messages.push_back(std::move(*message));
  } catch (const Error& error) {
    messages.push_back({record.place, record.text, error.what()});
  }
  if (messages.size() == 1) messages.front().place = record.place;
  return messages;
}

void commit(Instance& instance, const Delivery& records) {
  Delivery delivery{{}, records.positions, records.gaps};
  for (const Message& record : records.messages) {
    std::ranges::move(record.problem.empty() ? split(record) : std::vector{record},
                      std::back_inserter(delivery.messages));
  }
  log_refusals(instance.deliver_here(delivery));
}

}  // namespace

std::unique_ptr<KafkaConsumer> consume_kafka(Instance& instance, KafkaSettings settings) {
  // Each state needs every partition, so by default no two share a group.
  if (settings.group.empty()) settings.group = "steward-" + instance.store().id();
  if (const Standby* standby = instance.standby()) settings.group += "-" + standby->identity();
  const auto positions = [&instance] {
    std::vector<LogPosition> saved;
    instance.store().read_intake([&](IntakeLog& intake) { saved = intake.positions(); });
    return saved;
  };
  return std::make_unique<KafkaConsumer>(
      settings, KafkaSink{positions, [&instance](const Delivery& records) { commit(instance, records); }});
}

}  // namespace steward
