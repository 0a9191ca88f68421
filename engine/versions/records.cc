#include "engine/versions/records.h"

#include "base/error.h"
#include "base/json.h"

namespace steward::engine {
namespace {

constexpr std::string_view kFormatField = "steward_versions";
constexpr int kFormat = 1;

Json json_of(const Delta& delta) {
  Json files = Json::array();
  for (const auto& file : delta.files) {
    files.push_back({{"rows", file->rows}, {"bytes", file->bytes}, {"digest", file->digest}});
  }
  return {{"kind", delta.kind},         {"first", delta.first},
          {"last", delta.last},         {"made", to_micros(delta.made)},
          {"shape", delta.shape},       {"fullness", delta.fullness},
          {"offset", delta.log_offset}, {"files", files}};
}

DeltaPtr delta_in(const Json& json) {
  Delta delta{json.at("kind"),  json.at("first"),    json.at("last"),  from_micros(json.at("made")),
              json.at("shape"), json.at("fullness"), json.at("offset")};
  for (const Json& file : json.at("files")) {
    delta.files.push_back(std::make_shared<const DataFile>(
        DataFile{.rows = file.at("rows"), .bytes = file.at("bytes"), .digest = file.at("digest")}));
  }
  return std::make_shared<const Delta>(std::move(delta));
}

Json json_of(const Entry& entry) {
  const Update& update = entry.update;
  Json shipments = Json::array();
  for (const Shipment& shipment : update.shipments) {
    Json deltas = Json::array();
    for (const DeltaPtr& delta : shipment.deltas) deltas.push_back(json_of(*delta));
    shipments.push_back(
        {{"table", shipment.table}, {"uid", shipment.uid}, {"view", shipment.is_view}, {"deltas", deltas}});
  }
  return {{"record", "entry"},      {"kind", update.kind},
          {"id", update.id},        {"time", to_micros(update.time)},
          {"sql", update.sql},      {"replica", update.replica},
          {"first", update.first},  {"last", update.last},
          {"shipments", shipments}, {"first_piece", entry.first_piece}};
}

Entry entry_in(const Json& json) {
  Update update{.kind = json.at("kind"),
                .id = json.at("id"),
                .time = from_micros(json.at("time")),
                .is_replicated = true,
                .sql = json.at("sql"),
                .replica = json.at("replica"),
                .first = json.at("first"),
                .last = json.at("last")};
  for (const Json& each : json.at("shipments")) {
    Shipment& shipment = update.shipments.emplace_back(Shipment{each.at("table"), each.at("uid"), {}, each.at("view")});
    for (const Json& delta : each.at("deltas")) shipment.deltas.push_back(delta_in(delta));
  }
  return {std::move(update), json.at("first_piece")};
}

Json json_of(const Piece& piece) {
  return {{"record", "piece"}, {"id", piece.update_id}};
}

Json json_of(const Acknowledgement& each) {
  return {{"record", "applied"}, {"replica", each.replica}, {"through", each.through}};
}

Json json_of(const Question& each) {
  return {
      {"record", "question"},        {"id", each.id},       {"replica", each.replica}, {"time", to_micros(each.time)},
      {"deltas", each.wants_deltas}, {"table", each.table}, {"uid", each.uid},         {"first", each.first},
      {"last", each.last},           {"shape", each.shape}};
}

Json json_of(const ChecksumAnswer& each) {
  return {{"record", "checksum"},
          {"id", each.question_id},
          {"replica", each.replica},
          {"checksum", each.checksum},
          {"problem", each.problem}};
}

RecordHead head_in(const Json& json) {
  const std::string record = json.at("record");
  if (record == "piece") return Piece{json.at("id")};
  if (record == "entry") return entry_in(json);
  if (record == "applied") return Acknowledgement{json.at("replica"), json.at("through")};
  if (record == "checksum")
    return ChecksumAnswer{json.at("id"), json.at("replica"), json.at("checksum"), json.at("problem")};
  return Question{json.at("id"),     json.at("replica"), from_micros(json.at("time")),
                  json.at("deltas"), json.at("table"),   json.at("uid"),
                  json.at("first"),  json.at("last"),    json.at("shape")};
}

}  // namespace

std::string encode(const Record& record) {
  Json head = std::visit([](const auto& each) { return json_of(each); }, record.head);
  head[kFormatField] = kFormat;
  return (to_json_text(head) + '\n').append(record.bytes);
}

std::optional<Record> decode(std::string_view text) {
  const std::size_t line_end = text.find('\n');
  if (line_end == std::string_view::npos) return std::nullopt;
  const Json head = Json::parse(text.substr(0, line_end), nullptr, false);
  if (!head.is_object() || !head.contains(kFormatField)) return std::nullopt;
  if (head.at(kFormatField) != kFormat) throw Error("a newer steward has written to the log; upgrade this replica");
  try {
    return Record{head_in(head), text.substr(line_end + 1)};
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

std::string encode(const ReadPosition& position) {
  return to_json_text({{"next", position.next},
                       {"landmark", position.landmark},
                       {"applied", position.applied},
                       {"acknowledged", position.acknowledged}});
}

ReadPosition decode_position(std::string_view text) {
  if (text.empty()) return {};
  const Json json = parse_json(text);
  try {
    return {json.at("next"), json.at("landmark"), json.at("applied"), json.at("acknowledged")};
  } catch (const Json::exception&) {
    throw Error("the replica's saved place in its log is damaged");
  }
}

}  // namespace steward::engine
