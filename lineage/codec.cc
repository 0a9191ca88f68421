#include "lineage/codec.h"

#include <type_traits>
#include <utility>

#include "base/error.h"

namespace steward {
namespace {

// Each record's layout is written once, and run by both the Writer and the Reader.
template <class Record, class Plain>
concept Is = std::is_same_v<std::remove_const_t<Record>, Plain>;

void layout(auto& coder, Is<Span> auto& span) {
  coder(span.first, span.last);
}

void layout(auto& coder, Is<Field> auto& field) {
  coder(field.key, field.value, field.time, field.agent, field.rank);
}

void layout(auto& coder, Is<Link> auto& link) {
  coder(link.other, link.role, link.origin, link.in_latest_list, link.agent, link.seen);
}

void layout(auto& coder, Is<Declaration> auto& declaration) {
  coder(declaration.agent, declaration.role, declaration.digest, declaration.seen);
}

void layout(auto& coder, Is<ColumnLink> auto& link) {
  coder(link.column, link.source, link.source_column, link.use, link.agent, link.seen);
}

void layout(auto& coder, Is<Alias> auto& alias) {
  coder(alias.target, alias.seen);
}

void layout(auto& coder, Is<Ending> auto& ending) {
  coder(ending.time, ending.renamed_to, ending.agent, ending.run);
}

void layout(auto& coder, Is<DayCount> auto& day) {
  coder(day.day, day.count, day.failed, day.traced, day.open);
}

void layout(auto& coder, Is<Node> auto& node) {
  coder(node.upserted, node.used, node.fields, node.declarations, node.links, node.column_links, node.aliases,
        node.endings, node.other_names, node.newest_observed);
}

void layout(auto& coder, Is<EventLink> auto& link) {
  coder(link.touch, link.table, link.renamed_to, link.agent, link.seen);
}

void layout(auto& coder, Is<Event> auto& event) {
  coder(event.seen, event.deleted, event.fields, event.links);
}

void layout(auto& coder, Is<Summary> auto& summary) {
  coder(summary.subject, summary.is_run, summary.reported, summary.ended, summary.started, summary.scheduled,
        summary.state, summary.tries, summary.batch, summary.details);
}

template <class Value>
concept Number = std::is_integral_v<Value> || std::is_enum_v<Value>;

constexpr unsigned kMoreBit = 0x80;

class Writer {
 public:
  Writer() { bytes_.reserve(256); }
  void operator()(const auto&... values) { (write(values), ...); }

  std::string take() { return std::move(bytes_); }

 private:
  void write_number(std::uint64_t number) { append_varint(bytes_, number); }

  void write(const std::string& text) { write(std::string_view(text)); }

  void write(std::string_view text) {
    write_number(text.size());
    bytes_ += text;
  }

  // A time is its zigzagged distance from the one before, which is mostly 0.
  void write(Time time) {
    const std::int64_t step = (time - std::exchange(time_, time)).count();
    write_number((static_cast<std::uint64_t>(step) << 1U) ^ (step < 0 ? ~std::uint64_t{0} : 0));
  }

  void write(Symbol symbol) {
    const bool changed = std::exchange(symbol_, symbol) != symbol;
    write(changed);
    if (changed) write(symbol.text());
  }

  template <class Value>
  void write(const Value& value) {
    if constexpr (Number<Value>) {
      write_number(static_cast<std::uint64_t>(value));
    } else if constexpr (std::ranges::range<Value>) {
      write_number(value.size());
      for (const auto& item : value) write(item);
    } else {
      layout(*this, value);
    }
  }

  std::string bytes_;
  Time time_;
  Symbol symbol_;
};

class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  void operator()(auto&... values) { (read(values), ...); }

  std::string_view rest() const { return rest_; }

  void read_whole(auto& value) {
    read(value);
    if (!rest_.empty()) fail();
  }

 private:
  [[noreturn]] static void fail() { throw Error("the lineage store holds a damaged record; restore it from a backup"); }

  std::uint64_t read_number() {
    std::uint64_t number = 0;
    for (unsigned shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
      const auto byte = static_cast<unsigned char>(rest_.front());
      rest_.remove_prefix(1);
      number |= static_cast<std::uint64_t>(byte & ~kMoreBit) << shift;
      if ((byte & kMoreBit) == 0) return number;
    }
    fail();
  }

  // Every item takes at least a byte.
  std::size_t read_size() {
    const std::uint64_t size = read_number();
    if (size > rest_.size()) fail();
    return size;
  }

  void read(std::string_view& text) {
    const std::size_t size = read_size();
    text = rest_.substr(0, size);
    rest_.remove_prefix(size);
  }

  void read(std::string& text) {
    std::string_view view;
    read(view);
    text = view;
  }

  void read(Time& time) {
    const std::uint64_t zigzag = read_number();
    const std::uint64_t step = (zigzag >> 1U) ^ ((zigzag & 1U) != 0 ? ~std::uint64_t{0} : 0);
    time = time_ = from_micros(static_cast<std::int64_t>(static_cast<std::uint64_t>(to_micros(time_)) + step));
  }

  void read(Symbol& symbol) {
    if (read_number() != 0) {
      std::string text;
      read(text);
      symbol_ = Symbol(text);
    }
    symbol = symbol_;
  }

  template <class Value>
  void read(Value& value) {
    if constexpr (Number<Value>) {
      value = static_cast<Value>(read_number());
    } else if constexpr (std::ranges::range<Value>) {
      const std::size_t held = value.size();
      value.resize(held + read_size());
      for (auto& item : std::span(value).subspan(held)) read(item);
    } else {
      layout(*this, value);
    }
  }

  std::string_view rest_;
  Time time_;
  Symbol symbol_;
};

template <class Value>
Value take(std::string_view& bytes) {
  Value value{};
  Reader reader(bytes);
  reader(value);
  bytes = reader.rest();
  return value;
}

std::string encode(const auto& value) {
  Writer writer;
  writer(value);
  return writer.take();
}

}  // namespace

void append_varint(std::string& out, std::uint64_t number) {
  for (; number >= kMoreBit; number >>= 7U) out += static_cast<char>(number | kMoreBit);
  out += static_cast<char>(number);
}

std::uint64_t take_varint(std::string_view& bytes) {
  return take<std::uint64_t>(bytes);
}

std::string encode_summary(const Summary& summary) {
  return encode(summary);
}

Summary take_summary(std::string_view& bytes) {
  return take<Summary>(bytes);
}

std::string encode_node(const Node& node) {
  return encode(node);
}

void decode_node(std::string_view bytes, Node& node) {
  Reader(bytes).read_whole(node);
}

std::string encode_event(const Event& event) {
  return encode(event);
}

Event decode_event(std::string_view bytes) {
  Event event;
  Reader(bytes).read_whole(event);
  return event;
}

std::string encode_days(std::span<const DayCount> days) {
  return encode(days);
}

void decode_days(std::string_view bytes, std::vector<DayCount>& appended_to) {
  Reader(bytes).read_whole(appended_to);
}

std::string encode_spans(std::span<const Span> spans) {
  return encode(spans);
}

std::vector<Span> decode_spans(std::string_view bytes) {
  std::vector<Span> spans;
  Reader(bytes).read_whole(spans);
  return spans;
}

}  // namespace steward
