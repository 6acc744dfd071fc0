#include "index/nearest_tree.hpp"

#include <atomic>

#include "exact/orientation.hpp"

namespace tacheo {

NearestTree::NearestTree(const IndexedLayer& layer, RowTree::Items items, Workers& workers)
    : rows(RowTree::of(layer, workers, items)), lowest_rows(rows->nodes().size()) {
  const Array<uint32_t>& order = rows->order();
  if (order.empty()) return;
  const auto of_leaf = [&](Node leaf) {
    return *std::min_element(order.data() + leaf.first, order.data() + leaf.end());
  };
  summarise(rows->tree().root, lowest_rows.data(), of_leaf,
            [](uint32_t a, uint32_t b) { return std::min(a, b); });
  if (!layer.view.is_points()) return;
  points.resize(order.size());
  std::atomic<bool> all_ordinary = true;
  workers.for_blocks(order.size(), size_t{1} << 15, [&](Block block) {
    for (size_t i = block.first; i < block.last; ++i) points[i] = layer.view.coordinates[order[i]];
    if (!std::all_of(&points[block.first], &points[block.first] + block.size(),
                     [](Point p) { return has_ordinary_size(p); }))
      all_ordinary = false;
  });
  has_ordinary_points = all_ordinary;
}

std::shared_ptr<const NearestTree> NearestTree::of(const IndexedLayer& layer, Workers& workers) {
  if (auto cached = layer.nearest_tree.get()) return cached;
  return layer.nearest_tree.set(std::make_shared<NearestTree>(layer, RowTree::Items::kRows, workers));
}

}  // namespace tacheo
