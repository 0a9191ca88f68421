#include "base/yaml.h"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "base/error.h"
#include "base/json_fwd.h"
#include "base/text.h"

namespace steward {

struct Yaml::Value {
  YAML::NodeType::value type = YAML::NodeType::Null;
  std::string place;
  std::string key;  // That of the nearest mapping entry, for messages.
  std::string text;
  std::vector<Yaml> items;
  bool is_quoted = false;
};

// Copies yaml-cpp's tree. An entry of a mapping becomes an item that has the key's name and line.
class Yaml::Builder {
 public:
  explicit Builder(std::string file_name) : file_name_(std::move(file_name)) {}

  Yaml build(const YAML::Node& node, const YAML::Mark& mark, const std::string& key, int depth) {
    auto value = std::make_shared<Value>(Value{node.Type(), place_of(mark), key});
    Yaml result(value);
    // Aliases can make a few lines stand for endless values.
    if (depth > kMaxDepth) result.fail(fmt::format("nested deeper than the limit of {} levels", kMaxDepth));
    if (++count_ > kMaxValues) result.fail(fmt::format("more than the limit of {} values", kMaxValues));
    if (node.IsScalar()) {
      value->text = node.Scalar();
      value->is_quoted = node.Tag() == "!";
    } else if (node.IsSequence()) {
      for (const YAML::Node& item : node) value->items.push_back(build(item, item.Mark(), key, depth + 1));
    } else if (node.IsMap()) {
      value->items = build_entries(node, depth);
    }
    return result;
  }

  std::string place_of(const YAML::Mark& mark) const {
    return fmt::format("{}:{}", file_name_, std::max(mark.line, 0) + 1);
  }

 private:
  static constexpr int kMaxDepth = 64;
  static constexpr int kMaxValues = 500'000;

  std::vector<Yaml> build_entries(const YAML::Node& map, int depth) {
    std::vector<Yaml> entries;
    std::vector<Yaml> merged;
    std::set<std::string> keys;
    for (const auto& entry : map) {
      const std::string& key = entry.first.Scalar();
      Yaml value = build(entry.second, entry.first.Mark(), key, depth + 1);
      if (!keys.insert(key).second) value.fail(fmt::format("'{}' is given twice", printable(key, 80)));
      if (key == "<<") {
        merged = value.items();
      } else {
        entries.push_back(std::move(value));
      }
    }
    for (const Yaml& defaults : merged) {
      for (auto& [key, value] : defaults.entries()) {
        if (keys.insert(key).second) entries.push_back(std::move(value));
      }
    }
    return entries;
  }

