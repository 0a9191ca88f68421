// A log in CSV or JSON, with a table or a query in each row.

#include <fmt/format.h>

#include "agents/logs/follower.h"
#include "agents/logs/log_time.h"
#include "agents/logs/query_columns.h"
#include "agents/logs/records.h"
#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "protocol/openlineage_names.h"
#include "sql/dialect.h"

namespace steward {
namespace logs {
namespace {

constexpr int kMostLinesAboveHeader = 20;
constexpr std::size_t kMostTwinsTracked = 10'000;
constexpr int kDeepestField = 4;

std::string cell_of(const Json& value) {
  if (value.is_string()) return std::string(trim(value.get_ref<const std::string&>()));
  if (!value.is_array()) return value.is_null() || value.is_object() ? "" : value.dump();
  std::string list;
  for (const Json& item : value) {
    if (item.is_string()) list += item.get<std::string>() + ',';
  }
  return list;
}

// The members of nested objects are named as "user.name".
void flatten(const Json& object, const std::string& prefix, int depth, std::vector<std::string>& names,
             std::vector<std::string>& values) {
  for (const auto& member : object.items()) {
    if (member.value().is_object() && depth < kDeepestField) {
      flatten(member.value(), prefix + member.key() + '.', depth + 1, names, values);
    } else {
      names.push_back(prefix + member.key());
      values.push_back(cell_of(member.value()));
    }
  }
}

std::string qualified(const std::string& outer, const std::string& name) {
  return outer.empty() || name.empty() ? outer + name : outer + '.' + name;
}

std::vector<std::string> tables_in(const Row& row) {
  std::string list = row[kTable];
  if (parse_string(json_string(list)) != list) throw Error("its table's name is not UTF-8; save the file as UTF-8");
  std::erase_if(list, [](char letter) { return std::string_view("\"'`[]").find(letter) != std::string_view::npos; });
  std::ranges::replace_if(list, [](char letter) { return letter == ';' || letter == '\n'; }, ',');
  std::vector<std::string> tables = split_list(list);
  for (std::string& table : tables) {
    if (table.size() > kMaxNameBytes / 2) throw Error("its table's name is too long");
    if (table.find('.') == std::string::npos) table = qualified(qualified(row[kDatabase], row[kSchema]), table);
  }
  return tables;
}

class QueryLog : public LogFormat {
 public:
  QueryLog(Pass& pass, Reads& reads)
      : reads_(reads),
        times_(pass),
        columns_(pass),
        ns_(normalize_dataset(pass.ns(), "").table.ns),
        dialect_(pass.option("dialect").value_or("")),
        default_schema_(pass.option("schema").value_or("")),
        given_header_(split_list(pass.option("header").value_or(""))) {
    if (!dialect_.empty()) dialect_ = sql::name_of(sql::parse_dialect(dialect_));
    if (const std::optional<std::string> delimiter = pass.option("delimiter")) {
      delimiters_ = delimiter == "tab" || delimiter == "\\t" ? "\t" : *delimiter;
      if (delimiters_.size() != 1) throw Error("'delimiter' is one character, or tab", Error::Kind::usage);
    }
    if (!given_header_.empty() && !columns_.choose(given_header_)) {
      throw Error("'header' must have " + columns_.needs(), Error::Kind::usage);
    }
  }

  void begin(const std::string& notes) override {
    file_ = {};
    if (notes.empty()) return;
    const Json parts = parse_json(notes);
    parts.at(0).get_to(file_.is_json);
    parts.at(1).get_to(file_.header);
    parts.at(2).get_to(file_.delimiter);
    parts.at(3).get_to(file_.lines_above_header);
    file_.time = from_micros(parts.at(4));
    parts.at(5).get_to(file_.twins);
    if (!file_.header.empty()) columns_.choose(file_.header);
  }

  std::string notes() const override {
    return to_json_text(
        {file_.is_json, file_.header, file_.delimiter, file_.lines_above_header, to_micros(file_.time), file_.twins});
  }

  void end() const override {
    if (file_.is_json || !file_.header.empty() || file_.lines_above_header == 0) return;
    throw Error("no header row has " + columns_.needs(), Error::Kind::usage);
  }

  std::size_t frame(std::string_view text) override {
    if (!file_.header.empty()) return frame_csv(text, file_.delimiter);
    const std::string_view start = trim(text.substr(0, 100));
    const bool opens_array = start.starts_with('[') && trim(start.substr(1)).find_first_of("{]") == 0;
    file_.is_json |= start.starts_with('{') || opens_array;
    return file_.is_json ? frame_json(text) : frame_line(text);
  }

  bool read(std::string_view record) override {
    if (file_.is_json) return read_object(record);
    if (trim(record).empty()) return false;
    if (file_.header.empty()) {
      find_header(record);
      if (given_header_.empty()) return false;
    }
    const std::vector<std::string> values = csv_fields(record, file_.delimiter);
    const auto is_empty = [](const std::string& value) { return value.empty(); };
    if (values == file_.header || std::ranges::all_of(values, is_empty) || record.starts_with("# ")) return false;
    const std::size_t width = file_.header.size();
    const bool has_surplus = values.size() > width && !std::ranges::all_of(std::span(values).subspan(width), is_empty);
    if (has_surplus || !columns_.is_whole(values.size())) {
      throw Error(fmt::format("it has {} fields, and the header {}", values.size(), width));
    }
    send(columns_.row_of(values));
    return true;
  }

