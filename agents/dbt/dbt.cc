// Lists a dbt project's tasks, tables and services, and the runs of its last invocation.

#include <fmt/format.h>

#include "agents/dbt/artifacts.h"
#include "agents/dbt/columns.h"
#include "agents/kit/lasting_key.h"
#include "agents/kit/s3_options.h"
#include "base/error.h"
#include "base/json.h"
#include "base/sorted.h"
#include "base/text.h"
#include "protocol/openlineage_names.h"

namespace steward {
namespace dbt {
namespace {

constexpr const char* kUndeleted = "undeleted";  // The scope of what is never deleted.
constexpr std::size_t kMostErrorBytes = 2'000;

void set_text(Command& command, const std::string& key, const std::string& text) {
  if (!text.empty()) command.set_attr(key, json_string(text));
}

void describe(Command& command, const Node& node) {
  for (const auto& [key, text] : node.details) set_text(command, key, text);
  if (!node.tags.empty()) command.set_attr("tags", to_json_text(node.tags));
}

// dbt-ol names a job by its node's id when it follows dbt's log, and otherwise by its schema and the command.
std::vector<std::string> openlineage_job_names(const Node& node) {
  const std::string name = node.qualified(node.id.substr(node.id.find('.') + 1));
  if (node.resource_type == "model") return {node.id, name, name + ".build.run"};
  if (node.resource_type == "snapshot") return {node.id, name + ".snapshot", name + ".build.snapshot"};
  return {node.id};
}

Json columns_json(const Ref& table, const std::vector<Column>& columns, const std::vector<Column>& documented) {
  std::map<std::string, const Column*> notes;
  for (const Column& column : documented) notes.emplace(to_lower(column.name), &column);
  Json list = Json::array();
  for (const Column& column : columns) {
    const Column& note = *notes.try_emplace(to_lower(column.name), &column).first->second;
    const std::string& type = column.type.empty() ? note.type : column.type;
    const std::string& description = note.description.empty() ? column.description : note.description;
    Json& entry = list.emplace_back(Json{{"name", normalize_column(table, column.name)}});
    if (!type.empty()) entry["type"] = type;
    if (!description.empty()) entry["description"] = description;
  }
  return list;
}

class ProjectScan {
 public:
  explicit ProjectScan(Pass& pass) : pass_(pass), artifacts_(pass) {}

  void run() {
    const std::string runs = pass_.option("runs").value_or("true");
    if (runs != "true" && runs != "false") throw Error("'runs' is true or false", Error::Kind::usage);
    artifacts_.read(artifacts_.manifest(), [&](std::string_view text) { project_ = read_manifest(text); });
    shared_ns_ = pass_.option("table_namespace");
    if (!shared_ns_ && project_.adapter == "bigquery") shared_ns_ = "bigquery";
    const bool has_whole_picture =
        read_if_present("catalog.json", [&](std::string_view text) { read_catalog(text, project_); });
    recall_compiled_sql();
    // Without the catalog that it had, a table would lose its columns.
    if (has_whole_picture || !pass_.bookmark(lasting_key("listed"))) list_tables();
    list_jobs();
    if (!project_.nodes.empty()) pass_.keep(kUndeleted);
    if (runs == "false") return;
    read_if_present("run_results.json", [&](std::string_view text) { send_runs(read_run_results(text, project_)); });
  }

 private:
  // False if the file is there and cannot be read.
  bool read_if_present(const std::string& name, const std::function<void(std::string_view)>& parse) {
    try {
      if (const auto location = artifacts_.beside_manifest(name)) artifacts_.read(*location, parse);
      return true;
    } catch (const Error& error) {
      pass_.problem(error.what());
      return false;
    }
  }

  std::string openlineage_ns() const { return pass_.option("namespace").value_or("dbt"); }

  Ref table_named(const std::string& name) const {
    return normalize_dataset(shared_ns_.value_or(pass_.ns()), name).table;
  }

  std::vector<Ref> input_tables(const Node& node) const {
    std::vector<Ref> tables;
    for (const Node* input : project_.inputs_of(node)) tables.push_back(table_named(input->table()));
    sort_unique(tables);
    return tables;
  }

