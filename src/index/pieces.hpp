// A row that is scattered or winding fills little of its box. Its pieces cover it more tightly: each point,
// each polygon, and each run of a line's segments.
#pragma once

#include <cstdint>

#include "geometry/layer.hpp"

namespace tacheo {

// Calls visit(box) for each piece that overlaps the window, until it returns true.
template <class Visit>
bool pieces_near(const Shape& shape, const Box& window, Visit&& visit) {
  return shape.paths_near(window, [&](const Path& path) {
    const BoxTree& segments = path.segments;
    if (path.kind == PathKind::kHole && shape.path_box(path.shell).contains(segments.box)) return false;
    if (path.is_ring()) return visit(segments.box);
    return segments.search([&](const Box& box, Node) { return box.overlaps(window); },
                           [&](Node run) { return visit(segments.box_of(run)); });
  });
}

constexpr size_t most_pieces(size_t paths, size_t vertices) { return paths + vertices / kLeafItems; }

inline size_t most_pieces(const Layer& layer) {
  return most_pieces(layer.paths_with_repeats(),
                     layer.segment_nodes.empty() ? 0 : layer.vertices_with_repeats());
}

// Rows that share their paths do not share their pieces, which could then far outgrow the layer.
inline bool can_index_pieces(const Layer& layer) {
  constexpr size_t kSparePieces = size_t{1} << 19;
  const size_t stored = most_pieces(layer.paths(), layer.vertex_count());
  return most_pieces(layer) <= std::min(stored + layer.rows + kSparePieces, kMaxCount);
}

// Tells a row's first piece from its later ones, search after search.
class SeenRows {
 public:
  void begin_search(size_t rows) {
    if (searches_.size() != rows) searches_ = Array<uint64_t>(rows, 0);
    ++search_;
  }
  bool is_first_sight(uint32_t row) { return std::exchange(searches_[row], search_) != search_; }

 private:
  Array<uint64_t> searches_;
  uint64_t search_ = 0;
};

}  // namespace tacheo
