#pragma once

#include "models/platform.h"

namespace steward {

// Answers whether one node of a directed graph leads to another. For one thread.
class Reach {
 public:
  Reach(NodeId nodes, std::vector<Arc> arcs);

  bool leads(NodeId from, NodeId to) { return leads_without(from, to, {kNoNode, kNoNode}); }
  bool leads_without(NodeId from, NodeId to, Arc left_out);
  bool is_in_one_cycle(NodeId left, NodeId right) const { return component_[left] == component_[right]; }

  // The length of the longest path into each node; a cycle counts as one node.
  const std::vector<std::uint32_t>& levels() const { return level_; }

 private:
  Adjacency forward_;
  Adjacency backward_;
  std::vector<NodeId> component_;
  std::vector<std::uint32_t> level_;
  std::vector<std::uint64_t> visits_;
  std::uint64_t search_ = 0;
};

// From each task to those that wait for it, by TaskIndex.
std::vector<Arc> declared_waits(const Platform& platform);
// From each task to those that read what it writes.
std::vector<Arc> data_flows(const Platform& platform);

// A reader that should wait for a writer and does not. Together they close no cycle.
struct Unawaited {
  TaskIndex writer = kNoTask;
  TaskIndex reader = kNoTask;
  std::vector<NodeId> tables;
};

// What to make of a reader whose waits nobody reports: a finding must not accuse it, and a plan must not rely on them.
enum class Waits : std::uint8_t { assume_right, assume_none };

std::vector<Unawaited> unawaited_writers(const Platform& platform, Waits unreported);

}  // namespace steward
