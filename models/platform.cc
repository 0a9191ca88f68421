#include "models/platform.h"

#include <numeric>

#include "base/sorted.h"
#include "models/batch/nights.h"
#include "models/batch/resources.h"
#include "models/tasks/reach.h"

namespace steward {
namespace {

constexpr Duration kShortestRecency = Days{8};
constexpr Duration kRecencyWithoutRhythm = Days{35};

// Thousands of tasks share a few schedules.
class Schedules {
 public:
  explicit Schedules(Zone zone) : zone_(std::move(zone)) {}

  std::shared_ptr<const Schedule> of(const Attributes& task) {
    if (task.find("schedule") == nullptr) return nullptr;
    const std::string text = task.text("schedule").value_or("");
    const std::string zone = task.text("timezone").value_or("");
    std::shared_ptr<const Schedule>& known = known_[{text, zone}];
    if (!known) known = std::make_shared<const Schedule>(parse(text, zone));
    return known;
  }

 private:
  Schedule parse(std::string_view text, const std::string& zone) const {
    constexpr std::string_view kEvery = "@every ";
    Schedule schedule{Cron::parse(text), std::nullopt, Zone::named(zone).value_or(zone_)};
    if (schedule.cron) schedule.period = schedule.cron->period();
    if (text.starts_with(kEvery)) schedule.period = parse_duration(text.substr(kEvery.size()));
    return schedule;
  }

  Zone zone_;
  std::map<std::pair<std::string, std::string>, std::shared_ptr<const Schedule>> known_;
};

// Retries and the copies of a mapped task are no rhythm.
std::optional<Duration> rhythm_of(std::span<const Run> runs) {
  constexpr std::size_t kEnoughGaps = 15;
  std::vector<double> gaps;
  for (std::size_t i = runs.size(); i > 1 && gaps.size() < kEnoughGaps; --i) {
    const Run& earlier = runs[i - 2];
    const Run& later = runs[i - 1];
    if (earlier.state == RunState::failed || is_same_occasion(earlier, later)) continue;
    gaps.push_back(in_seconds(later.began() - earlier.began()));
  }
  if (gaps.empty()) return std::nullopt;
  return from_seconds(median(std::move(gaps)));
}

Sensor sensor_of(const Attributes& task) {
  const Field* field = task.find("sensor");
  if (field == nullptr || field->value == "false") return Sensor::none;
  if (field->value == R"("time")") return Sensor::time;
  return field->value == R"("task")" ? Sensor::task : Sensor::other;
}

// Not every sender says that a job is a stream. One that no clock starts and that has never ended is taken for one.
bool is_batch_job(const Attributes& task, std::span<const Run> runs, Time latest) {
  if (const std::optional<std::string> processing = task.text("processing")) return processing == "batch";
  if (const std::optional<std::string> schedule = task.text("schedule")) return schedule != "@continuous";
  const auto has_ended = [](const Run& run) { return run.state != RunState::running; };
  if (runs.empty() || std::ranges::any_of(runs, has_ended)) return true;
  const bool is_in_a_batch = runs.front().scheduled != kNever || !runs.front().batch.text().empty();
  return is_in_a_batch && latest - runs.front().began() < Days{1};
}

Task describe(NodeId id, const Attributes& attributes, std::span<const Run> runs, Time latest, Schedules& schedules) {
  const Field* paused = attributes.find("paused");
  Task task{.id = id,
            .is_batch = is_batch_job(attributes, runs, latest),
            .is_paused = paused != nullptr && paused->value == "true",
            .sensor = sensor_of(attributes),
            .schedule = schedules.of(attributes),
            .runs = runs};
  task.period = task.schedule && task.schedule->period ? task.schedule->period : rhythm_of(runs);
  const Duration recency = task.period ? std::max(kShortestRecency, *task.period * 3 / 2) : kRecencyWithoutRhythm;
  task.is_current = !task.is_paused && !runs.empty() && latest - runs.back().began() <= recency;
  return task;
}

}  // namespace

Platform::Platform(const ModelInput& input) : input_(input), index_(input.snapshot.size(), kNoTask) {
  Schedules schedules(input.settings.zone);
  ResourceBook book(input.snapshot);
  for (const NodeId id : input.snapshot.all(EntityType::task)) {
    const Attributes attributes = input.snapshot.attributes(id);
    if (attributes.text("job_type") == "dag") continue;
    index_[id] = static_cast<TaskIndex>(tasks_.size());
    Task& task = tasks_.emplace_back(describe(id, attributes, input.history.runs(id), latest(), schedules));
    if (task.sensor == Sensor::none) task.needs = book.needs_of(input.snapshot.key(id).ref.ns, attributes);
  }
  resources_ = book.resources();
  link_tasks();
  order_tasks();
}

void Platform::link_tasks() {
  std::vector<Arc> writers;
  std::vector<Arc> bases;
  for (Task& task : tasks_) {
    for (const Edge& edge : snapshot().edges(task.id, Direction::upstream)) {
      if (!is_job(snapshot().key(edge.from).type)) {
        task.inputs.push_back(edge.from);
      } else if (index_[edge.from] != kNoTask && edge.from != task.id) {
        (edge.is_dependency ? task.awaited : task.fed_by).push_back(index_[edge.from]);
      }
    }
    sort_unique(task.inputs);
    sort_unique(task.awaited);
    sort_unique(task.fed_by);
  }
  for (NodeId id = 0; id < snapshot().size(); ++id) {
    const EntityType type = snapshot().key(id).type;
    if (is_job(type) || !is_graph_node(type) || !snapshot().exists(id)) continue;
    NodeId previous = kNoNode;
    for (const Edge& edge : snapshot().edges(id, Direction::upstream)) {
      if (std::exchange(previous, edge.from) == edge.from) continue;
      if (index_[edge.from] != kNoTask) {
        writers.emplace_back(id, edge.from);
        tasks_[index_[edge.from]].outputs.push_back(id);
      } else if (snapshot().key(edge.from).type == EntityType::table) {
        bases.emplace_back(id, edge.from);
      }
    }
  }
  writers_ = Adjacency(snapshot().size(), writers);
  bases_ = Adjacency(snapshot().size(), bases);
}

void Platform::order_tasks() {
  const Reach waits(static_cast<NodeId>(tasks_.size()), declared_waits(*this));
  const std::vector<std::uint32_t>& levels = waits.levels();
  std::vector<TaskIndex> order(tasks_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](TaskIndex index) { return std::pair(levels[index], index); });
  std::vector<TaskIndex> place(tasks_.size());
  for (TaskIndex index = 0; index < order.size(); ++index) place[order[index]] = index;

