// Lists the jobs of an Azkaban's flows with their schedules, and sends their runs.

#include <fmt/format.h>

#include "agents/schedulers/azkaban_history.h"
#include "base/error.h"
#include "base/json.h"
#include "base/text.h"

namespace steward {
namespace schedulers {
namespace {

using Names = std::set<std::string>;

// A flow's jobs with its embedded flows unfolded: their first jobs wait for what the embedded flow waits for, and what
// waits for it waits for its last jobs.
class JobGraph {
 public:
  struct Job {
    std::string type;
    std::string condition;
    Names awaited;
  };

  JobGraph(const Json& graph, std::string what) : what_(std::move(what)) {
    add(required_list(graph, "nodes", what_), "", {}, 0);
  }

  const std::map<std::string, Job>& jobs() const { return jobs_; }

 private:
  static bool is_flow(const Json& node) { return !field(node, "nodes").empty(); }

  Names last_jobs(const Json& node, const std::string& prefix, int depth) const {
    if (depth > kDeepestFlow) throw Error(fmt::format("{}: flows nest deeper than {}", what_, kDeepestFlow));
    const std::string name = prefix + required_text(node, "id", what_);
    if (!is_flow(node)) return {name};
    Names awaited;
    for (const Json& inner : field(node, "nodes")) {
      for (const std::string& id : texts_at(inner, "in")) awaited.insert(id);
    }
    Names last;
    for (const Json& inner : field(node, "nodes")) {
      if (!awaited.contains(text_at(inner, "id"))) last.merge(last_jobs(inner, name + ':', depth + 1));
    }
    return last;
  }

  void add(const Json& nodes, const std::string& prefix, const Names& inherited, int depth) {
    std::map<std::string, Names> ends;
    for (const Json& node : nodes) ends[text_at(node, "id")] = last_jobs(node, prefix, depth);
    for (const Json& node : nodes) {
      const std::vector<std::string> before = texts_at(node, "in");
      Names awaited = before.empty() ? inherited : Names{};
      for (const std::string& id : before) awaited.insert(ends[id].begin(), ends[id].end());
      const std::string name = prefix + text_at(node, "id");
      if (is_flow(node)) {
        add(field(node, "nodes"), name + ':', awaited, depth + 1);
      } else {
        jobs_[name] = {text_at(node, "type"), text_at(node, "condition"), std::move(awaited)};
      }
    }
  }

  std::string what_;
  std::map<std::string, Job> jobs_;
};

// An entry is a job's or embedded flow's id, or {"id","children"} for some jobs of an embedded flow.
bool is_disabled(const Json& disabled, std::string_view job) {
  const std::size_t colon = job.find(':');
  const std::string first(job.substr(0, colon));
  return std::ranges::any_of(disabled, [&](const Json& entry) {
    if (entry.is_string()) return entry == first;
    if (colon == std::string_view::npos || text_at(entry, "id") != first) return false;
    return is_disabled(field(entry, "children"), job.substr(colon + 1));
  });
}

class AzkabanScan {
 public:
  explicit AzkabanScan(Pass& pass)
      : pass_(pass),
        history_(history_span(pass)),
        zone_(pass.option("time_zone").value_or("")),
        api_(pass),
        guard_(pass) {
    if (zone_.empty() || is_known_zone(zone_)) return;
    throw Error(fmt::format("'time_zone' is '{}'; it must be a name such as Europe/Oslo", printable(zone_, 80)),
                Error::Kind::usage);
  }

  void run() {
    for (const auto& project : projects())
      guard_.attempt(project.first, [&] { read_project(project.first, project.second); });
    read_runs();
    if (flows_.empty()) return;
    if (!pass_.option("projects")) {
      pass_.observes("runs", pass_.ns());
      return;
    }
    for (const AzkabanFlow& flow : flows_) pass_.observes("runs", pass_.ns(), flow.project + ".*");
  }

 private:
  // Each with the user who last changed it, if that is known.
  std::map<std::string, std::string> projects() {
    std::map<std::string, std::string> found;
    if (const std::optional<std::string> chosen = pass_.option("projects")) {
      for (std::size_t start = 0; start < chosen->size();) {
        const std::size_t end = std::min(chosen->find(',', start), chosen->size());
        found.emplace(trim(std::string_view(*chosen).substr(start, end - start)), "");
        start = end + 1;
      }
      found.erase("");
      return found;
    }
    const std::string what = "Azkaban's list of projects";
    const Json reply = api_.get("/index?ajax=fetchallprojects", what);
    for (const Json& project : required_list(reply, "projects", what))
      found[required_text(project, "projectName", what)] = text_at(project, "createdBy");
    return found;
  }