  std::string file_name_;
  int count_ = 0;
};

Yaml Yaml::load(const Path& file) {
  constexpr std::uintmax_t kMaxBytes = std::uintmax_t{8} << 20U;
  std::error_code unknown;
  if (const std::uintmax_t size = std::filesystem::file_size(file, unknown); !unknown && size > kMaxBytes) {
    throw Error(fmt::format("{}: larger than the limit of {}", file.string(), format_bytes(kMaxBytes)),
                Error::Kind::usage);
  }
  try {
    return parse(read_file(file), file.string());
  } catch (const Error& error) {
    throw Error(error.what(), Error::Kind::usage);
  }
}

namespace {

// yaml-cpp takes a file whose lines end in a bare CR for one line, which a # then comments out.
std::string with_line_feeds(std::string text) {
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  return text;
}

std::string_view advice_on(std::string_view text, const YAML::Mark& mark) {
  for (int line = 0; line < mark.line; ++line) text.remove_prefix(text.find('\n') + 1);
  text = text.substr(0, text.find('\n'));
  const auto has = [&](std::string_view start) { return text.find(start) != std::string_view::npos; };
  const bool goes_on_after_quotes = has(": \"") && has("\" ") && !has("{");
  if (has(": *") || has(": @") || goes_on_after_quotes)
    return "; a value that begins with *, @ or \" needs quotes around all of it";
  if (has("\xC2\xA0")) return "; this line holds a no-break space, so type it anew";
  return text.starts_with('\t') ? "; indent with spaces, not tabs" : "";
}

}  // namespace

Yaml Yaml::parse(const std::string& text, const std::string& file_name) {
  Builder builder(file_name);
  try {
    std::vector<YAML::Node> documents;
    for (const YAML::Node& document : YAML::LoadAll(with_line_feeds(text))) {
      if (!document.IsNull()) documents.push_back(document);
    }
    if (documents.size() > 1) throw YAML::ParserException(documents[1].Mark(), "a second document; a file holds one");
    const YAML::Node root = documents.empty() ? YAML::Node() : documents.front();
    return builder.build(root, root.Mark(), "", 0);
  } catch (const YAML::Exception& problem) {
    throw Error(fmt::format("{}: not valid YAML: {}{}", builder.place_of(problem.mark), problem.msg,
                            advice_on(text, problem.mark)),
                Error::Kind::usage);
  }
}

void Yaml::read(const std::vector<Member>& members) const {
  for (const auto& [key, value] : entries()) {
    const auto member = std::ranges::find(members, key, &Member::key);
    if (member == members.end()) {
      std::vector<std::string_view> known;
      known.reserve(members.size());
      for (const Member& each : members) known.push_back(each.key);
      value.fail(fmt::format("unknown key '{}'; {}", printable(key, 80), suggest(key, known)));
    }
    member->read(value);
  }
}

std::vector<std::pair<std::string, Yaml>> Yaml::entries() const {
  if (value_->type != YAML::NodeType::Map && value_->type != YAML::NodeType::Null) {
    fail(fmt::format("{} must be a mapping of 'key: value' pairs",
                     value_->key.empty() ? "the file" : "'" + value_->key + "'"));
  }
  std::vector<std::pair<std::string, Yaml>> pairs;
  pairs.reserve(value_->items.size());
  for (const Yaml& item : value_->items) pairs.emplace_back(item.value_->key, item);
  return pairs;
}

std::vector<Yaml> Yaml::items() const {
  if (value_->type == YAML::NodeType::Sequence || value_->type == YAML::NodeType::Null) return value_->items;
  return {*this};
}

std::string Yaml::text() const {
  if (value_->type == YAML::NodeType::Null) fail(fmt::format("'{}' has no value", value_->key));
  if (value_->type != YAML::NodeType::Scalar) fail(fmt::format("'{}' must be a single value", value_->key));
  return value_->text;
}

std::vector<std::string> Yaml::texts() const {
  std::vector<std::string> all;
  for (const Yaml& item : items()) all.push_back(item.text());
  return all;
}

std::int64_t Yaml::integer(std::int64_t least) const {
  const std::string given = text();
  std::int64_t number = 0;
  const auto [end, problem] = std::from_chars(given.data(), given.data() + given.size(), number);
  if (problem != std::errc{} || end != given.data() + given.size() || number < least) {
    fail(fmt::format("'{}' is '{}'; it must be a whole number, {} or more", value_->key, printable(given, 80), least));
  }
  return number;
}

double Yaml::number(double least, double most) const {
  const std::string given = text();
  double figure = 0;
  const auto [end, problem] = std::from_chars(given.data(), given.data() + given.size(), figure);
  const bool is_in_range = figure >= least && figure <= most;
  if (problem != std::errc{} || end != given.data() + given.size() || !is_in_range) {
    fail(
        fmt::format("'{}' is '{}'; it must be a number from {} to {}", value_->key, printable(given, 80), least, most));
  }
  return figure;
}

bool Yaml::flag() const {
  return choice("value", {"false", "true"}) == 1;
}

std::string Yaml::json_text() const {
  if (value_->type == YAML::NodeType::Null) return "null";
  if (value_->type == YAML::NodeType::Scalar) {
    return !value_->is_quoted && is_json_literal(value_->text) ? value_->text : json_string(value_->text);
  }
  const bool is_map = value_->type == YAML::NodeType::Map;
  std::string members;
  for (const Yaml& item : value_->items) {
    if (!members.empty()) members += ',';
    if (is_map) members += json_string(item.value_->key) + ':';
    members += item.json_text();
  }
  return is_map ? '{' + members + '}' : '[' + members + ']';
}

Duration Yaml::duration(Duration least) const {
  const std::optional<Duration> length = parse_duration(text());
  if (!length) {
    fail(fmt::format("'{}' is '{}'; it must be a duration with a unit, such as 30s, 15m, 12h or 90d", value_->key,
                     printable(text(), 80)));
  }
  if (*length < least) fail(fmt::format("'{}' must be at least {}", value_->key, format_duration(least)));
  return *length;
}

std::uint64_t Yaml::bytes() const {
  if (const std::optional<std::uint64_t> size = parse_bytes(text())) return *size;
  fail(fmt::format("'{}' is '{}'; it must be a size, such as 1048576 or 32MiB", value_->key, printable(text(), 80)));
}

std::size_t Yaml::choice(std::string_view noun, const std::vector<std::string_view>& choices) const {
  const std::string given = text();
  const auto found = std::ranges::find(choices, given);
  if (found == choices.end()) {
    fail(fmt::format("unknown {} '{}'; {}", noun, printable(given, 80), suggest(given, choices)));
  }
  return static_cast<std::size_t>(found - choices.begin());
}

Yaml Yaml::absent() const {
  return Yaml(std::make_shared<Value>(Value{.place = place()}));
}

const std::string& Yaml::place() const {
  return value_->place;
}

void Yaml::fail(const std::string& cause) const {
  throw Error(fmt::format("{}: {}", place(), cause), Error::Kind::usage);
}

}  // namespace steward
