// Parsers that take text or bytes.

#include <netinet/in.h>
#include <sys/socket.h>

#include <array>
#include <thread>

#include "agents/databases/thrift.h"
#include "agents/monitors/exposition.h"
#include "agents/profiles/record_frames.h"
#include "base/calendar.h"
#include "base/json.h"
#include "base/temp_dir.h"
#include "base/text.h"
#include "catalog/search/query.h"
#include "daemon/config.h"
#include "daemon/http/gzip.h"
#include "daemon/http/request_target.h"
#include "daemon/message_frames.h"
#include "daemon/standby/succession.h"
#include "engine/versions/records.h"
#include "lineage/codec.h"
#include "lineage/watches.h"
#include "protocol/hop.h"
#include "protocol/sql_request.h"
#include "storage/avro_file.h"
#include "storage/location.h"
#include "tests/fuzz/targets.h"

namespace steward::fuzz {
namespace {

void read_values(std::string_view text) {
  if (const std::optional<Time> time = parse_time(text)) format_time(*time);
  if (const std::optional<Duration> duration = parse_duration(text)) format_duration(*duration);
  if (const std::optional<Cron> cron = Cron::parse(text)) cron->next(Time(), Zone());
  parse_bytes(text);
  parse_time_of_day(text);
  parse_watched(text);
  parse_epoch(text);
  printable(text, text.size() / 2);
  may_refuse([&] { split_location(text); });
  may_refuse([&] { parse_listen_address(text); });
  may_refuse([&] { monitors::parse_exposition(text); });
  may_refuse([&] { read_hop(text); });
  SqlRequest sql;
  may_refuse([&] { read_sql_request(text, sql); });
  HttpRequest request;
  std::ignore = http::decode_target(text, request);
}

void read_search(std::string_view text) {
  catalog::Vocabulary vocabulary;
  for (const char* word : {"order", "revenue", "daily", "订单"}) vocabulary.add(word, 1);
  for (const std::string& word : catalog::index_words_of(text.substr(text.size() / 2))) vocabulary.add(word, 1);
  catalog::understand(text, "user", vocabulary, 10);
}

void read_stored(std::string_view bytes) {
  Node node;
  std::vector<DayCount> days;
  may_refuse([&] { decode_node(bytes, node); });
  may_refuse([&] { decode_days(bytes, days); });
  may_refuse([&] { decode_event(bytes); });
  may_refuse([&] { decode_spans(bytes); });
  may_refuse([rest = bytes]() mutable { take_summary(rest); });
}

void read_records(std::string_view bytes) {
  may_refuse([&] { engine::decode(bytes); });
  may_refuse([&] { engine::decode_position(bytes); });
  may_refuse([&] { parse_utterance(bytes); });
  may_refuse([&] { from_frames(bytes); });
  http::inflate_gzip(bytes, [](std::string_view /*piece*/) { return true; });
  using profiles::Framing;
  for (const Framing framing : {Framing::tfrecord, Framing::big_endian_length, Framing::varint_length}) {
    split_records(bytes, framing, bytes.size() % 2 == 0);
  }
}

void read_avro(std::string_view bytes) {
  const std::vector<std::string> fields{"status", "manifest_path", "data_file.file_path", "data_file.partition"};
  may_refuse([&] { AvroFile(std::string(bytes)).read(fields, [](const AvroFile::Row& /*row*/) {}); });
}

// A server on loopback, which answers each connection with the bytes that it is given.
class CannedServer {
 public:
  CannedServer() : listener_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    if (::bind(listener_.get(), generic, size) != 0 || ::listen(listener_.get(), 1) != 0) throw_errno("cannot listen");
    ::getsockname(listener_.get(), generic, &size);
    server_ = {.host = "127.0.0.1", .port = ntohs(address.sin_port)};
  }

  const Server& server() const { return server_; }

  void answer(std::string_view bytes) const {
    const FileDescriptor client(::accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC));
    ::send(client.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    ::shutdown(client.get(), SHUT_WR);
    std::array<char, 256> request{};
    while (::recv(client.get(), request.data(), request.size(), 0) > 0) {
    }
  }

 private:
  FileDescriptor listener_;
  Server server_;
};

void read_thrift(std::string_view bytes) {
  static const CannedServer canned;
  const std::jthread answering([bytes] { canned.answer(bytes); });
  may_refuse([] { ThriftClient(canned.server()).call("m", {}); });
}

}  // namespace

Targets targets_of_bytes() {
  return {{"values", read_values},   {"search", read_search}, {"stored", read_stored},
          {"records", read_records}, {"avro", read_avro},     {"thrift", read_thrift}};
}

}  // namespace steward::fuzz
