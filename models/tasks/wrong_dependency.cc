#include <fmt/format.h>

#include "base/json.h"
#include "models/tasks/models.h"
#include "models/tasks/reach.h"
#include "models/unclear_lineage.h"

namespace steward {
namespace {

bool intersect(const std::vector<NodeId>& left, const std::vector<NodeId>& right) {
  return std::ranges::any_of(left, [&](NodeId id) { return std::ranges::binary_search(right, id); });
}

class Auditor {
 public:
  explicit Auditor(const Platform& platform)
      : platform_(platform),
        tasks_(platform.tasks()),
        flows_(data_flows(platform)),
        data_(count(), flows_),
        waits_(count(), declared_waits(platform)) {
    for (Arc& arc : flows_) std::swap(arc.first, arc.second);
    sources_ = Adjacency(count(), flows_);
  }

  std::vector<Finding> findings() {
    std::vector<Finding> found;
    for (const Task& task : tasks_) {
      const bool has_stopped = task.is_paused || (!task.runs.empty() && !task.is_current);
      if (has_stopped || !does_work(task)) continue;
      for (const TaskIndex awaited : task.awaited) {
        if (is_needless(task, tasks_[awaited])) found.push_back(describe(task, tasks_[awaited]));
      }
    }
    return found;
  }

 private:
  NodeId count() const { return static_cast<NodeId>(tasks_.size()); }
  TaskIndex index(const Task& task) const { return platform_.index_of(task); }

  static bool does_work(const Task& task) { return task.has_outputs() && task.sensor == Sensor::none; }

  // An empty list of inputs is as often a lack of knowledge as a fact.
  bool is_lineage_whole(const Task& task, bool of_inputs) const {
    const Attributes attributes = platform_.snapshot().attributes(task.id);
    const Field* unresolved = attributes.find("unresolved_reads");
    if (attributes.find("lineage_incomplete") != nullptr || !unclear_lineage(platform_.input(), task.id).empty())
      return false;
    if (!of_inputs) return true;
    if (unresolved != nullptr && unresolved->value == "true") return false;
    return !task.inputs.empty() || !task.fed_by.empty();
  }

  bool is_needless(const Task& task, const Task& awaited) {
    if (!does_work(awaited) || std::ranges::binary_search(sources_[index(task)], index(awaited))) return false;
    // The order of two writers, or of a reader and a later writer, matters though no data passes.
    const bool keeps_order =
        intersect(task.outputs, awaited.outputs) || intersect(task.outputs, platform_.with_bases(awaited.inputs));
    return !keeps_order && !data_.leads(index(awaited), index(task)) && is_lineage_whole(task, true) &&
           is_lineage_whole(awaited, false);
  }

  // Whatever waits for a source only through this dependency needs one of its own before it goes.
  Json waits_that_it_carries(const Task& task, const Task& awaited) {
    constexpr std::size_t kMostVisited = 200;
    const Arc arc{index(awaited), index(task)};
    Json carried = Json::array();
    std::vector<TaskIndex> below{index(task)};
    std::set<TaskIndex> seen;
    for (std::size_t next = 0; next < below.size() && next < kMostVisited; ++next) {
      const TaskIndex reader = below[next];
      for (const TaskIndex source : sources_[reader]) {
        if (std::ranges::binary_search(tasks_[reader].awaited, source) || !waits_.leads(source, arc.first)) continue;
        if (waits_.leads_without(source, reader, arc)) continue;
        carried.push_back({{"task", platform_.name(tasks_[reader])}, {"for", platform_.name(tasks_[source])}});
      }
      for (const TaskIndex waiter : tasks_[reader].waiters) {
        if (seen.insert(waiter).second) below.push_back(waiter);
      }
    }
    return carried;
  }

  // For each night, how much sooner the task would have been ready without it.
  std::vector<double> lost_minutes(const Task& task, const Task& awaited) const {
    std::vector<double> lost;
    for (const Night& night : platform_.nights()) {
      const Turn* turn = night.start > platform_.latest() - kCostWindow ? night.turn_of(index(task)) : nullptr;
      const Turn* needless = turn != nullptr ? night.turn_of(index(awaited)) : nullptr;
      if (needless == nullptr || !needless->has_ended() || needless->ended > turn->started) continue;
      Time ready = std::max(turn->due, night.start);
      const auto wait_for = [&](TaskIndex other) {
        const Turn* upstream = other != index(awaited) ? night.turn_of(other) : nullptr;
        if (upstream != nullptr && upstream->ended <= turn->started) ready = std::max(ready, upstream->ended);
      };
      std::ranges::for_each(task.awaited, wait_for);
      std::ranges::for_each(sources_[index(task)], wait_for);
      lost.push_back(std::max(0.0, in_seconds(needless->ended - ready)) / 60);
    }
    return lost;
  }

  Finding describe(const Task& task, const Task& awaited) {
    const std::vector<double> lost = lost_minutes(task, awaited);
    const Json carried = waits_that_it_carries(task, awaited);
    Finding finding{.kind = kWrongDependency,
                    .subject = task.id,
                    .summary = fmt::format("waits for {}, whose data it does not use", platform_.name(awaited)),
                    .remedy = fmt::format("remove its dependency on {}", platform_.name(awaited)),
                    .other = awaited.id};
    Json evidence{{"other", platform_.name(awaited)},
                  {"other_namespace", platform_.snapshot().key(awaited.id).ref.ns},
                  {"nights", lost.size()},
                  {"add_first", carried}};
    for (const double minutes : lost) finding.cost.delay_minutes += minutes;
    if (!lost.empty()) {
      const double mean = finding.cost.delay_minutes / static_cast<double>(lost.size());
      evidence["minutes"] = rounded(mean, 2);
      finding.summary +=
          mean > 0 ? fmt::format("; that costs {} a night", format_seconds(60 * mean)) : "; that has cost no time yet";
    }
    if (!carried.empty()) {
      finding.remedy +=
          fmt::format(", but first make {} wait for {}{}", carried[0].value("task", ""), carried[0].value("for", ""),
                      carried.size() > 1 ? fmt::format(" (and {} more in the evidence)", carried.size() - 1) : "");
    }
    finding.evidence = to_json_text(evidence);
    return finding;
  }

  const Platform& platform_;
  const std::vector<Task>& tasks_;
  std::vector<Arc> flows_;
  Reach data_;
  Reach waits_;
  Adjacency sources_;  // Each row is sorted.
};

}  // namespace

std::vector<Finding> find_wrong_dependencies(const Platform& platform) {
  return Auditor(platform).findings();
}

}  // namespace steward
