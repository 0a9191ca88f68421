// Lists an Airflow's pools and tasks, with the dependencies between its DAGs, and sends their runs.

#include <fmt/format.h>

#include "agents/kit/lasting_key.h"
#include "agents/schedulers/airflow_history.h"
#include "base/error.h"
#include "base/json.h"
#include "protocol/secrets.h"

namespace steward {
namespace schedulers {
namespace {

class AirflowScan {
 public:
  explicit AirflowScan(Pass& pass) : pass_(pass), history_(history_span(pass)), api_(pass), guard_(pass) {}

  void run() {
    read_dags();
    const std::string known = pass_.bookmark(lasting_key("dags")).value_or("[]");
    // The default pool is always there, so the kit would never find this source empty.
    if (dags_.empty() && known != "[]" && pass_.option("allow_empty") != "true") {
      throw Error(
          fmt::format("{} lists no DAG, where it listed some before. Nothing is deleted; if they are really "
                      "gone, set 'allow_empty' to true",
                      pass_.shown_target()));
    }
    keep_withheld(parse_json(known).get<std::set<std::string>>());
    guard_.attempt("pools", [&] { list_pools(); });
    read_runs();
    for (const auto& [id, dag] : dags_) follow_links(dag);
    follow_assets();
    for (auto& [id, dag] : dags_) list_tasks(dag);
    // A user who is shown no DAG is shown no run either, and silence while the scheduler is down proves nothing.
    if (!dags_.empty() && is_all_read_ && is_scheduler_alive()) pass_.observes("runs", pass_.ns());
  }

 private:
  // For a list that this Airflow may lack, or keep from this user.
  std::optional<std::vector<Json>> list_if_shown(const std::string& path, const std::string& items_key,
                                                 const std::string& identity, const std::string& what) {
    if (!api_.find(path + "?limit=1", what).is_null()) return api_.list(path + '?', items_key, {identity}, what);
    pass_.warn(fmt::format("{} is not shown to this user, or this Airflow has none", what));
    return std::nullopt;
  }

  void list_pools() {
    const std::string what = "Airflow's list of pools";
    const std::optional<std::vector<Json>> pools = list_if_shown("/pools", "pools", "name", what);
    if (!pools) {
      pass_.keep("pools");
      return;
    }
    for (const Json& given : *pools) {
      Command pool{.type = EntityType::pool, .id = {pass_.ns(), required_text(given, "name", what)}};
      const std::optional<std::int64_t> slots = number_at(given, "slots");
      if (slots >= 0) set_number(pool, "slots", slots);  // -1 means no limit.
      set_text(pool, "description", text_at(given, "description"));
      pass_.list(std::move(pool), "pools");
    }
  }

  // A DAG keeps its mark of an import error after its file is deleted, so the list of errors decides.
  bool is_still_broken(const Json& entry) {
    if (!has_asked_for_errors_) {
      has_asked_for_errors_ = true;
      try {
        import_errors_ =
            list_if_shown("/importErrors", "import_errors", "import_error_id", "Airflow's list of import errors");
      } catch (const Error& error) {
        pass_.warn(error.what());
      }
    }
    const std::string file = '/' + text_at(entry, "fileloc") + '/';
    return !import_errors_ || std::ranges::any_of(*import_errors_, [&](const Json& error) {
      const std::string name = text_at(error, "filename");
      return file.find('/' + name + '/') != std::string::npos || name == text_at(entry, "relative_fileloc");
    });
  }

