#include "protocol/openlineage.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/json_fwd.h"
#include "base/text.h"
#include "protocol/openlineage_attrs.h"
#include "protocol/openlineage_flows.h"

namespace steward {
namespace {

constexpr std::string_view kAgent = "openlineage";

struct EventType {
  std::string_view name;
  std::string_view state;
  std::string_view time_attr;
};

constexpr std::array<EventType, 6> kEventTypes{{{"START", "running", "started"},
                                                {"RUNNING", "running", ""},
                                                {"COMPLETE", "success", "ended"},
                                                {"FAIL", "failed", "ended"},
                                                {"ABORT", "aborted", "ended"},
                                                {"OTHER", "", ""}}};

const EventType& event_type_of(const EventObject& event) {
  const std::string_view name = event.find_text("eventType").value_or("OTHER");
  const auto* type = std::ranges::find(kEventTypes, to_upper(name), &EventType::name);
  if (type != kEventTypes.end()) return *type;
  std::vector<std::string_view> known(kEventTypes.size());
  std::ranges::transform(kEventTypes, known.begin(), &EventType::name);
  throw Error(fmt::format("unknown eventType '{}'; {}", printable(name, 80), suggest(name, known)));
}

void overwrite(AttrMap& attrs, AttrMap newer) {
  for (auto& [key, value] : newer) attrs[key] = std::move(value);
}

std::vector<Ref> list_of(const std::set<Ref>& refs) {
  return {refs.begin(), refs.end()};
}

// dbt-ol's run ids are random, and dbt records them nowhere. So the build of a node takes the name that the agent `dbt`
// gives it, and both add to one run. The job of a model's tests carries that model's node too.
std::optional<std::string> dbt_build_name(const EventObject& event) {
  const auto text_at = [&](std::string_view pointer) {
    std::string_view text;
    return event.element().at_pointer(pointer).get(text) == simdjson::SUCCESS ? text : std::string_view();
  };
  const std::string_view invocation = text_at("/run/facets/dbt_run/invocation_id");
  if (invocation.empty()) return std::nullopt;
  const std::string_view node = text_at("/job/facets/dbt_node/unique_id");
  const std::string_view type = text_at("/job/facets/jobType/jobType");
  const bool is_build = type == "MODEL" || type == "SEED" || type == "SNAPSHOT";
  if (!is_build || node.empty()) return std::nullopt;
  std::string name = fmt::format("{}/{}", node, invocation);
  if (name.size() > kMaxNameBytes || name.find('\0') != std::string::npos) return std::nullopt;
  return name;
}

// One entry of an event's inputs or outputs, or the subject of a dataset event.
struct Dataset {
  enum class Role : std::uint8_t { input, output, subject };

  Role role = Role::subject;
  DatasetName given;
  std::vector<Facet> facets;
  Ref table;  // Its canonical name.
  std::optional<std::string> location;
  bool dropped = false;
  std::optional<Ref> previous;  // Its name before a rename.
};

// All that an event says about one table.
struct TableNews {
  AttrMap attrs;
  std::optional<Ref> alias_of;
  std::optional<Ref> renamed_from;
  std::optional<std::vector<Ref>> inputs;
};

class Translator {
 public:
  Translator(JsonElement event, std::size_t event_bytes)
      : event_(event, ""), time_(event_.time("eventTime")), facets_(event_bytes) {}

  Decoded translate() {
    if (event_.find("run")) {
      translate_run_event();
    } else if (event_.find("job")) {
      translate_job_event();
    } else if (event_.find("dataset")) {
      translate_dataset_event();
    } else {
      throw Error("an OpenLineage event needs 'run' and 'job', or 'job', or 'dataset'");
    }
    emit_edges();
    return {.commands = std::move(commands_), .openlineage = true, .dropped_facets = facets_.dropped()};
  }