  void read_project(const std::string& project, const std::string& owner) {
    const std::string what = "the flows of the project " + project;
    const Json reply = api_.get("/manager?ajax=fetchprojectflows&project=" + url_encoded(project), what);
    const Json& flows = required_list(reply, "flows", what);
    const std::optional<std::int64_t> project_id = number_at(reply, "projectId");
    if (!project_id) throw Error(what + ": the reply lacks a 'projectId'");
    for (const Json& entry : flows) {
      pass_.progress(flows_.size(), 0, "flows");
      AzkabanFlow flow{.project = project, .id = required_text(entry, "flowId", what)};
      if (guard_.attempt(project, [&] { list_jobs(flow, *project_id, owner); })) flows_.push_back(std::move(flow));
    }
  }

  void list_jobs(AzkabanFlow& flow, std::int64_t project_id, const std::string& owner) {
    const std::string what = "the jobs of the flow " + flow.name();
    const JobGraph graph(api_.get("/manager?ajax=fetchflowgraph&" + flow.query(), what), what);
    const Json reply =
        api_.get(fmt::format("/schedule?ajax=fetchSchedule&projectId={}&flowId={}", project_id, url_encoded(flow.id)),
                 "the schedule of the flow " + flow.name());
    const Json& schedule = field(reply, "schedule");
    const std::string cron = text_at(schedule, "cronExpression");
    flow.schedule =
        cron.empty() ? Schedule::from_azkaban_period(text_at(schedule, "period")) : Schedule::from_quartz(cron);
    flow.schedule.zone = zone_;
    const std::string submitter = text_at(schedule, "submitUser");
    const Json& disabled = field(field(schedule, "executionOptions"), "disabledJobs");

    for (const auto& [name, job] : graph.jobs()) {
      flow.jobs.insert(name);
      Command task{.type = EntityType::task, .id = {pass_.ns(), flow.task_name(name)}};
      task.set_attr("whole", "true");
      task.set_attr("paused", is_disabled(disabled, name) ? "true" : "false");
      set_text(task, "scheduler", "azkaban");
      set_text(task, "project", flow.project);
      set_text(task, "flow", flow.id);
      set_text(task, "operator", job.type);
      set_text(task, "condition", job.condition);
      set_text(task, "owner", submitter.empty() ? owner : submitter);
      flow.schedule.describe(task);
      task.depends_on.emplace().reserve(job.awaited.size());
      for (const std::string& each : job.awaited) task.depends_on->push_back({pass_.ns(), flow.task_name(each)});
      pass_.list(std::move(task), flow.project);
    }
  }

  void read_runs() {
    std::optional<Time> newest;
    if (!std::ranges::all_of(flows_, [&](const AzkabanFlow& flow) { return has_history_bookmark(pass_, flow); })) {
      std::erase_if(flows_, [&](const AzkabanFlow& flow) {
        return !guard_.attempt(flow.project, [&] { newest = std::max(newest, newest_submission(api_, flow)); });
      });
    }
    const Time oldest = newest ? std::max(*newest - history_, Time{}) : Time{};
    for (const AzkabanFlow& flow : flows_)
      guard_.attempt(flow.project, [&] { read_history(pass_, api_, flow, oldest); });
  }

  Pass& pass_;
  Duration history_;
  std::string zone_;
  AzkabanApi api_;
  PartGuard guard_;
  std::vector<AzkabanFlow> flows_;
};

}  // namespace
}  // namespace schedulers

const AgentKind& azkaban_agent() {
  static const AgentKind kind{"azkaban",
                              "The URL of an Azkaban web server",
                              AgentKind::Target::address,
                              {{"user", "The user to sign in as"},
                               {"password", "The user's password", true},
                               {"projects", "NAME,... to read only these projects"},
                               {"time_zone", "The zone of the server's schedules, which its API does not tell"},
                               schedulers::kHistoryOption},
                              [](Pass& pass) { schedulers::AzkabanScan(pass).run(); }};
  return kind;
}

}  // namespace steward