  // SQL that was compiled for another target names other tables.
  bool names_its_inputs(const Node& node, const std::string& sql) const {
    return std::ranges::all_of(project_.inputs_of(node),
                               [&](const Node* input) { return sql.find(input->relation) != std::string::npos; });
  }

  std::string earlier_sql(const Node& node, const std::string& remembered, const std::string& version) {
    if (remembered.starts_with(version)) return remembered.substr(version.size());
    std::string sql = artifacts_.compiled_sql(node);
    return names_its_inputs(node, sql) ? sql : "";
  }

  // A manifest has compiled SQL only for what its own invocation selected.
  void recall_compiled_sql() {
    const std::string prefix = lasting_key("sql ");
    std::size_t uncompiled = 0;
    for (auto& [id, node] : project_.nodes) {
      if (!node.is_sql) continue;
      const std::string key = prefix + id;
      std::string version = node.checksum;
      for (const Ref& input : input_tables(node)) version += ' ' + input.name;
      version = fmt::format("{:016x}", digest(version));
      const std::string remembered = pass_.bookmark(key).value_or("");
      if (node.sql.empty()) node.sql = earlier_sql(node, remembered, version);
      if (node.sql.empty()) {
        ++uncompiled;
      } else if (remembered != version + node.sql) {
        pass_.set_bookmark(key, version + node.sql);
      }
    }
    for (const std::string& key : pass_.bookmark_keys(prefix)) {
      if (!project_.nodes.contains(key.substr(prefix.size()))) pass_.set_bookmark(key, "");
    }
    if (uncompiled == 0) return;
    pass_.warn(fmt::format("{}: no compiled SQL, and so no column lineage, for {} of its models; run 'dbt compile'",
                           artifacts_.manifest(), uncompiled));
  }

  // One node for each table. A source may describe what the project builds, or what another source describes too.
  std::map<Ref, Node> nodes_by_table() const {
    std::map<Ref, Node> tables;
    for (const Role role : {Role::built, Role::external}) {
      for (const auto& [id, node] : project_.nodes) {
        if (node.role != role) continue;
        const auto [entry, is_new] = tables.try_emplace(table_named(node.table()), node);
        if (is_new) continue;
        Node& first = entry->second;
        first.details.insert(node.details.begin(), node.details.end());
        first.tags.insert(node.tags.begin(), node.tags.end());
        if (first.documented.empty()) first.documented = node.documented;
      }
    }
    return tables;
  }

  void list_tables() {
    const auto schemas = whole_schemas(project_, [&](const Node& seed) { return artifacts_.start_of_seed(seed); });
    const std::map<Ref, Node> tables = nodes_by_table();
    std::uint64_t done = 0;
    for (const auto& [table, node] : tables) {
      pass_.progress(done++, tables.size(), "tables");
      const auto schema = schemas.find(to_lower(node.table()));
      list_table(table, node, schema == schemas.end() ? nullptr : &schema->second);
    }
    for (const auto& [id, node] : project_.nodes) {
      // dbt-ol calls a source by its name, even if its table has another.
      const Ref other_name = table_named(node.qualified(node.name));
      if (!shared_ns_ || node.resource_type != "source" || tables.contains(other_name)) continue;
      pass_.list({.type = EntityType::table, .id = other_name, .alias_of = table_named(node.table())});
    }
    pass_.set_bookmark(lasting_key("listed"), "true");
  }

  void list_table(const Ref& id, const Node& node, const std::vector<Column>* schema) {
    Command table{.type = EntityType::table, .id = id};
    describe(table, node);
    set_text(table, "dbt_node", node.id);
    set_text(table, "materialized", node.materialized);
    if (schema != nullptr) {
      table.set_attr("columns", to_json_text(columns_json(id, *schema, node.documented)));
    } else if (!node.documented.empty()) {
      table.set_attr("documented_columns", to_json_text(columns_json(id, node.documented, {})));
    }
    Json column_tags;
    for (const Column& column : node.documented) {
      if (!column.tags.empty()) column_tags[normalize_column(id, column.name)] = column.tags;
    }
    if (!column_tags.is_null()) table.set_attr("column_tags", to_json_text(column_tags));
    // A view reads its inputs whenever it is read, however long ago dbt made it.
    if (node.role == Role::built) table.inputs = node.materialized == "view" ? input_tables(node) : std::vector<Ref>{};
    // dbt drops no table. Where others know it too, only they can tell that it has gone.
    const bool outlasts_its_node = node.role == Role::external || shared_ns_;
    pass_.list(std::move(table), outlasts_its_node ? kUndeleted : "");
  }

