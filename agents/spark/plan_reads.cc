#include "agents/spark/patterns.h"
#include "agents/spark/plan.h"
#include "base/text.h"
#include "protocol/openlineage_names.h"
#include "sql/lineage.h"

namespace steward::spark {
namespace {

// The paths of a file index, as in "InMemoryFileIndex(3 paths)[file:/a, file:/b, ...]".
struct FileList {
  std::vector<std::string> paths;
  bool is_shortened = false;
};

FileList parse_file_list(std::string_view location) {
  static const RE2 form(R"((?s)[^\[(]*(?:\((\d+) paths\)| ?)\[(.*?)(\]|\.\.\.))");
  static const RE2 next_path(R"(, ([A-Za-z][\w+.-]*:/|\.\.\.$))");
  std::string count;
  std::string list;
  std::string end;
  if (!RE2::FullMatch(location, form, &count, &list, &end)) return {.is_shortened = true};
  RE2::GlobalReplace(&list, next_path, "\n\\1");  // A path may hold a comma itself.
  std::vector<std::string_view> paths = split(list, "\n");
  const bool is_cut = !paths.empty() && (end == "..." || paths.back() == "...");
  if (is_cut) paths.pop_back();
  return {{paths.begin(), paths.end()}, is_cut || (!count.empty() && count != std::to_string(paths.size()))};
}

std::string_view folder_of(std::string_view path) {
  return path.substr(0, path.rfind('/'));
}

bool is_data_file(std::string_view path) {
  static const RE2 form(R"((?i).*(/part-[^/]*|\.(parquet|orc|avro|csv|tsv|jsonl?|txt|log|xml|gz|bz2|zst)))");
  return RE2::FullMatch(path, form);
}

void read_files(const Naming& naming, const FileList& files, Effects& effects) {
  const bool is_single = files.paths.size() == 1 && !files.is_shortened;
  std::set<Dataset> datasets;
  bool are_pieces = !files.paths.empty();
  for (const std::string_view path : files.paths) {
    const std::string_view name = path.substr(path.rfind('/') + 1);
    const bool is_piece = is_data_file(path) && (!is_single || name.starts_with("part-"));
    are_pieces = are_pieces && (is_piece || contains(name, "="));
    if (auto dataset = naming.path(is_piece ? folder_of(path) : path)) datasets.insert(std::move(*dataset));
  }
  if (files.is_shortened && (!are_pieces || datasets.size() != 1)) {
    effects.unresolved_reads.insert("a scan whose list of paths Spark shortened");
  }
  effects.reads.merge(datasets);
}

// After pruning, a table's index lists its partitions, and one of those may lie anywhere.
std::optional<Ref> table_location(const Naming& naming, const PlanNode& node, const FileList& files) {
  if (files.paths.empty()) return std::nullopt;
  const std::string_view path = files.paths.front();
  const bool is_pruned = node.location.starts_with("InMemory") || node.location.starts_with("PrunedInMemory");
  if (is_pruned && (files.paths.size() > 1 || files.is_shortened || !contains(node.text, "PartitionFilters: []"))) {
    if (!contains(path.substr(path.rfind('/') + 1), "=")) return std::nullopt;
  }
  const std::optional<Dataset> folder = naming.path(path);
  return folder ? std::optional(folder->ref) : std::nullopt;
}

void read_file_scan(const Naming& naming, const PlanNode& node, bool is_micro_batch, Effects& effects) {
  static const RE2 table_name(R"(^(?:File)?Scan \S+ ([^\[]*)\[)");
  if (node.location.starts_with("DeltaLogFileIndex") || contains(node.location, "/_delta_log")) return;
  const FileList files = parse_file_list(node.location);
  if (std::optional<Dataset> table = naming.table(capture(node.text, table_name))) {
    if (!is_path(table->ref)) table->location = table_location(naming, node, files);
    effects.reads.insert(std::move(*table));
  } else if (!is_micro_batch || files.paths.empty() || !is_data_file(files.paths.front())) {
    read_files(naming, files, effects);
  }
}

void read_v2_scan(const Naming& naming, const PlanNode& node, Effects& effects) {
  static const RE2 location(R"(Location: (.*?), Part)");
  static const RE2 named_path(R"(^BatchScan \w+ ([\w+.-]+:/[^,]*)$)");
  static const RE2 named_table(R"(^BatchScan ([^\s\[(]+)$)");
  static const RE2 iceberg_table(R"(Iceberg\w*Scan\(table=([^,)]+))");
  static const RE2 older_iceberg_table(R"(\] (\S+) (?:\(branch=\S*\) )?\[filters=)");
  if (const std::string index = capture(node.text, location); !index.empty()) {
    FileList files = parse_file_list(index);
    if (std::string path = capture(node.name, named_path); !path.empty()) files = {{std::move(path)}};
    const std::string name = capture(node.name, named_table);
    if (const std::optional<Dataset> table = naming.table(name)) effects.reads.insert(*table);
    if (name.empty()) read_files(naming, files, effects);
    return;
  }
  std::string name = capture(node.text, iceberg_table);
  if (name.empty()) name = capture(node.text, older_iceberg_table);
  if (name.empty()) name = capture(node.name, named_table);
  if (const std::optional<Dataset> table = naming.table(name)) {
    effects.reads.insert(*table);
  } else {
    effects.unresolved_reads.insert("a BatchScan that names no table");
  }
}

// `source` is a table, or a query in brackets.
void read_jdbc(const Naming& naming, const std::string& source, Effects& effects) {
  if (!trim(source).starts_with('(')) {
    effects.reads.insert(naming.jdbc_table(source, ""));
    return;
  }
  const std::string query = "SELECT 1 FROM " + source;
  const sql::ScriptLineage lineage = sql::trace_lineage(query, {.dialect = sql::guess_dialect(query)});
  for (const std::string& table : lineage.inputs) effects.reads.insert(naming.jdbc_table(table, ""));
  for (const sql::Doubt& doubt : lineage.doubts) {
    if (!doubt.only_columns) effects.unresolved_reads.insert("a JDBC query that was not understood");
  }
}

// Whether the text names topics, and not a pattern for them.
bool read_topics(const Naming& naming, std::string_view text, Effects& effects) {
  static const RE2 strategy(R"((Subscribe|Assign)\[([^\]]+)\])");
  std::string kind;
  std::string list;
  if (!RE2::PartialMatch(text, strategy, &kind, &list)) return false;
  for (const std::string_view topic : split(list, ", ")) {
    effects.reads.insert(naming.topic(kind == "Assign" ? topic.substr(0, topic.rfind('-')) : topic, ""));
  }
  return true;
}

void read_relation(const Naming& naming, const PlanNode& node, Effects& effects) {
  static const RE2 jdbc(R"((?s)JDBCRelation\((.*?)\) \[numPartitions)");
  static const RE2 catalog_table(R"( ([\w`]+(?:\.[\w`]+){1,2})$)");
  static const RE2 without_source("^Scan (OneRowRelation|ExistingRDD (kafka|Delta |mergeMaterialized))");
  static const RE2 kind(R"(^Scan ([\w.$]{0,100}))");
  if (RE2::PartialMatch(node.name, without_source) || contains(node.text, "ExistingRDD[txn#")) return;
  if (node.name == "Scan" || node.name.starts_with("Scan ExistingRDD") || node.text.starts_with("Scan[obj#")) {
    effects.reads_unseen = true;
  } else if (const std::string source = capture(node.name, jdbc); !source.empty()) {
    read_jdbc(naming, source, effects);
  } else if (const std::optional<Dataset> table = naming.table(capture(node.name, catalog_table))) {
    effects.reads.insert(*table);
  } else if (!read_topics(naming, node.name, effects)) {
    effects.unresolved_reads.insert("a scan of " + capture(node.name, kind));
  }
}

}  // namespace

void read_scan(const Naming& naming, const PlanNode& node, bool is_micro_batch, Effects& effects) {
  if (!node.location.empty()) {
    read_file_scan(naming, node, is_micro_batch, effects);
  } else if (node.name.starts_with("Scan hive ")) {
    if (const std::optional<Dataset> table = naming.table(node.name.substr(10))) effects.reads.insert(*table);
  } else if (node.name.starts_with("BatchScan")) {
    read_v2_scan(naming, node, effects);
  } else if (node.name == "Scan" || node.name.starts_with("Scan ")) {
    read_relation(naming, node, effects);
  }
}

Effects described_reads(const Naming& naming, std::string_view description) {
  static const RE2 table(R"((?:Relation \[?|Relation\nArguments: [^`\n]*|SubqueryAlias )((?:`[^`\n]+`\.)+`[^`\n]+`))");
  static const RE2 nameless(R"(LogicalRelation\nArguments: [^`\n]*\n)");
  Effects effects;
  for (const std::string& name : captures(description, table)) {
    if (std::optional<Dataset> dataset = naming.table(name)) effects.reads.insert(std::move(*dataset));
  }
  if (RE2::PartialMatch(description, nameless) || (effects.reads.empty() && contains(description, "Relation["))) {
    effects.unresolved_reads.insert("a query whose sources the log does not name");
  }
  return effects;
}

void read_described_scans(const Naming& naming, std::string_view description, Effects& effects) {
  static const RE2 scan(R"((?:- |\) )((?:FileScan|Scan) [^\n]*))");
  static const RE2 location("Location: (.*?), Partition");
  static const RE2 name(R"(^(.*?) ?\[(?:[^\[\]]*#|\]))");
  for (const std::string& text : captures(description, scan)) {
    read_scan(naming, {capture(text, name), text, capture(text, location)}, false, effects);
  }
}

void read_stream_source(const Naming& naming, std::string_view description, std::string_view offsets,
                        Effects& effects) {
  static const RE2 folder(R"(^(?:FileStream|Delta|CloudFiles)Source\[(.*)\]$)");
  static const RE2 topic(R"re("([^"]+)":\{)re");
  static const RE2 without_source("^(Rate|Memory|TextSocket)");
  static const RE2 kind(R"(^([\w.$]{0,100}))");
  if (description.starts_with("Kafka")) {
    read_topics(naming, description, effects);
    for (const std::string& name : captures(offsets, topic)) effects.reads.insert(naming.topic(name, ""));
  } else if (const std::optional<Dataset> path = naming.path(capture(description, folder))) {
    effects.reads.insert(*path);
  } else if (!RE2::PartialMatch(description, without_source)) {
    effects.unresolved_reads.insert("a stream from " + capture(description, kind));
  }
}

}  // namespace steward::spark
