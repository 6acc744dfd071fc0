#include "index/row_tree.hpp"

#include "geometry/hilbert.hpp"
#include "index/pieces.hpp"
#include "runtime/memory.hpp"

namespace tacheo {

template <class BoxOf, class AddressOf>
void RowTree::arrange(size_t items, BoxOf box_of, AddressOf address_of, Workers& workers) {
  order_.reserve(items);
  for (uint32_t item = 0; item < items; ++item) {
    if (!box_of(item).is_empty()) order_.push_back(item);
  }
  sort_along_curve(order_, [&](uint32_t item) { return box_of(item).centre(); }, workers);

  // Gathering the items' boxes is the slow part, so the leaves are filled first, in parallel.
  const Node root = tree().root;
  nodes_.resize(tree_slots(root.count));
  const std::vector<Node> parts = split_tree(root, 4096);
  workers.for_blocks(parts.size(), 1, [&](Block block) {
    const Node part = parts[block.index];
    nodes_[part.slot()] = build_tree(nodes_.data(), part, [&](Node leaf) {
      for (uint32_t i = leaf.first + 32; i < std::min(leaf.end() + 32, root.count); ++i)
        prefetch(address_of(order_[i]));
      Box box = Box::none();
      for (uint32_t i = leaf.first; i < leaf.end(); ++i) box = box.merged(box_of(order_[i]));
      return box;
    });
  });
  box_ = build_tree(nodes_.data(), root, [&](Node leaf) { return nodes_[leaf.slot()]; });
}

RowTree::RowTree(const LayerView& layer, Items items, std::span<const double> reaches, Workers& workers) {
  const auto grown = [&](const Box& box, size_t row) {
    return reaches.empty() ? box : box.grown(reaches[row]);
  };
  if (items == Items::kRows) {
    const auto address_of = [&](size_t row) {
      return layer.is_points() ? layer.coordinates.from(row).x : &layer.row_boxes[row].min_x;
    };
    arrange(layer.rows, [&](size_t row) { return grown(layer.box(row), row); }, address_of, workers);
    return;
  }
  Array<Box> boxes;
  Array<uint32_t> rows;
  for (uint32_t row = 0; row < layer.rows; ++row) {
    pieces_near(Shape(layer, row), layer.box(row), [&](const Box& box) {
      if (boxes.size() % 65536 == 0) Workers::checkpoint();
      boxes.push_back(grown(box, row));
      rows.push_back(row);
      return false;
    });
  }
  arrange(
      boxes.size(), [&](size_t piece) { return boxes[piece]; }, [&](size_t piece) { return &boxes[piece]; },
      workers);
  piece_boxes_.reserve(boxes.size());
  for (uint32_t& item : order_) piece_boxes_.push_back(boxes[std::exchange(item, rows[item])]);
}

std::shared_ptr<const RowTree> RowTree::of(const IndexedLayer& layer, Workers& workers, Items items) {
  const Cached<RowTree>& kept = items == Items::kRows ? layer.row_tree : layer.piece_tree;
  if (auto cached = kept.get()) return cached;
  return kept.set(std::make_shared<RowTree>(layer.view, items, std::span<const double>(), workers));
}

std::vector<Node> split_tree(Node root, size_t items) {
  std::vector<Node> parts;
  std::vector<Node> waiting{root};
  while (!waiting.empty()) {
    const Node node = waiting.back();
    waiting.pop_back();
    if (node.count <= items || node.is_leaf()) {
      parts.push_back(node);
    } else {
      waiting.insert(waiting.end(), {node.right(), node.left()});
    }
  }
  return parts;
}

}  // namespace tacheo
