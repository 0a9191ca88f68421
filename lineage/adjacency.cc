#include "lineage/adjacency.h"

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>

namespace steward {

struct Adjacency::Rows {
  Rows(NodeId nodes, const std::vector<Arc>& arcs)
      : graph(boost::edges_are_unsorted_multi_pass, arcs.begin(), arcs.end(), nodes) {}

  boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property, boost::no_property,
                                     NodeId, std::size_t>
      graph;
};

Adjacency::Adjacency(NodeId nodes, const std::vector<Arc>& arcs) : rows_(std::make_shared<Rows>(nodes, arcs)) {}

NodeId Adjacency::node_count() const {
  return rows_ ? boost::num_vertices(rows_->graph) : 0;
}

std::size_t Adjacency::arc_count() const {
  return rows_ ? boost::num_edges(rows_->graph) : 0;
}

std::vector<NodeId> Adjacency::components() const {
  std::vector<NodeId> numbers(node_count());
  if (numbers.empty()) return numbers;
  const auto index = boost::get(boost::vertex_index, rows_->graph);
  boost::strong_components(rows_->graph, boost::make_iterator_property_map(numbers.begin(), index));
  return numbers;
}

std::span<const NodeId> Adjacency::operator[](NodeId id) const {
  if (id >= node_count()) return {};
  const auto [begin, end] = boost::adjacent_vertices(id, rows_->graph);
  return {begin, end};
}

}  // namespace steward