  bool has_only_blank_rows() const { return has_blank_rows_ && !has_subjects_; }

 private:
  struct FileState {
    bool is_json = false;
    std::vector<std::string> header;
    char delimiter = ',';
    int lines_above_header = 0;
    Time time;                           // Of the last row.
    std::map<std::uint64_t, int> twins;  // How often each row of that time has come.
  };

  // A title, or Excel's "sep=;", may stand above it.
  void find_header(std::string_view line) {
    for (const char delimiter : delimiters_) {
      if (frame_csv(std::string(line) + '\n', delimiter) == kUnfinished && given_header_.empty()) continue;
      const bool fits = given_header_.empty() || line.find(delimiter) != std::string_view::npos;
      std::vector<std::string> names = given_header_.empty() ? csv_fields(line, delimiter) : given_header_;
      if (!fits || !columns_.choose(names)) continue;
      columns_.check_options();
      file_.header = std::move(names);
      file_.delimiter = delimiter;
      return;
    }
    if (!given_header_.empty()) throw Error("it has no delimiter");
    if (++file_.lines_above_header > kMostLinesAboveHeader) end();
  }

  bool read_object(std::string_view record) {
    if (is_json_punctuation(record)) return false;
    const Json object = Json::parse(record, nullptr, false);
    if (!object.is_object()) throw Error("it is not a whole JSON object in UTF-8");
    std::vector<std::string> names;
    std::vector<std::string> values;
    flatten(object, "", 1, names, values);
    if (!columns_.choose(names)) throw Error("it must have " + columns_.needs());
    send(columns_.row_of(values));
    return true;
  }

  // A read is named by what it says, and not by its place, so that logs may be rotated, copied and exported again.
  // Rows that say the same are numbered, unless an id shows that they are one.
  std::string name_of(const Row& row, Time time, const std::string& subject) {
    const std::uint64_t identity =
        digest(fmt::format("{}\n{}\n{}\n{}", to_micros(time), row[kId], row[kUser], subject));
    if (std::exchange(file_.time, time) != time) file_.twins.clear();
    const bool is_tracked =
        row[kId].empty() && (file_.twins.size() < kMostTwinsTracked || file_.twins.contains(identity));
    return fmt::format("log/{:016x}-{}", identity, is_tracked ? ++file_.twins[identity] : 1);
  }

  void send(Row row) {
    const bool is_time_of_day = row[kTime].find(':') <= 2 && !row[kDate].empty();
    const Time time = times_.read(is_time_of_day ? row[kDate] + ' ' + row[kTime] : row[kTime]);
    // The column may be redacted or the wrong one, so such a row does not show that reads were watched.
    if (row[kTable].empty() && row[kSql].empty()) {
      has_blank_rows_ = true;
      return;
    }
    has_subjects_ = true;
    if (!reads_.admit(ns_, time, row[kUser]) || has_failed(row)) return;
    if (row[kDatabase].empty() && row[kSchema].empty()) row[kSchema] = default_schema_;
    if (!row[kSql].empty()) {
      const std::string schema = qualified(row[kDatabase], row[kSchema]);
      Command access{.id = {ns_, name_of(row, time, schema + '\n' + row[kSql])}, .time = time};
      access.set_attr("sql", json_string(row[kSql]));
      if (!dialect_.empty()) access.set_attr("sql_dialect", json_string(dialect_));
      if (!schema.empty()) access.set_attr("sql_schema", json_string(schema));
      reads_.send(std::move(access), row[kUser]);
    } else if (!is_no_read(row)) {
      for (const std::string& name : tables_in(row)) {
        const std::string table = normalize_dataset(ns_, name).table.name;
        reads_.send({.id = {ns_, name_of(row, time, table)}, .time = time, .attrs = {{"table", json_string(table)}}},
                    row[kUser]);
      }
    }
  }

  Reads& reads_;
  const TimeReader times_;
  QueryColumns columns_;
  const std::string ns_;
  std::string dialect_;
  const std::string default_schema_;
  const std::vector<std::string> given_header_;
  std::string delimiters_ = "\t;|,";
  FileState file_;
  bool has_blank_rows_ = false;
  bool has_subjects_ = false;
};

void scan_query_log(Pass& pass) {
  Reads reads(pass);
  QueryLog format(pass, reads);
  follow_logs(pass, format, reads);
  if (!format.has_only_blank_rows()) return;
  pass.warn(fmt::format("{}: no new row names a table or a query; check 'table_column' and 'sql_column'",
                        pass.shown_target()));
}

std::vector<AgentOption> query_log_options() {
  std::vector<AgentOption> options = QueryColumns::options();
  options.insert(options.end(), {{"header", "NAME,... for the columns of a CSV file that has no header row"},
                                 {"delimiter", "One character, or tab; guessed by default"},
                                 {"date_order", "dmy or mdy, for dates such as 01/02/2026"},
                                 kTimeFormatOption,
                                 kTimeZoneOption,
                                 {"dialect", "The SQL dialect; guessed for each query by default"},
                                 {"schema", "The schema of tables that the log does not qualify"}});
  return with_log_options(std::move(options));
}

}  // namespace
}  // namespace logs

const AgentKind& query_log_agent() {
  static const AgentKind kind{"query-log",
                              "A CSV or JSON file with a table or a query in each row, or a folder of them",
                              AgentKind::Target::path_or_uri, logs::query_log_options(), logs::scan_query_log};
  return kind;
}

}  // namespace steward