 private:
  void translate_run_event() {
    const EventObject run = event_.object("run");
    const std::string_view run_id = run.name("runId");
    const Ref job = event_.object("job").job_ref();
    AttrMap run_attrs = read_run_attrs(run, job);
    AttrMap task_attrs = read_job(job);
    // The run's parent takes precedence over the job's.
    const auto parent = run_attrs.find("parent_task");
    if (parent != run_attrs.end() && parent->second != ref_json(job)) task_attrs["parent"] = parent->second;

    const std::optional<std::string> build = dbt_build_name(event_);
    if (build) run_attrs["run_id"] = json_string(run_id);

    emit_tables();
    emit(EntityType::task, job, std::move(task_attrs));
    Command& command = emit(EntityType::run, {job.ns, build.value_or(std::string(run_id))}, std::move(run_attrs));
    if (!inputs_.empty()) command.inputs = list_of(inputs_);
    if (!outputs_.empty()) command.outputs = list_of(outputs_);
    std::set<Ref> drops;
    for (const Dataset& dataset : datasets_) {
      if (dataset.dropped) drops.insert(dataset.table);
      if (dataset.previous) command.renames.push_back({*dataset.previous, dataset.table});
    }
    command.drops = list_of(drops);
  }

  void translate_job_event() {
    const Ref job = event_.object("job").job_ref();
    AttrMap attrs = read_job(job);
    emit_tables();
    Command& command = emit(EntityType::task, job, std::move(attrs));
    if (event_.find("inputs") || !inputs_.empty()) command.inputs = list_of(inputs_);
    if (event_.find("outputs") || !outputs_.empty()) command.outputs = list_of(outputs_);
  }

  void translate_dataset_event() {
    identify(event_.object("dataset"), Dataset::Role::subject);
    Dataset& dataset = datasets_.front();
    describe(dataset);
    if (!dataset.dropped) tables_[dataset.table].renamed_from = dataset.previous;
    emit_tables();
    if (!dataset.dropped) return;
    std::erase_if(commands_, [&](const Command& upsert) { return upsert.id == dataset.table; });
    emit(EntityType::table, dataset.table, {}).op = Op::remove;
  }

  AttrMap read_run_attrs(const EventObject& run, const Ref& job) {
    const EventType& type = event_type_of(event_);
    AttrMap attrs{{"task", json_string(job.name)}};
    if (!type.state.empty()) attrs["state"] = json_string(type.state);
    if (!type.time_attr.empty()) attrs.emplace(type.time_attr, json_string(format_time(time_)));
    for (const Facet& facet : facets_.list(run, "facets")) {
      facets_.attempt([&] { overwrite(attrs, run_facet_attrs(facet)); });
    }
    return attrs;
  }

  // Reads the job and its datasets, and gives the task's attributes.
  AttrMap read_job(const Ref& job) {
    // A symlink anywhere in the event counts for every mention of its name, so all are learnt first.
    for (const EventObject& input : event_.objects("inputs")) identify(input, Dataset::Role::input);
    for (const EventObject& output : event_.objects("outputs")) identify(output, Dataset::Role::output);
    for (Dataset& dataset : datasets_) {
      describe(dataset);
      if (dataset.role == Dataset::Role::input) inputs_.insert(dataset.table);
      if (dataset.role == Dataset::Role::output && !dataset.dropped) outputs_.insert(dataset.table);
    }
    AttrMap attrs;
    for (const Facet& facet : facets_.list(event_.object("job"), "facets")) {
      facets_.attempt([&] {
        overwrite(attrs, facet.name == "lineage" ? read_job_lineage(facet, job) : job_facet_attrs(facet, job));
      });
    }
    return attrs;
  }

  AttrMap read_job_lineage(const Facet& facet, const Ref& job) {
    if (facet.deleted) return {{"flows", "null"}};
    JobFlows flows = flows_.read_job_lineage(facet.body, job);
    inputs_.merge(flows.inputs);
    outputs_.merge(flows.outputs);
    return {{"flows", std::move(flows.pairs)}};
  }

  void identify(const EventObject& object, Dataset::Role role) {
    Dataset dataset{.role = role, .given = object.dataset_name()};
    dataset.table = dataset.given.table;
    dataset.location = location_of(dataset.table);
    for (const std::string_view key : {"facets", "inputFacets", "outputFacets"}) {
      for (Facet& facet : facets_.list(object, key)) {
        if (facet.name == "symlinks") {
          facets_.attempt([&] { read_symlinks(facet, dataset); });
        } else if (facet.name == "lifecycleStateChange") {
          facets_.attempt([&] { read_lifecycle(facet, dataset); });
        } else {
          dataset.facets.push_back(std::move(facet));
        }
      }
    }
    datasets_.push_back(std::move(dataset));
  }

