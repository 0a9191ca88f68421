#include "agents/spark/report.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <cmath>

#include "agents/kit/lasting_key.h"
#include "base/json.h"
#include "base/text.h"
#include "protocol/openlineage_names.h"

namespace steward::spark {
namespace {

constexpr Duration kFlowLife = Days{35};   // As long as an observed edge's.
constexpr Duration kDoubtLife = Days{90};  // The models' default `cold_after`.

Json json_of(const Ref& ref) {
  return {{"namespace", ref.ns}, {"name", ref.name}};
}

std::string listener_setting(const Application& application, std::string_view key) {
  return std::string(property(application.naming.settings, fmt::format("spark.openlineage.{}", key)));
}

// The job that OpenLineage's listener makes of the application: its name's words in lower case, joined by `_`.
Ref listener_job(const Application& application) {
  static const RE2 ends(R"(^\W+|\W+$)");
  static const RE2 word_start("([a-z0-9])([A-Z])");
  static const RE2 after_capitals("(.)([A-Z][a-z])");
  static const RE2 separators("[^a-zA-Z0-9]+");
  std::string name = listener_setting(application, "appName");
  if (name.empty()) name = application.name;
  RE2::GlobalReplace(&name, ends, "");
  RE2::GlobalReplace(&name, word_start, "\\1 \\2");
  RE2::GlobalReplace(&name, after_capitals, "\\1 \\2");
  RE2::GlobalReplace(&name, separators, "_");
  const std::string ns = listener_setting(application, "namespace");
  return {ns.empty() ? std::string(kDefaultNamespace) : ns, to_lower(name)};
}

class Reporter {
 public:
  Reporter(Pass& pass, const Application& application)
      : pass_(pass),
        application_(application),
        data_(application.activity.data()),
        time_(application.ended.value_or(application.last_seen)),
        task_{pass.ns(), application.name.empty() ? application.id : application.name},
        run_name_(application.attempt.empty() ? application.id : application.id + '_' + application.attempt) {
    const Ref parent{listener_setting(application, "parentJobNamespace"),
                     listener_setting(application, "parentJobName")};
    const std::string parent_run = listener_setting(application, "parentRunId");
    has_parent_ = !parent.ns.empty() && !parent.name.empty() && !parent_run.empty();
    if (has_parent_) {
      task_ = parent;
      run_name_ = parent_run;
    } else if (application.naming.has_listener() && task_ == listener_job(application)) {
      // The listener's run has an id that no log gives, so on one task the two would both count.
      task_.ns = task_.ns == "spark" ? "spark-logs" : "spark";
    }
  }

  void send(bool is_abandoned) {
    for (const auto& [ref, dataset] : data_.datasets()) send_table(dataset);
    send_task();
    send_doubt();
    // The store refuses a run that is older than its horizon, and takes the edges all the same.
    const Endpoint task{EntityType::task, task_};
    for (const Ref& input : data_.inputs()) send_edge({EntityType::table, input}, task);
    for (const Ref& output : committed_outputs()) send_edge(task, {EntityType::table, output});
    if (is_recent()) send_run(is_abandoned);
  }

 private:
  Command command(EntityType type, const Ref& id, const Json& attrs = Json::object()) const {
    Command made{.type = type, .id = id, .time = time_};
    for (const auto& attr : attrs.items()) made.set_attr(attr.key(), to_json_text(attr.value()));
    return made;
  }

  // A log from a wrong clock must not make all others look old.
  bool is_plausible() const { return time_ <= pass_.now() + Days{1}; }

  bool may_have_read_more() const { return data_.has_unresolved_reads() || application_.is_partial; }

  std::vector<Ref> committed_outputs() const {
    std::vector<Ref> outputs;
    for (const auto& [ref, output] : data_.outputs()) {
      if (output.is_committed) outputs.push_back(ref);
    }
    return outputs;
  }

  void send_table(const Dataset& dataset) {
    const auto output = data_.outputs().find(dataset.ref);
    if (output != data_.outputs().end() && !output->second.exists) return;
    std::set<Ref> names = dataset.other_names;
    if (dataset.location) names.insert(*dataset.location);
    names.erase(dataset.ref);
    for (const Ref& name : names) {
      Command alias = command(EntityType::table, name);
      alias.alias_of = dataset.ref;
      pass_.emit(std::move(alias));
    }
    if (const std::optional<std::string> location = location_of(dataset.location.value_or(dataset.ref))) {
      pass_.emit(command(EntityType::table, dataset.ref, {{"location", *location}}));
    }
  }

  void send_edge(const Endpoint& from, const Endpoint& to) {
    Command edge = command(EntityType::edge, {}, {{"origin", "observed"}});
    edge.from = from;
    edge.to = to;
    pass_.emit(std::move(edge));
  }

  // One run may take only some of a job's branches, so the pairs of all recent runs are kept. Gives the time at
  // which the attribute will win over what was sent before.
  Time add_flows(Json& attrs) {
    const std::string key = "flows " + ref_json(task_);
    Json known = parse_json(pass_.bookmark(key).value_or(R"({"time":0,"pairs":{}})"));
    const std::int64_t time = std::max(to_micros(time_), known["time"].get<std::int64_t>() + 1);
    for (const auto& [ref, output] : data_.outputs()) {
      for (const Ref& source : output.sources) {
        Json& seen = known["pairs"][to_json_text({{"from", json_of(source)}, {"to", json_of(ref)}})];
        seen = std::max(seen.is_null() ? 0 : seen.get<std::int64_t>(), to_micros(time_));
      }
    }
    Json recent = Json::object();
    for (const auto& pair : known["pairs"].items()) {
      if (time - pair.value().get<std::int64_t>() > kFlowLife.count()) continue;
      recent[pair.key()] = pair.value();
      attrs["flows"].push_back(parse_json(pair.key()));
    }
    if (recent.empty()) return time_;
    if (is_plausible()) pass_.set_bookmark(key, to_json_text({{"time", time}, {"pairs", recent}}));
    return from_micros(time);
  }

