#pragma once

#include <memory>

#include "index/row_tree.hpp"

namespace tacheo {

// Fills a value for each node of a tree from its leaves up, by the nodes' slots. Returns the root's.
template <class T, class OfLeaf, class Merge>
T summarise(Node node, T* values, const OfLeaf& of_leaf, const Merge& merge) {
  if (node.is_leaf()) return values[node.slot()] = of_leaf(node);
  return values[node.slot()] = merge(summarise(node.left(), values, of_leaf, merge),
                                     summarise(node.right(), values, of_leaf, merge));
}

// A RowTree with what a search for neighbours also needs.
struct NearestTree {
  NearestTree(const IndexedLayer& layer, RowTree::Items items, Workers& workers);
  static std::shared_ptr<const NearestTree> of(const IndexedLayer& layer, Workers& workers);

  std::shared_ptr<const RowTree> rows;
  // The lowest row under each node. Ties go to the lowest row, so this lets a search pass over duplicates.
  Array<uint32_t> lowest_rows;
  Array<Point> points;               // in the tree's order, for a layer of single points
  bool has_ordinary_points = false;  // no square of a difference can overflow or underflow
};

}  // namespace tacheo