  // Airflow hides a DAG whose file fails to import just as one whose file is gone, so the hidden are asked for too.
  void read_dags() {
    const std::string what = "Airflow's list of DAGs";
    const std::string path = api_.is_3() ? "/dags?exclude_stale=false&" : "/dags?only_active=false&";
    const std::vector<Json> entries = api_.list(path + "order_by=dag_id&", "dags", {"dag_id"}, what);
    for (const Json& entry : entries) {
      pass_.progress(&entry - entries.data(), entries.size(), "DAGs");
      const std::string id = required_text(entry, "dag_id", what);
      const bool is_hidden = field(entry, "is_stale") == true || field(entry, "is_active") == false;
      const bool is_broken = field(entry, "has_import_errors") == true && (!is_hidden || is_still_broken(entry));
      shown_.insert(id);
      if (is_hidden && !is_broken) continue;
      AirflowDag& dag = dags_[id] = {.id = id, .outline = DagOutline::load(pass_, id)};
      if (is_broken) {
        read_broken(entry, dag);
      } else {
        guard_.attempt(dag.scope(), [&] { read_definition(pass_, api_, entry, dag); });
      }
      dag.outline.save(pass_, id);
    }
  }

  // The list leaves out what the user may not see, so a DAG that has left it is gone only if Airflow says so.
  void keep_withheld(const std::set<std::string>& before) {
    std::set<std::string> known;
    for (const auto& [id, dag] : dags_) known.insert(id);
    for (const std::string& id : before) {
      const AirflowDag dag{.id = id};
      if (shown_.contains(id) || api_.lacks(dag.path(), "the DAG " + id)) continue;
      pass_.warn(fmt::format("this user may no longer see the DAG {}; its tasks are kept", id));
      pass_.keep(dag.scope());
      is_all_read_ = false;
      known.insert(id);
    }
    if (known != before) pass_.set_bookmark(lasting_key("dags"), to_json_text(known));
  }

  void read_broken(const Json& entry, AirflowDag& dag) {
    pass_.warn(
        fmt::format("the DAG {} has an import error in {}; its tasks are kept", dag.id, text_at(entry, "fileloc")));
    pass_.keep(dag.scope());
    try {
      read_definition(pass_, api_, entry, dag);  // Airflow may still have its last good version.
    } catch (const Error& error) {
      pass_.warn(error.what());
    }
    is_all_read_ &= !dag.tasks.empty();
  }

  void read_runs() {
    std::vector<AirflowDag*> readable;
    bool has_newcomer = false;
    for (auto& [id, dag] : dags_) {
      if (dag.tasks.empty()) continue;
      readable.push_back(&dag);
      has_newcomer |= !has_history_bookmark(pass_, dag);
    }
    std::optional<Time> newest;
    if (has_newcomer) {
      std::erase_if(readable, [&](const AirflowDag* dag) {
        return !guard_.attempt(dag->scope(), [&] { newest = std::max(newest, newest_start(api_, *dag)); });
      });
    }
    const Time oldest = newest ? std::max(*newest - history_, Time{}) : Time{};
    for (AirflowDag* dag : readable) guard_.attempt(dag->scope(), [&] { read_history(pass_, api_, *dag, oldest); });
  }

  // Only tasks that exist, since a reference would make one.
  std::vector<std::string> tasks_meant_by(const DagLink& link) const {
    std::vector<std::string> names;
    const auto dag = dags_.find(link.dag);
    if (dag == dags_.end()) return names;
    for (const auto& [id, is_leaf] : dag->second.outline.is_leaf) {
      const bool is_named = std::ranges::find(link.tasks, id) != link.tasks.end();
      const bool is_in_group = !link.group.empty() && id.starts_with(link.group + '.');
      const bool ends_dag = link.tasks.empty() && link.group.empty() && is_leaf;
      if (is_named || is_in_group || ends_dag) names.push_back(dag->second.task_name(id));
    }
    return names;
  }

  void hold_back(const std::string& dag_id, const std::string& awaited) {
    const auto dag = dags_.find(dag_id);
    if (dag == dags_.end()) return;
    for (const auto& [id, task] : dag->second.tasks) {
      if (task.upstream.empty()) awaited_[task.command.id.name].insert(awaited);
    }
  }