  std::vector<Task> ordered(tasks_.size());
  for (TaskIndex old = 0; old < tasks_.size(); ++old) {
    Task& task = ordered[place[old]] = std::move(tasks_[old]);
    task.level = levels[old];
    index_[task.id] = place[old];
    for (std::vector<TaskIndex>* list : {&task.awaited, &task.fed_by}) {
      for (TaskIndex& index : *list) index = place[index];
      std::ranges::sort(*list);
    }
  }
  tasks_ = std::move(ordered);
  for (TaskIndex index = 0; index < tasks_.size(); ++index) {
    for (const TaskIndex awaited : tasks_[index].awaited) tasks_[awaited].waiters.push_back(index);
    for (const TaskIndex source : tasks_[index].fed_by) tasks_[source].feeds.push_back(index);
  }
}

std::vector<NodeId> Platform::with_bases(std::vector<NodeId> tables) const {
  if (std::ranges::any_of(tables, [&](NodeId table) { return !bases_[table].empty(); })) {
    std::set<NodeId> seen(tables.begin(), tables.end());
    for (std::size_t next = 0; next < tables.size(); ++next) {
      for (const NodeId base : bases_[tables[next]]) {
        if (seen.insert(base).second) tables.push_back(base);
      }
    }
  }
  sort_unique(tables);
  return tables;
}

std::vector<TaskIndex> Platform::writers(NodeId table) const {
  std::vector<TaskIndex> found;
  for (const NodeId each : with_bases({table})) {
    for (const NodeId writer : writers_[each]) found.push_back(index_[writer]);
  }
  sort_unique(found);
  return found;
}

const Grading& Platform::grading() const {
  if (!grading_) grading_.emplace(snapshot());
  return *grading_;
}

const std::vector<Night>& Platform::nights() const {
  if (!nights_) nights_ = gather_nights(*this);
  return *nights_;
}

}  // namespace steward
