#include "storage/avro_file.h"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <cstring>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "base/time.h"
#include "storage/decompress.h"

namespace steward {
namespace {

constexpr std::string_view kMagic = "Obj\x01";
constexpr std::size_t kSyncBytes = 16;
constexpr std::size_t kMostBlockBytes = std::size_t{256} << 20U;
constexpr int kMostDepth = 32;
constexpr std::size_t kMostNodes = 100'000;

class Cursor {
 public:
  explicit Cursor(std::string_view bytes) : rest_(bytes) {}

  std::size_t left() const { return rest_.size(); }

  std::string_view take(std::size_t count) {
    if (count > rest_.size()) throw Error("its Avro data is damaged or cut short");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  std::int64_t integer() {
    std::uint64_t zigzag = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const auto byte = static_cast<unsigned char>(take(1)[0]);
      zigzag |= std::uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80U) return static_cast<std::int64_t>((zigzag >> 1U) ^ (0 - (zigzag & 1U)));
    }
    throw Error("its Avro data holds a number that is too long");
  }

  std::string_view text() { return take(static_cast<std::size_t>(integer())); }

  template <class Number>
  Number floating() {
    Number number = 0;
    const std::string_view bytes = take(sizeof number);
    std::memcpy(&number, bytes.data(), bytes.size());
    return number;
  }

  // Runs `item` for each item of an array or a map.
  template <class Item>
  void items(const Item& item) {
    while (const std::int64_t stated = integer()) {
      if (stated < 0) integer();  // The block's size in bytes.
      const std::uint64_t count = stated < 0 ? 0 - static_cast<std::uint64_t>(stated) : stated;
      if (count > left()) throw Error("its Avro data is damaged or cut short");
      for (std::uint64_t index = 0; index < count; ++index) item();
    }
  }

 private:
  std::string_view rest_;
};

enum class Type : std::uint8_t {
  null,
  boolean,
  integer,
  single,
  twice,
  bytes,
  text,
  fixed,
  record,
  choice,
  array,
  map
};

struct Node {
  Type type = Type::null;
  std::string logical_type;
  std::size_t fixed_bytes = 0;
  std::vector<Node> children;
  std::optional<std::size_t> place;  // In the row, if the value is wanted.
};

// Named types are expanded where they are used, so one that holds itself meets the limit on depth.
class SchemaBinder {
 public:
  explicit SchemaBinder(const std::vector<std::string>& wanted) : wanted_(wanted) {}

  Node bind(const Json& schema, const std::string& path, int depth) {
    if (depth > kMostDepth || ++nodes_ > kMostNodes) throw Error("its Avro schema is too deep or too large");
    if (schema.is_string()) return bind_name(schema.get<std::string>(), path, depth);
    if (schema.is_array()) {
      Node choice{.type = Type::choice};
      choice.children.reserve(schema.size());
      for (const Json& branch : schema) choice.children.push_back(bind(branch, path, depth + 1));
      return choice;
    }
    if (schema.contains("name")) named_[short_name(schema.at("name").get<std::string>())] = &schema;
    const Json& type = schema.at("type");
    if (type == "record") return bind_record(schema, path, depth);
    if (type == "array") return {.type = Type::array, .children = {bind(schema.at("items"), "[]", depth + 1)}};
    if (type == "map") return {.type = Type::map, .children = {bind(schema.at("values"), "[]", depth + 1)}};
    if (type == "enum") return {.type = Type::integer};
    if (type == "fixed") return {.type = Type::fixed, .fixed_bytes = schema.at("size").get<std::size_t>()};
    Node node = bind(type, path, depth + 1);
    node.logical_type = schema.value("logicalType", "");
    return node;
  }

 private:
  static std::string short_name(const std::string& name) { return name.substr(name.rfind('.') + 1); }

  Node bind_name(const std::string& name, const std::string& path, int depth) {
    static const std::map<std::string, Type> primitives{
        {"null", Type::null},    {"boolean", Type::boolean}, {"int", Type::integer}, {"long", Type::integer},
        {"float", Type::single}, {"double", Type::twice},    {"bytes", Type::bytes}, {"string", Type::text}};
    if (const auto primitive = primitives.find(name); primitive != primitives.end()) return {primitive->second};
    const auto found = named_.find(short_name(name));
    if (found == named_.end()) throw Error(fmt::format("its Avro schema has the unknown type '{}'", name));
    return bind(*found->second, path, depth + 1);
  }

  Node bind_record(const Json& schema, const std::string& path, int depth) {
    Node record{.type = Type::record};
    for (const Json& field : schema.at("fields")) {
      const std::string inner = (path.empty() ? "" : path + ".") + field.at("name").get<std::string>();
      Node& child = record.children.emplace_back(bind(field.at("type"), inner, depth + 1));
      const auto found = std::ranges::find(wanted_, inner);
      if (found != wanted_.end()) child.place = found - wanted_.begin();
    }
    return record;
  }

