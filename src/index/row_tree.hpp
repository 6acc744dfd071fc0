#pragma once

#include <algorithm>
#include <memory>

#include "geometry/box_tree.hpp"
#include "index/indexed_layer.hpp"
#include "runtime/workers.hpp"
#include "tacheo/array.hpp"

namespace tacheo {

// A box tree over the non-empty rows of a layer, or over their pieces, in Hilbert order.
class RowTree {
 public:
  enum class Items : uint8_t { kRows, kPieces };

  // Each row's boxes are grown by its reach, if any are given.
  RowTree(const LayerView& layer, Items items, std::span<const double> reaches, Workers& workers);

  static std::shared_ptr<const RowTree> of(const IndexedLayer& layer, Workers& workers,
                                           Items items = Items::kRows);

  BoxTree tree() const { return {nodes_.data(), {0, static_cast<uint32_t>(order_.size())}, box_}; }
  // Each item's row.
  const Array<uint32_t>& order() const { return order_; }
  const Array<Box>& nodes() const { return nodes_; }

  // Empty in a tree of rows.
  const Array<Box>& piece_boxes() const { return piece_boxes_; }

  // Calls visit(row) for the rows of each leaf that overlaps the window, until it returns true.
  template <class Visit>
  bool rows_near(const Box& window, Visit visit) const {
    return tree().search([&](const Box& box, Node) { return window.overlaps(box); },
                         [&](Node leaf) {
                           return std::any_of(order_.data() + leaf.first, order_.data() + leaf.end(), visit);
                         });
  }

 private:
  template <class BoxOf, class AddressOf>
  void arrange(size_t items, BoxOf box_of, AddressOf address_of, Workers& workers);

  Array<uint32_t> order_;
  Array<Box> nodes_;
  Array<Box> piece_boxes_;
  Box box_ = Box::none();
};

// Cuts a tree into subtrees of at most `items` items, in order.
std::vector<Node> split_tree(Node root, size_t items);

}  // namespace tacheo
