#include <algorithm>
#include <array>

#include "agents/spark/patterns.h"
#include "agents/spark/plan.h"
#include "protocol/openlineage_names.h"

namespace steward::spark {
namespace {

// A command's name and what follows it.
struct Call {
  const Naming& naming;
  std::string_view name;
  std::string_view arguments;
};

// A command without children shows only its name, and has its arguments in the description, in either of two layouts.
std::string_view arguments_of(std::string_view command, const PlanNode& node, std::string_view description) {
  const std::string name(command);
  std::string_view text = node.text.substr(std::min(node.name.size() + 1, node.text.size()));
  if (text.starts_with(name + ' ')) text.remove_prefix(name.size() + 1);  // Spark 2 says it twice.
  if (!text.empty()) return text;
  for (const std::string& lead : {") " + name + "\nArguments: ", "+- " + name + ' '}) {
    const std::size_t found = description.find(lead);
    if (found == std::string_view::npos) continue;
    text = description.substr(found + lead.size());
    return text.substr(0, std::min(text.find("\n\n"), text.find("+- ")));
  }
  return {};
}

std::optional<Dataset> catalog_table_in(const Naming& naming, std::string_view text) {
  static const RE2 spelled_out(R"(Database: ?([^\s,}]+)\}?[,\n] ?Table(?:Name)?: ([^\s,\]]+))");
  static const RE2 quoted("((?:`[^`]+`\\.)+`[^`]+`)");
  std::string database;
  std::string table;
  if (RE2::PartialMatch(text, spelled_out, &database, &table)) return naming.table(database + '.' + table);
  return naming.table(capture(text, quoted));
}

// The table where there is one, with the folder as its location.
std::optional<Dataset> located(std::optional<Dataset> table, std::optional<Dataset> folder) {
  if (!table) return folder;
  if (folder && !is_path(table->ref)) table->location = folder->ref;
  return table;
}

// From "[a=1, b=2]" or "Map(a -> 1, b -> 2)".
std::string option_in(std::string_view text, const std::string& key) {
  return capture(text,
                 RE2("(?i)(?:[(\\[]|, )" + RE2::QuoteMeta(key) + R"((?:=| -> )(.*?)(?:, [\w.]+(?:=| -> )|[)\]], ))"));
}

void insert_into_files(const Call& call, Effects& effects) {
  static const RE2 folder(R"(^(.*?), (?:Map\(.*?\), |\[[^\]]*\], )?(?:true|false), )");
  static const RE2 after_mode(R"((?s)[\])], (?:Append|Overwrite|ErrorIfExists|Ignore), ((?:`|CatalogTable).*))");
  effects.target = located(catalog_table_in(call.naming, capture(call.arguments, after_mode)),
                           call.naming.path(capture(call.arguments, folder)));
}

void insert_into_table(const Call& call, Effects& effects) {
  static const RE2 folder(R"((?:HiveTempPath\(|\nLocation: )([^\n]*?)(?:\)$|\n))");
  effects.target =
      located(catalog_table_in(call.naming, call.arguments), call.naming.path(capture(call.arguments, folder)));
}

void create_table(const Call& call, Effects& effects) {
  insert_into_table(call, effects);
  effects.creates_target = true;
}

void insert_into_folder(const Call& call, Effects& effects) {
  static const RE2 folder(R"(Storage\(Location: (.*?)(?:, Serde Library|, InputFormat|, Storage Properties|\), ))");
  effects.target = call.naming.path(capture(call.arguments, folder));
}

void load_data(const Call& call, Effects& effects) {
  static const RE2 source("`, (.*?), (?:true|false), ");
  insert_into_table(call, effects);
  if (const auto folder = call.naming.path(capture(call.arguments, source))) effects.reads.insert(*folder);
}

void save_into_source(const Call& call, Effects& effects) {
  const auto option = [&](const std::string& key) { return option_in(call.arguments, key); };
  if (const std::string table = option("dbtable"); !table.empty()) {
    effects.target = call.naming.jdbc_table(table, option("url"));
  } else if (const std::string topic = option("topic"); !topic.empty()) {
    effects.target = call.naming.topic(topic, option("kafka.bootstrap.servers"));
  } else {
    effects.target = call.naming.path(option("path"));
  }
}

void change_delta_table(const Call& call, Effects& effects) {
  static const RE2 name("(`[^`]+`\\.`[^`]+`\\.`[^`]+`), org");
  static const RE2 folder(R"(Delta\[version=\d+, ([^\]]+)\])");
  effects.target =
      located(call.naming.table(capture(call.arguments, name)), call.naming.path(capture(call.arguments, folder)));
}

void write_v2(const Call& call, Effects& effects) {
  static const RE2 iceberg(R"(Iceberg\w*\(table=([^,)]+))");
  static const RE2 delta(R"(^DeltaTableV2\([^,]*,(.*?),(?:Some|None))");
  static const RE2 first_argument(R"(^([\w`]+(?:\.[\w`]+){1,3}), )");
  if (const std::string folder = capture(call.arguments, delta); !folder.empty()) {
    const bool is_named = contains(call.arguments, "CatalogTable(");
    effects.target =
        located(is_named ? catalog_table_in(call.naming, call.arguments) : std::nullopt, call.naming.path(folder));
    return;
  }
  const std::string table = capture(call.arguments, iceberg);
  effects.target = call.naming.table(table.empty() ? capture(call.arguments, first_argument) : table);
}

// The first is the catalog.
std::optional<Dataset> v2_table_at(const Call& call, std::size_t index) {
  const std::vector<std::string_view> arguments = split(call.arguments, ", ");
  if (index >= arguments.size()) return std::nullopt;
  // These names come without their catalog, which Naming would take their first part for.
  return call.naming.table(std::string(contains(arguments[index], ".") ? "catalog." : "") +
                           std::string(arguments[index]));
}

void create_v2_table(const Call& call, Effects& effects) {
  effects.target = v2_table_at(call, 1);
  effects.creates_target = contains(call.name, "Create");
}

struct Rule {
  std::string_view command;
  void (*read)(const Call& call, Effects& effects);
  bool is_wrapper = false;
};

constexpr std::array kRules{
    Rule{"InsertIntoHadoopFsRelationCommand", insert_into_files},
    Rule{"InsertIntoHiveTable", insert_into_table},
    Rule{"InsertIntoHiveDirCommand", insert_into_folder},
    Rule{"InsertIntoDataSourceDirCommand", insert_into_folder, true},
    Rule{"InsertIntoDataSourceCommand", insert_into_table, true},
    Rule{"CreateDataSourceTableAsSelectCommand", create_table, true},
    Rule{"CreateHiveTableAsSelectCommand", create_table, true},
    Rule{"OptimizedCreateHiveTableAsSelectCommand", create_table, true},
    Rule{"LoadDataCommand", load_data},
    Rule{"SaveIntoDataSourceCommand", save_into_source, true},
    Rule{"MergeIntoCommand", change_delta_table, true},
    Rule{"UpdateCommand", change_delta_table, true},
    Rule{"DeleteCommand", change_delta_table, true},
    Rule{"AppendData", write_v2},
    Rule{"OverwriteByExpression", write_v2},
    Rule{"OverwritePartitionsDynamic", write_v2},
    Rule{"ReplaceData", write_v2},
    Rule{"WriteDelta", write_v2},
    Rule{"DeleteFromTable", write_v2},
    Rule{"WriteToDataSourceV2", write_v2},
    Rule{"AppendDataExecV1", write_v2, true},
    Rule{"OverwriteByExpressionExecV1", write_v2, true},
    Rule{"CreateTableAsSelect", create_v2_table, true},
    Rule{"ReplaceTableAsSelect", create_v2_table, true},
    Rule{"AtomicCreateTableAsSelect", create_v2_table, true},
    Rule{"AtomicReplaceTableAsSelect", create_v2_table, true},
};

// The session's own catalog reports these as events, which say what really happened.
void read_drop_or_rename(const Call& call, Effects& effects) {
  if (call.arguments.starts_with("V2SessionCatalog") || contains(call.arguments, "delta.catalog")) return;
  const std::optional<Dataset> table = v2_table_at(call, 1);
  if (!table) return;
  if (call.name == "DropTable") {
    effects.dropped = table->ref;
  } else if (const std::optional<Dataset> new_name = v2_table_at(call, 2)) {
    effects.renamed = Rename{table->ref, new_name->ref};
  }
}

}  // namespace

void read_command(const Naming& naming, const PlanNode& node, std::string_view description, Effects& effects) {
  const std::string_view name = node.name.substr(node.name.starts_with("Execute ") ? 8 : 0);
  if (name == "DropTable" || name == "RenameTable") {
    read_drop_or_rename({naming, name, arguments_of(name, node, description)}, effects);
    return;
  }
  const auto* rule = std::ranges::find(kRules, name, &Rule::command);
  if (rule == kRules.end()) return;
  const Call call{naming, name, arguments_of(name, node, description)};
  rule->read(call, effects);
  effects.is_wrapper = rule->is_wrapper;
  // A micro-batch's sink is known from its query's progress.
  const bool is_harmless = contains(call.arguments, "Noop") || name == "WriteToDataSourceV2";
  if (!effects.target && !is_harmless) effects.unresolved_writes.insert("a write by " + std::string(name));
}

void read_stream_sink(const Naming& naming, std::string_view description, Effects& effects) {
  static const RE2 folder(R"(^(?:File|Delta)Sink\[(.*)\]$)");
  static const RE2 table(R"(^(\w+(?:\.\w+){1,3})$)");
  static const RE2 without_target("Console|MemorySink|Noop|ForeachBatchSink");
  static const RE2 kind(R"(^([\w.$]{0,100}))");
  effects.target = naming.path(capture(description, folder));
  if (!effects.target) effects.target = naming.table(capture(description, table));
  if (!effects.target && !RE2::PartialMatch(description, without_target)) {
    effects.unresolved_writes.insert("a stream into " + capture(description, kind));
  }
}

}  // namespace steward::spark
