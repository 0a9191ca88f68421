#include "models/tasks/reach.h"

#include "base/sorted.h"

namespace steward {

Reach::Reach(NodeId nodes, std::vector<Arc> arcs)
    : forward_(nodes, arcs), component_(forward_.components()), level_(nodes), visits_(nodes) {
  for (Arc& arc : arcs) std::swap(arc.first, arc.second);
  backward_ = Adjacency(nodes, arcs);
  for (Arc& arc : arcs) arc = {component_[arc.first], component_[arc.second]};
  std::ranges::sort(arcs, std::greater());
  std::vector<std::uint32_t> by_component(nodes);
  for (const auto& [head, tail] : arcs) {
    if (head != tail) by_component[head] = std::max(by_component[head], by_component[tail] + 1);
  }
  for (NodeId node = 0; node < nodes; ++node) level_[node] = by_component[component_[node]];
}

// From both ends at once, always going on where that costs least. Else every question that passes a task which
// thousands wait for would visit them all.
bool Reach::leads_without(NodeId from, NodeId to, Arc left_out) {
  struct Side {
    const Adjacency& arcs;
    std::uint64_t mark;
    std::vector<NodeId> queue;
    std::size_t next = 0;
    std::size_t spent = 0;

    std::size_t cost() const { return spent + arcs[queue[next]].size(); }
  };
  if (from == to) return true;
  Side down{forward_, ++search_, {from}};
  Side up{backward_, ++search_, {to}};
  visits_[from] = down.mark;
  visits_[to] = up.mark;
  const auto may_lie_between = [&](NodeId node) {
    return (level_[node] > level_[from] || is_in_one_cycle(node, from)) &&
           (level_[node] < level_[to] || is_in_one_cycle(node, to));
  };
  while (down.next < down.queue.size() && up.next < up.queue.size()) {
    const bool goes_down = down.cost() <= up.cost();
    Side& side = goes_down ? down : up;
    const std::uint64_t goal = goes_down ? up.mark : down.mark;
    side.spent = side.cost();
    const NodeId node = side.queue[side.next++];
    for (const NodeId neighbour : side.arcs[node]) {
      if (left_out == (goes_down ? Arc(node, neighbour) : Arc(neighbour, node))) continue;
      if (visits_[neighbour] == goal) return true;
      if (visits_[neighbour] == side.mark || !may_lie_between(neighbour)) continue;
      visits_[neighbour] = side.mark;
      side.queue.push_back(neighbour);
    }
  }
  return false;
}

std::vector<Arc> declared_waits(const Platform& platform) {
  std::vector<Arc> arcs;
  for (const Task& task : platform.tasks()) {
    for (const TaskIndex awaited : task.awaited) arcs.emplace_back(awaited, platform.index_of(task));
  }
  return arcs;
}

std::vector<Arc> data_flows(const Platform& platform) {
  std::vector<Arc> arcs;
  for (const Task& task : platform.tasks()) {
    std::vector<TaskIndex> sources = task.fed_by;
    for (const NodeId table : task.inputs) std::ranges::copy(platform.writers(table), std::back_inserter(sources));
    sort_unique(sources);
    for (const TaskIndex source : sources) {
      if (source != platform.index_of(task)) arcs.emplace_back(source, platform.index_of(task));
    }
  }
  return arcs;
}

}  // namespace steward