  void read_symlinks(const Facet& facet, Dataset& dataset) {
    Aliases::Linked linked = aliases_.learn(dataset.given.table, facet);
    dataset.table = std::move(linked.table);
    if (!dataset.location) dataset.location = std::move(linked.location);
  }

  // To drop or move a partition is only to write its table.
  static void read_lifecycle(const Facet& facet, Dataset& dataset) {
    if (facet.deleted || dataset.given.is_partition) return;
    const std::string change = to_upper(facet.body.text("lifecycleStateChange"));
    dataset.dropped = change == "DROP";
    if (change != "RENAME" || !facet.body.find("previousIdentifier")) return;
    const DatasetName previous = facet.body.object("previousIdentifier").dataset_name();
    if (!previous.is_partition) dataset.previous = previous.table;
  }

  void describe(Dataset& dataset) {
    dataset.table = aliases_.resolve(dataset.table);
    if (dataset.previous) dataset.previous = aliases_.resolve(*dataset.previous);
    if (dataset.previous == dataset.table) dataset.previous.reset();
    if (dataset.dropped) return;
    if (dataset.location) tables_[dataset.table].attrs["location"] = json_string(*dataset.location);
    for (const Facet& facet : dataset.facets) facets_.attempt([&] { read_dataset_facet(facet, dataset.table); });
  }

  void read_dataset_facet(const Facet& facet, const Ref& table) {
    if (facet.name == "columnLineage") {
      if (!facet.deleted) flows_.read_column_lineage(facet.body, table);
    } else if (facet.name == "lineage") {
      const std::set<Ref> sources = facet.deleted ? std::set<Ref>() : flows_.read_dataset_lineage(facet.body, table);
      tables_[table].inputs = list_of(sources);
    } else {
      AttrMap attrs = dataset_facet_attrs(facet, table);
      overwrite(tables_[table].attrs, std::move(attrs));
    }
  }

  void emit_tables() {
    for (auto& [alias, table] : aliases_.all()) tables_[alias].alias_of = std::move(table);
    commands_.reserve(tables_.size() + 2);  // A task and a run may follow.
    for (auto& [table, news] : tables_) {
      Command& command = emit(EntityType::table, table, std::move(news.attrs));
      command.alias_of = std::move(news.alias_of);
      command.renamed_from = std::move(news.renamed_from);
      command.inputs = std::move(news.inputs);
    }
  }

  void emit_edges() {
    std::vector<FlowEdge> edges = flows_.take_edges();
    commands_.reserve(commands_.size() + edges.size());
    for (FlowEdge& edge : edges) {
      Command& command = emit(EntityType::edge, {}, {});
      command.from = std::move(edge.from);
      command.to = std::move(edge.to);
      command.set_attr("origin", R"("observed")");
      if (edge.use == FlowEdge::Use::value) command.set_attr("use", R"("value")");
      if (edge.use == FlowEdge::Use::indirect) command.set_attr("use", R"("indirect")");
    }
  }

  Command& emit(EntityType type, Ref id, AttrMap attrs) {
    Command command{.type = type, .id = std::move(id), .time = time_, .agent = std::string(kAgent)};
    command.attrs.reserve(attrs.size());
    for (auto& [key, value] : attrs) command.attrs.push_back({key, std::move(value)});
    return commands_.emplace_back(std::move(command));
  }

  EventObject event_;
  Time time_;
  FacetReader facets_;
  Aliases aliases_;
  FlowReader flows_{aliases_};
  std::vector<Dataset> datasets_;
  std::set<Ref> inputs_;
  std::set<Ref> outputs_;
  std::map<Ref, TableNews> tables_;
  std::vector<Command> commands_;
};

}  // namespace

Decoded translate_openlineage(JsonElement event, std::size_t event_bytes) {
  return Translator(event, event_bytes).translate();
}

}  // namespace steward
