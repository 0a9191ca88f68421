#include "agents/spark/application.h"

#include <simdjson.h>

#include <algorithm>
#include <charconv>

#include "agents/spark/patterns.h"
#include "protocol/secrets.h"

namespace steward::spark {
namespace {

constexpr std::size_t kMostDepth = 4096;  // A plan takes two levels for each operator.
constexpr std::size_t kMostErrorBytes = 500;

// A part of an event, which may be absent.
class Value {
 public:
  explicit Value(simdjson::simdjson_result<simdjson::dom::element> element) : element_(std::move(element)) {}

  Value operator[](std::string_view key) const { return Value(element_[key]); }

  std::optional<std::string_view> find_text() const { return as<std::string_view>(); }
  std::optional<std::int64_t> find_number() const { return as<std::int64_t>(); }
  std::string_view text() const { return find_text().value_or(""); }
  // No count is negative, or so large that adding two would overflow.
  std::int64_t count() const { return std::clamp<std::int64_t>(find_number().value_or(0), 0, INT64_MAX / 4); }

  Time time() const {
    constexpr std::int64_t kLastMillisecond = 253'402'300'799'999;  // Of the year 9999.
    return from_micros(std::min(count(), kLastMillisecond) * 1000);
  }

  std::vector<Value> items() const {
    std::vector<Value> items;
    if (const auto list = as<simdjson::dom::array>()) {
      items.reserve(list->size());
      for (simdjson::dom::element item : *list) items.emplace_back(std::move(item));  // NOLINT(*-move-const-arg)
    }
    return items;
  }

  void copy_texts(Properties& into) const {
    const auto members = as<simdjson::dom::object>();
    if (!members) return;
    for (const auto [key, value] : *members) {
      if (value.is_string()) into[std::string(key)] = value.get_string().value_unsafe();
    }
  }

 private:
  template <class T>
  std::optional<T> as() const {
    T value;
    return element_.get(value) == simdjson::SUCCESS ? std::optional(value) : std::nullopt;
  }

  simdjson::simdjson_result<simdjson::dom::element> element_;
};

std::string error_text(std::string_view message) {
  return without_secrets(message.substr(0, message.find('\n', 1))).substr(0, kMostErrorBytes);
}

StageKey stage_key(const Value& holder) {
  return {holder["Stage ID"].count(), holder["Stage Attempt ID"].count()};
}

std::optional<Execution::Counter> counter_named(std::string_view metric) {
  if (metric == "number of written files" || metric == "number of added data files") return Execution::Counter::files;
  const bool is_size = metric.ends_with("written output") || metric == "total size of added files (bytes)";
  return is_size ? std::optional(Execution::Counter::bytes) : std::nullopt;
}

}  // namespace

class EventReader::Impl {
 public:
  explicit Impl(Application& application) : application_(application), activity_(application.activity) {
    static_cast<void>(parser_.allocate(0, kMostDepth) == simdjson::SUCCESS);  // A failure would recur in parse().
  }

  std::optional<std::string> read(std::string_view line, std::size_t spare) {
    const Value event(parser_.parse(line.data(), line.size(), spare < simdjson::SIMDJSON_PADDING));
    const std::optional<std::string_view> kind = event["Event"].find_text();
    if (!kind) {
      const simdjson::error_code error = parser_.parse(line.data(), line.size()).error();
      if (error == simdjson::DEPTH_ERROR) return "it is nested deeper than the limit of 4096 levels";
      return error == simdjson::SUCCESS ? "it has no 'Event'" : "it is not JSON";
    }
    const auto handler = handlers().find(kind->substr(kind->find_last_of(".$") + 1));
    if (handler != handlers().end()) (this->*handler->second)(event);
    return std::nullopt;
  }

 private:
  using Handlers = std::map<std::string_view, void (Impl::*)(const Value&)>;

  static const Handlers& handlers() {
    static const Handlers all{
        {"SparkListenerLogStart", &Impl::start_log},
        {"SparkListenerEnvironmentUpdate", &Impl::read_environment},
        {"SparkListenerApplicationStart", &Impl::start_application},
        {"SparkListenerApplicationEnd", &Impl::end_application},
        {"SparkListenerExecutorAdded", &Impl::add_executor},
        {"SparkListenerExecutorRemoved", &Impl::remove_executor},
        {"SparkListenerStageExecutorMetrics", &Impl::read_executor_metrics},
        {"SparkListenerJobStart", &Impl::start_job},
        {"SparkListenerJobEnd", &Impl::end_job},
        {"SparkListenerStageCompleted", &Impl::end_stage},
        {"SparkListenerTaskEnd", &Impl::end_task},
        {"SparkListenerSQLExecutionStart", &Impl::start_execution},
        {"SparkListenerSQLAdaptiveExecutionUpdate", &Impl::update_execution},
        {"SparkListenerDriverAccumUpdates", &Impl::read_counts},
        {"SparkListenerSQLExecutionEnd", &Impl::end_execution},
        {"CreateTableEvent", &Impl::create_table},
        {"DropTableEvent", &Impl::drop_table},
        {"RenameTableEvent", &Impl::rename_table},
        {"QueryProgressEvent", &Impl::read_progress},
        {"QueryTerminatedEvent", &Impl::end_query},
    };
    return all;
  }