  // A link to its own DAG is about another run of it, and would be a cycle here.
  void follow_links(const AirflowDag& dag) {
    for (const auto& [id, link] : dag.outline.links) {
      if (link.dag == dag.id) continue;
      const std::vector<std::string> meant = tasks_meant_by(link);
      if (!link.is_trigger) {
        awaited_[dag.task_name(id)].insert(meant.begin(), meant.end());
        continue;
      }
      hold_back(link.dag, dag.task_name(id));
      if (!link.awaits_end || !dag.tasks.contains(id)) continue;
      for (const std::string& next : dag.tasks.at(id).downstream)
        awaited_[dag.task_name(next)].insert(meant.begin(), meant.end());
    }
  }

  // Those of the last pass that could read them, if this one cannot.
  Json read_assets() {
    const std::string kind = api_.is_3() ? "assets" : "datasets";
    guard_.attempt("assets", [&] {
      if (api_.version() < AirflowApi::Version{2, 4}) return;
      const auto assets = list_if_shown('/' + kind, kind, "id", "Airflow's list of " + kind);
      if (!assets) return;
      Json kept = Json::array();
      for (const Json& asset : *assets) {
        kept.push_back(
            {{"uri", text_at(asset, "uri")},
             {"producers", field(asset, "producing_tasks")},
             {"consumers", field(asset, asset.contains("scheduled_dags") ? "scheduled_dags" : "consuming_dags")}});
      }
      pass_.set_bookmark(lasting_key("assets"), to_json_text(kept));
    });
    return parse_json(pass_.bookmark(lasting_key("assets")).value_or("[]"));
  }

  void follow_assets() {
    for (const Json& asset : read_assets()) {
      for (const Json& producer : field(asset, "producers")) {
        const DagLink link{.dag = text_at(producer, "dag_id"), .tasks = {text_at(producer, "task_id")}};
        for (const std::string& name : tasks_meant_by(link)) {
          outlets_[name].insert(without_secrets(text_at(asset, "uri")));
          for (const Json& consumer : field(asset, "consumers")) {
            if (text_at(consumer, "dag_id") != link.dag) hold_back(text_at(consumer, "dag_id"), name);
          }
        }
      }
    }
  }

  void list_tasks(AirflowDag& dag) {
    for (auto& [id, task] : dag.tasks) {
      const std::string name = dag.task_name(id);
      std::set<std::string>& awaited = awaited_[name];
      for (const std::string& before : task.upstream) awaited.insert(dag.task_name(before));
      task.command.depends_on.emplace().reserve(awaited.size());
      for (const std::string& each : awaited) task.command.depends_on->push_back({pass_.ns(), each});
      if (outlets_.contains(name)) task.command.set_attr("assets", to_json_text(outlets_[name]));
      pass_.list(std::move(task.command), dag.scope());
    }
  }

  bool is_scheduler_alive() {
    const Json health = api_.find(api_.is_3() ? "/monitor/health" : "/health", "Airflow's health");
    if (text_at(field(health, "scheduler"), "status") != "unhealthy") return true;
    pass_.warn("Airflow's scheduler is not running, so this pass does not count as having watched runs");
    return false;
  }

  Pass& pass_;
  Duration history_;
  AirflowApi api_;
  PartGuard guard_;
  std::map<std::string, AirflowDag> dags_;
  std::set<std::string> shown_;  // The ids of all DAGs in the list, stale ones too.
  bool is_all_read_ = true;
  bool has_asked_for_errors_ = false;
  std::optional<std::vector<Json>> import_errors_;
  std::map<std::string, std::set<std::string>> awaited_;  // By task name, the tasks that it waits for.
  std::map<std::string, std::set<std::string>> outlets_;  // By task name, the assets that it updates.
};

}  // namespace
}  // namespace schedulers

const AgentKind& airflow_agent() {
  static const AgentKind kind{"airflow",
                              "The URL of an Airflow 2 or 3",
                              AgentKind::Target::address,
                              {{"user", "The user to sign in as"},
                               {"password", "The user's password", true},
                               {"token", "A bearer token, in place of a user", true},
                               schedulers::kHistoryOption},
                              [](Pass& pass) { schedulers::AirflowScan(pass).run(); }};
  return kind;
}

}  // namespace steward