  void list_jobs() {
    for (const auto& [id, node] : project_.nodes) {
      if (node.role != Role::built && node.role != Role::consumer) continue;
      Command job{.type = EntityType::service, .id = {pass_.ns(), id}, .inputs = input_tables(node)};
      describe(job, node);
      set_text(job, "integration", "dbt");
      set_text(job, "job_type", node.resource_type);
      set_text(job, "script", node.file);
      if (node.role == Role::built) make_task(job, node);
      pass_.list(std::move(job));
    }
  }

  void make_task(Command& task, const Node& node) {
    task.type = EntityType::task;
    task.outputs = {table_named(node.table())};
    task.depends_on.emplace();
    for (const Node* input : project_.inputs_of(node)) {
      if (input->role == Role::built) task.depends_on->push_back({pass_.ns(), input->id});
    }
    set_text(task, "materialized", node.materialized);
    if (!node.sql.empty()) {
      set_text(task, "sql", node.sql);
      set_text(task, "sql_namespace", task.outputs->front().ns);
      if (const auto dialect = dialect_of(project_.adapter)) {
        set_text(task, "sql_dialect", std::string(sql::name_of(*dialect)));
      }
    }
    for (const std::string& name : openlineage_job_names(node)) {
      const Ref job{openlineage_ns(), name};
      // An alias that was ended would be a task of its own.
      if (job != task.id) pass_.list({.type = EntityType::task, .id = job, .alias_of = task.id}, kUndeleted);
    }
  }

  void send_runs(const std::vector<Build>& builds) {
    for (const Build& build : builds) send_run(build);
    if (builds.empty() || openlineage_ns() == pass_.ns()) return;
    // A run shows a watch only in its own namespace, and its task is in another.
    const auto [first, last] = std::ranges::minmax_element(builds, {}, &Build::ended);
    Command watch{.type = EntityType::watch, .id = {pass_.ns(), "*"}, .time = last->ended};
    watch.set_attr("observes", R"(["runs"])");
    set_text(watch, "since", format_time(first->ended));
    pass_.update(std::move(watch));
  }

  // Named as dbt-ol's events about the same build are, so that they add to this run.
  void send_run(const Build& build) {
    const std::string occasion = build.invocation.empty() ? format_time(build.ended) : build.invocation;
    Command run{.type = EntityType::run, .id = {openlineage_ns(), build.node + '/' + occasion}, .time = build.ended};
    set_text(run, "task", build.node);
    set_text(run, "state", build.succeeded ? "success" : "failed");
    if (build.started <= build.ended) set_text(run, "started", format_time(build.started));
    set_text(run, "ended", format_time(build.ended));
    set_text(run, "invocation", build.invocation);
    set_text(run, "error", build.error.substr(0, kMostErrorBytes));
    for (const auto& [key, figure] : build.figures) run.set_attr(key, std::to_string(figure));
    pass_.update(std::move(run));
  }

  Pass& pass_;
  Artifacts artifacts_;
  Project project_;
  std::optional<std::string> shared_ns_;  // The one in which other agents name the same tables.
};

}  // namespace
}  // namespace dbt

const AgentKind& dbt_agent() {
  static const AgentKind kind{
      "dbt", "A dbt project's folder, its target folder or a manifest.json", AgentKind::Target::path_or_uri,
      with_s3_options({{"table_namespace", "The namespace of its tables, such as postgres://host:5432"},
                       {"runs", "false: leave runs to OpenLineage"}}),
      [](Pass& pass) { dbt::ProjectScan(pass).run(); }};
  return kind;
}

}  // namespace steward