  Time see(const Value& time) {
    application_.last_seen = std::max(application_.last_seen, time.time());
    return time.time();
  }

  void start_log(const Value& event) { application_.version = event["Spark Version"].text(); }

  void read_environment(const Value& event) {
    event["Hadoop Properties"].copy_texts(application_.naming.settings);
    event["Spark Properties"].copy_texts(application_.naming.settings);
  }

  void start_application(const Value& event) {
    application_.name = event["App Name"].text();
    application_.id = event["App ID"].text();
    application_.attempt = event["App Attempt ID"].text();
    application_.user = event["User"].text();
    if (event["Timestamp"].count() > 0) application_.started = see(event["Timestamp"]);
  }

  void end_application(const Value& event) {
    application_.ended = event["Timestamp"].count() > 0 ? see(event["Timestamp"]) : application_.last_seen;
    application_.exit_code = event["ExitCode"].find_number().value_or(0);
  }

  void add_executor(const Value& event) {
    application_.usage.add_executor(std::string(event["Executor ID"].text()),
                                    event["Executor Info"]["Total Cores"].count(), see(event["Timestamp"]));
  }

  void remove_executor(const Value& event) {
    application_.usage.remove_executor(std::string(event["Executor ID"].text()), see(event["Timestamp"]));
  }

  void read_executor_metrics(const Value& event) {
    application_.usage.see_heap(std::string(event["Executor ID"].text()),
                                event["Executor Metrics"]["JVMHeapMemory"].count());
  }

  void start_job(const Value& event) {
    see(event["Submission Time"]);
    const std::string_view digits = event["Properties"]["spark.sql.execution.id"].text();
    Id execution = 0;
    const bool is_sql = std::from_chars(digits.begin(), digits.end(), execution).ec == std::errc();
    const std::vector<Value> ids = event["Stage IDs"].items();
    std::vector<Id> stages(ids.size());
    std::ranges::transform(ids, stages.begin(), &Value::count);
    activity_.start_job(event["Job ID"].count(), is_sql ? std::optional(execution) : std::nullopt, std::move(stages));
  }

  void end_job(const Value& event) {
    see(event["Completion Time"]);
    const Value result = event["Job Result"];
    std::optional<std::string> error;
    if (result["Result"].text() == "JobFailed") error = error_text(result["Exception"]["Message"].text());
    activity_.end_job(event["Job ID"].count(), error);
  }

  void end_stage(const Value& event) {
    static const RE2 scope_name(R"re("name":"(.*)")re");
    const Value stage = event["Stage Info"];
    const Execution* execution = activity_.execution_of_stage(stage["Stage ID"].count());
    bool is_skew_split = false;
    for (const Value& rdd : stage["RDD Info"].items()) {
      const std::string scope = capture(rdd["Scope"].text(), scope_name);
      is_skew_split = is_skew_split || (execution != nullptr && execution->split_operators.contains(scope));
      read_rdd(scope, rdd["Name"].text());
    }
    const Time ended = see(stage["Completion Time"]);
    const Time began = stage["Submission Time"].count() > 0 ? stage["Submission Time"].time() : ended;
    application_.usage.end_stage(stage_key(stage), ended - began, is_skew_split);
  }

  // An RDD that is read from files is named after their paths. One that is saved, or read from elsewhere, does not say
  // where.
  void read_rdd(const std::string& method, std::string_view name) {
    static const RE2 reading("(text|sequence|object|hadoop|newAPIHadoop)File|wholeTextFiles|binaryFiles");
    Effects effects;
    if (method.starts_with("saveAs")) {
      effects.unresolved_writes.insert("a write by " + method);
    } else if (method == "hadoopRDD" || method == "newAPIHadoopRDD") {
      effects.unresolved_reads.insert("a read by " + method);
    } else if (RE2::FullMatch(method, reading)) {
      for (const std::string_view path : split(name, ",")) {
        if (const std::optional<Dataset> dataset = application_.naming.path(path)) effects.reads.insert(*dataset);
      }
    }
    activity_.data().add(effects, true);
  }

  void end_task(const Value& event) {
    const Value info = event["Task Info"];
    const Value metrics = event["Task Metrics"];
    const Value shuffle = metrics["Shuffle Read Metrics"];
    see(info["Finish Time"]);
    application_.usage.see_heap(std::string(info["Executor ID"].text()),
                                event["Task Executor Metrics"]["JVMHeapMemory"].count());
    const TaskMetrics task{
        .run_ms = metrics["Executor Run Time"].count(),
        .cpu_ns = metrics["Executor CPU Time"].count() + metrics["Executor Deserialize CPU Time"].count(),
        .gc_ms = metrics["JVM GC Time"].count(),
        .memory_spill_bytes = metrics["Memory Bytes Spilled"].count(),
        .disk_spill_bytes = metrics["Disk Bytes Spilled"].count(),
        .input_bytes = metrics["Input Metrics"]["Bytes Read"].count(),
        .output_bytes = metrics["Output Metrics"]["Bytes Written"].count(),
        .shuffle_read_bytes = shuffle["Remote Bytes Read"].count() + shuffle["Local Bytes Read"].count(),
        .shuffle_write_bytes = metrics["Shuffle Write Metrics"]["Shuffle Bytes Written"].count(),
        .shuffle_records = shuffle["Total Records Read"].count()};
    application_.usage.add_task(stage_key(event), task, event["Task End Reason"]["Reason"].text() == "Success");
  }