  const std::vector<std::string>& wanted_;
  std::map<std::string, const Json*> named_;
  std::size_t nodes_ = 0;
};

Json integer_json(std::int64_t number, const std::string& logical_type) {
  constexpr std::int64_t kLastDay = 2'932'896;  // Of the year 9999.
  constexpr std::int64_t kFirstDay = -719'162;
  const auto is_shown = [](std::int64_t day) { return day >= kFirstDay && day <= kLastDay; };
  if (logical_type == "date" && is_shown(number)) return format_day(static_cast<Day>(number));
  if (logical_type == "timestamp-micros" && is_shown(number / 86'400'000'000)) return format_time(from_micros(number));
  return number;
}

Json hexadecimal(std::string_view bytes) {
  std::string text;
  for (const char byte : bytes) text += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  return text;
}

Json decode(const Node& node, Cursor& cursor, bool is_wanted, AvroFile::Row& row);

Json decode_record(const Node& node, Cursor& cursor, bool is_wanted, AvroFile::Row& row) {
  Json values = is_wanted ? Json::array() : Json();
  for (const Node& field : node.children) {
    Json value = decode(field, cursor, is_wanted || field.place, row);
    if (field.place) {
      row[*field.place] = std::move(value);
    } else if (is_wanted) {
      values.push_back(std::move(value));
    }
  }
  return values;
}

Json decode(const Node& node, Cursor& cursor, bool is_wanted, AvroFile::Row& row) {
  switch (node.type) {
    case Type::null:
      return {};
    case Type::boolean:
      return cursor.take(1)[0] != 0;
    case Type::integer:
      return integer_json(cursor.integer(), node.logical_type);
    case Type::single:
      return cursor.floating<float>();
    case Type::twice:
      return cursor.floating<double>();
    case Type::bytes:
    case Type::text:
    case Type::fixed: {
      const std::string_view bytes = node.type == Type::fixed ? cursor.take(node.fixed_bytes) : cursor.text();
      if (!is_wanted) return {};
      return node.type == Type::text ? Json(bytes) : hexadecimal(bytes);
    }
    case Type::record:
      return decode_record(node, cursor, is_wanted, row);
    case Type::choice: {
      const auto branch = static_cast<std::size_t>(cursor.integer());
      if (branch >= node.children.size()) throw Error("its Avro data does not fit its schema");
      return decode(node.children[branch], cursor, is_wanted, row);
    }
    case Type::array:
    case Type::map:
      cursor.items([&] {
        if (node.type == Type::map) cursor.text();
        decode(node.children[0], cursor, false, row);
      });
  }
  return {};
}

std::string unpack_block(std::string_view block, const std::string& codec) {
  if (codec.empty() || codec == "null") return std::string(block);
  if (codec == "deflate") return decompress(Codec::deflate, block, kMostBlockBytes);
  if (codec == "zstandard" || codec == "zstd") return decompress(Codec::zstd, block, kMostBlockBytes);
  if (codec != "snappy") {
    throw Error(
        fmt::format("its Avro codec is '{}'; steward reads deflate, snappy and zstandard", printable(codec, 40)));
  }
  Cursor cursor(block);
  std::string bytes = decompress(Codec::snappy, cursor.take(block.size() - 4), kMostBlockBytes);
  const auto checksum = ::crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  if (hexadecimal(cursor.take(4)) != fmt::format("{:08x}", checksum)) throw Error("an Avro block fails its checksum");
  return bytes;
}

}  // namespace

AvroFile::AvroFile(std::string content) : content_(std::move(content)) {
  if (!content_.starts_with(kMagic)) throw Error("it is not an Avro file, or it is encrypted");
  Cursor cursor(content_);
  cursor.take(kMagic.size());
  cursor.items([&] {
    const std::string key(cursor.text());
    metadata_[key] = cursor.text();
  });
  cursor.take(kSyncBytes);
  header_bytes_ = content_.size() - cursor.left();
}

std::string AvroFile::metadata(const std::string& key) const {
  const auto found = metadata_.find(key);
  return found == metadata_.end() ? "" : found->second;
}

void AvroFile::read(const std::vector<std::string>& fields, const std::function<void(const Row&)>& visit) const {
  const Json schema = parse_json(metadata("avro.schema"));
  Node root;
  try {
    root = SchemaBinder(fields).bind(schema, "", 0);
  } catch (const Json::exception& error) {
    throw Error(std::string("its Avro schema is not valid: ") + error.what());
  }
  const std::string codec = metadata("avro.codec");
  Cursor file(std::string_view(content_).substr(header_bytes_ - kSyncBytes));
  const std::string_view sync = file.take(kSyncBytes);
  Row row;
  while (file.left() > 0) {
    const auto records = static_cast<std::uint64_t>(file.integer());
    const std::string block = unpack_block(file.text(), codec);
    if (file.take(kSyncBytes) != sync || records > block.size()) throw Error("an Avro block is damaged");
    Cursor cursor(block);
    for (std::uint64_t index = 0; index < records; ++index) {
      row.assign(fields.size(), Json());
      decode(root, cursor, false, row);
      visit(row);
    }
    if (cursor.left() > 0) throw Error("its Avro data does not fit its schema");
  }
}

}  // namespace steward
