#pragma once

#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "lineage/names.h"

namespace steward {

using Arc = std::pair<NodeId, NodeId>;

// An immutable directed graph: Boost.Graph's compressed sparse rows, four bytes an arc. Copies share it.
class Adjacency {
 public:
  Adjacency() = default;
  Adjacency(NodeId nodes, const std::vector<Arc>& arcs);

  NodeId node_count() const;
  std::size_t arc_count() const;

  // The heads of the node's arcs, in the order in which they were given. Empty for an id beyond the graph.
  std::span<const NodeId> operator[](NodeId id) const;

  // Numbers each node's strongly connected component, so that no arc leads to a higher number.
  std::vector<NodeId> components() const;

 private:
  struct Rows;
  std::shared_ptr<const Rows> rows_;
};

}  // namespace steward