  void start_execution(const Value& event) {
    static const RE2 stream_run(R"((?:\n|<br/>)runId = ([\w-]+))");
    see(event["time"]);
    Execution& execution =
        activity_.start_execution(event["executionId"].count(), event["rootExecutionId"].find_number());
    if (execution.stream.empty()) execution.stream = capture(event["description"].text(), stream_run);
    const std::string_view description = event["physicalPlanDescription"].text();
    read_plan(event["sparkPlanInfo"], description, "", execution);
    if (execution.effects.is_wrapper) execution.described = described_reads(application_.naming, description);
  }

  void update_execution(const Value& event) {
    Execution* execution = activity_.execution(event["executionId"].count());
    if (execution != nullptr) read_plan(event["sparkPlanInfo"], std::nullopt, "", *execution);
  }

  // A later plan, which comes without `description`, touches no data that the first did not. `fused` is the operator
  // that the node was compiled into, which is all that a stage shows of it.
  void read_plan(const Value& plan, std::optional<std::string_view> description, std::string_view fused,
                 Execution& execution) {
    const PlanNode node{plan["nodeName"].text(), plan["simpleString"].text(), plan["metadata"]["Location"].text()};
    if (node.name == "CommandResult") return;  // It only shows again what has run.
    const std::vector<Value> children = plan["children"].items();
    if (description) {
      if (node.name == "InMemoryTableScan" && children.empty()) {
        read_described_scans(application_.naming, *description, execution.effects);
      }
      read_scan(application_.naming, node, !execution.stream.empty(), execution.effects);
      read_command(application_.naming, node, *description, execution.effects);
    }
    if (node.name.starts_with("WholeStageCodegen")) fused = node.name;
    if (node.name == "InputAdapter") fused = "";
    if (contains(node.name, "skew=true")) execution.split_operators.emplace(fused.empty() ? node.name : fused);
    for (const Value& metric : plan["metrics"].items()) {
      const std::optional<Execution::Counter> counter = counter_named(metric["name"].text());
      if (counter) execution.counters[metric["accumulatorId"].count()] = *counter;
    }
    for (const Value& child : children) read_plan(child, description, fused, execution);
  }

  void read_counts(const Value& event) {
    Execution* execution = activity_.execution(event["executionId"].count());
    if (execution == nullptr) return;
    for (const Value& update : event["accumUpdates"].items()) {
      const std::vector<Value> pair = update.items();
      if (pair.size() != 2 || !execution->counters.contains(pair[0].count())) continue;
      execution->counts[pair[0].count()] = std::min(pair[1].count(), std::int64_t{1} << 50U);
    }
  }

  void end_execution(const Value& event) {
    see(event["time"]);
    const std::optional<std::string_view> error = event["errorMessage"].find_text();
    activity_.end_execution(event["executionId"].count(), error ? std::optional(error_text(*error)) : std::nullopt);
  }

  Ref table_in(const Value& event, std::string_view key = "name") const {
    const std::string name = std::string(event["database"].text()) + '.' + std::string(event[key].text());
    return application_.naming.table(name).value_or(Dataset{}).ref;
  }

  void create_table(const Value& event) { activity_.data().create(table_in(event)); }
  void drop_table(const Value& event) { activity_.data().drop(table_in(event)); }
  void rename_table(const Value& event) { activity_.data().rename(table_in(event), table_in(event, "newName")); }

  void read_progress(const Value& event) {
    const Value progress = event["progress"];
    const std::string run(progress["runId"].text());
    for (const Value& source : progress["sources"].items()) {
      read_stream_source(application_.naming, source["description"].text(), source["endOffset"].text(),
                         activity_.stream(run));
    }
    read_stream_sink(application_.naming, progress["sink"]["description"].text(), activity_.stream(run));
    activity_.commit_stream(run);
  }

  void end_query(const Value& event) {
    if (const auto error = event["exception"].find_text()) activity_.fail_stream(error_text(*error));
  }

  Application& application_;
  Activity& activity_;
  simdjson::dom::parser parser_;
};

EventReader::EventReader(Application& application) : impl_(std::make_unique<Impl>(application)) {}

EventReader::~EventReader() = default;

std::optional<std::string> EventReader::read(std::string_view line, std::size_t spare) {
  return impl_->read(line, spare);
}

}  // namespace steward::spark
