#include <algorithm>
#include <numeric>

#include "geometry/hilbert.hpp"
#include "geometry/layer.hpp"
#include "geometry/scan.hpp"
#include "tacheo/errors.hpp"

namespace tacheo {
namespace {

constexpr size_t kVerticesPerBlock = 8192;

bool any_tree(const Array<uint32_t>& starts, uint32_t spare_items) {
  uint32_t longest = 0;
  for (size_t i = 1; i < starts.size(); ++i) longest = std::max(longest, starts[i] - starts[i - 1]);
  return longest > kMaxLeafItems + spare_items;
}

void allocate(Layer& layer) {
  const bool has_parts = layer.paths() > layer.rows;
  const bool has_path_trees = has_parts && any_tree(layer.row_starts, 0);
  layer.dimensions.resize(layer.rows);
  layer.path_boxes.resize(layer.paths());
  layer.row_boxes.resize(has_parts ? layer.rows : 0);
  layer.path_shells.resize(has_parts ? layer.paths() : 0);
  layer.path_order.resize(has_path_trees ? layer.paths() : 0);
  layer.path_nodes.resize(has_path_trees ? tree_slots(layer.paths()) : 0);
  layer.segment_nodes.resize(any_tree(layer.path_starts, 1) ? tree_slots(layer.vertex_count()) : 0);
}

// Polygons and other members follow the curve, and each polygon's holes follow their shell.
void order_paths(Layer& layer, Node paths) {
  const auto centre = [&](uint32_t path) { return layer.path_boxes[path].centre(); };
  Array<uint32_t> members;
  for (uint32_t path = paths.first; path < paths.end(); ++path) {
    if (layer.path_kinds[path] != PathKind::kHole) members.push_back(path);
  }
  sort_along_curve(members, centre);
  uint32_t* next = layer.path_order.data() + paths.first;
  for (const uint32_t member : members) {
    *next++ = member;
    uint32_t* const holes = next;
    for (uint32_t hole = member + 1; hole < paths.end() && layer.path_kinds[hole] == PathKind::kHole;
         ++hole) {
      *next++ = hole;
    }
    sort_along_curve({holes, next}, centre);
  }
}

Box box_row(Layer& layer, Node paths) {
  if (!paths.is_leaf()) order_paths(layer, paths);
  return build_tree(layer.path_nodes.data(), paths, [&](Node leaf) {
    Box box = Box::none();
    for (uint32_t i = leaf.first; i < leaf.end(); ++i) {
      box = box.merged(layer.path_boxes[paths.is_leaf() ? i : layer.path_order[i]]);
    }
    return box;
  });
}

void index_range(Layer& layer, size_t first, size_t last, const std::string& argument, size_t first_row) {
  const Coordinates coordinates = layer.view().coordinates;
  const size_t bad_path =
      box_paths(coordinates, layer.path_starts.data(), layer.row_starts[first], layer.row_starts[last],
                layer.segment_nodes.data(), layer.path_boxes.data());
  if (bad_path < layer.row_starts[last]) {
    const auto* after = std::ranges::upper_bound(layer.row_starts, bad_path);
    throw InputError(argument, first_row + (after - layer.row_starts.begin()) - 1,
                     "has a non-finite coordinate");
  }
  for (size_t row = first; row < last; ++row) {
    const Node paths{layer.row_starts[row], layer.row_starts[row + 1] - layer.row_starts[row]};
    int dimension = -1;
    for (uint32_t path = paths.first, shell = path; path < paths.end(); ++path) {
      const PathKind kind = layer.path_kinds[path];
      if (kind != PathKind::kHole) shell = path;
      if (paths.count > 1) layer.path_shells[path] = shell;
      const Box& box = layer.path_boxes[path];
      if (box.is_empty()) continue;
      if (layer.is_open_ring(path, coordinates)) {
        throw InputError(argument, first_row + row, "has a ring that does not end where it starts");
      }
      dimension = std::max(dimension, box.is_point() ? 0 : is_ring(kind) ? 2 : 1);
    }
    layer.dimensions[row] = static_cast<int8_t>(dimension);
    if (!layer.row_boxes.empty()) layer.row_boxes[row] = box_row(layer, paths);
  }
}

}  // namespace

void index_rows(Layer& layer, const std::string& argument, size_t first_row) {
  if (layer.is_points()) return;
  allocate(layer);
  index_range(layer, 0, layer.rows, argument, first_row);
}

void index_rows(Layer& layer, const std::string& argument, Workers& workers) {
  if (layer.is_points()) return;
  allocate(layer);
  const size_t grain = std::max<size_t>(1, layer.rows * kVerticesPerBlock / (layer.vertex_count() + 1));
  workers.for_blocks(layer.rows, grain,
                     [&](Block block) { index_range(layer, block.first, block.last, argument, 0); });
}

}  // namespace tacheo