  void send_task() {
    Json attrs{{"whole", true}, {"spark_app", application_.name}};
    if (application_.activity.has_streams() && !has_parent_) attrs["processing"] = "streaming";
    if (may_have_read_more()) attrs["unresolved_reads_at"] = format_time(time_);
    pass_.emit(command(EntityType::task, task_, attrs));
    Json flows = Json::object();
    const Time flows_time = add_flows(flows);
    if (!flows.empty()) {
      Command task = command(EntityType::task, task_, flows);
      task.time = flows_time;
      pass_.emit(std::move(task));
    }
    // Under a scheduler, the listener names that parent itself.
    if (has_parent_ || !application_.naming.has_listener()) return;
    const Ref job = listener_job(application_);
    if (job.name.empty()) return;
    pass_.emit(command(EntityType::task, job, {{"parent", json_of(task_)}, {"integration", "spark"}}));
  }

  // Whether any of the task's recent runs may have read something that its log does not name. Logs come in any order.
  void send_doubt() {
    const std::string key = lasting_key("doubt " + ref_json(task_));
    const Json known = parse_json(pass_.bookmark(key).value_or(R"({"newest":0,"doubted":0})"));
    const Time newest = std::max(time_, from_micros(known.at("newest")));
    Time doubted = from_micros(known.at("doubted"));
    if (may_have_read_more()) doubted = std::max(doubted, time_);
    if (is_plausible())
      pass_.set_bookmark(key, to_json_text({{"newest", to_micros(newest)}, {"doubted", to_micros(doubted)}}));
    const bool is_in_doubt = doubted != Time{} && newest - doubted <= kDoubtLife;
    Command task = command(EntityType::task, task_, {{"unresolved_reads", is_in_doubt}});
    task.time = newest + Duration{is_in_doubt ? 1 : 0};  // So that a doubt from an older log wins when it comes late.
    pass_.emit(std::move(task));
  }

  // Counted back from the newest log, as the store counts from the newest run.
  bool is_recent() {
    const Time newest = std::max(time_, parse_time(pass_.bookmark("newest").value_or("")).value_or(kNever));
    if (newest == time_ && is_plausible()) pass_.set_bookmark("newest", format_time(time_));
    return newest - time_ <= parse_duration(pass_.option("horizon").value_or("400d")).value();
  }

  Json outcome(bool is_abandoned) const {
    Json attrs{{"started", format_time(*application_.started)}, {"state", is_abandoned ? "aborted" : "running"}};
    if (is_abandoned || application_.ended) attrs["ended"] = format_time(time_);
    if (!application_.ended) return attrs;
    std::optional<std::string> error = application_.activity.failure();
    if (!error && application_.exit_code != 0) error = fmt::format("exit code {}", application_.exit_code);
    attrs["state"] = error ? "failed" : "success";
    if (error) attrs["error"] = *error;
    return attrs;
  }

  void add_writes(Json& attrs) const {
    double files = 0;
    double bytes = 0;
    for (const auto& [ref, output] : data_.outputs()) {
      if (!output.written) continue;
      const auto [its_files, its_bytes] = *output.written;
      attrs["writes"].push_back({{"table", json_of(ref)}, {"files", its_files}, {"bytes", its_bytes}});
      files += static_cast<double>(its_files);
      bytes += static_cast<double>(its_bytes);
    }
    if (!attrs.contains("writes") && !committed_outputs().empty()) return;
    attrs.update({{"files_written", std::llround(files)}, {"bytes_written", std::llround(bytes)}});
  }

  void send_run(bool is_abandoned) {
    Json attrs{{"task", task_.name}, {"spark_app", application_.name}, {"application_id", application_.id}};
    if (!application_.attempt.empty()) attrs["application_attempt"] = application_.attempt;
    if (!application_.user.empty()) attrs["user"] = application_.user;
    if (!application_.version.empty()) attrs["spark_version"] = application_.version;
    // A scheduler's run begins before the application and may go on after it.
    const Json own_outcome = outcome(is_abandoned);
    for (const auto& attr : own_outcome.items()) attrs[(has_parent_ ? "application_" : "") + attr.key()] = attr.value();
    if (!data_.unresolved().empty()) attrs["unresolved"] = data_.unresolved();
    if (application_.is_partial) {
      attrs["partial"] = true;
    } else {
      attrs.update(application_.usage.attributes(application_.naming.settings, time_));
      add_writes(attrs);
    }
    Command run = command(EntityType::run, {task_.ns, run_name_}, attrs);
    run.inputs.emplace(data_.inputs().begin(), data_.inputs().end());
    run.outputs = committed_outputs();
    // The store applies these when the run succeeds, so a later event of the log must not be able to undo them.
    if (application_.ended) {
      run.drops = data_.drops();
      run.renames = data_.renames();
    }
    pass_.emit(std::move(run));
  }

  Pass& pass_;
  const Application& application_;
  const DataFlow& data_;
  Time time_;
  Ref task_;
  std::string run_name_;
  bool has_parent_ = false;
};

}  // namespace

void report(Pass& pass, const Application& application, bool is_abandoned) {
  Reporter(pass, application).send(is_abandoned);
}

}  // namespace steward::spark
