#include "predicates/grid_join.hpp"

#include "exact/orientation.hpp"
#include "index/grid_cover.hpp"
#include "predicates/loose_boxes.hpp"
#include "predicates/simple.hpp"

namespace tacheo {
namespace {

// An invalid polygon may have no area. One has some beside a corner that lies beyond all its other vertices.
bool surely_has_interior(const Shape& shape) {
  if (shape.is_puntal() || shape.dimension() == 1) return true;
  if (shape.dimension() == 0 || shape.paths().count > 1) return false;
  const Coordinates ring = shape.layer.coordinates.from(shape.vertices().first);
  const uint32_t last = shape.vertices().count - 1;
  const auto key = [&](uint32_t i) { return std::pair(ring[i].x, ring[i].y); };
  uint32_t corner = 0;
  bool is_alone = true;
  for (uint32_t i = 1; i < last; ++i) {
    if (ring[i].x != shape.box.min_x || key(corner) < key(i)) continue;
    is_alone = key(i) < key(corner);
    corner = i;
  }
  return is_alone &&
         ExactOrientation()(ring[(corner > 0 ? corner : last) - 1], ring[corner], ring[corner + 1]) != 0;
}

}  // namespace

std::shared_ptr<const PolygonGrid> GridJoin::grid_for(const LayerView& small, const IndexedLayer& polygons,
                                                      const PairTest& test, bool small_are_left, Call& call) {
  constexpr size_t kSamples = 16;
  constexpr size_t kRowsPerPolygon = 16;
  constexpr size_t kFewestRows = 2048;
  if (test.predicate() == Predicate::kBoxes || (test.has_distance_per_row() && !small_are_left) ||
      small.rows < kFewestRows + kRowsPerPolygon * polygons.view.rows)
    return nullptr;
  // A cell is about twice as wide as the rows would lie apart, if they were spread evenly.
  const Box whole = RowTree::of(polygons, call)->tree().box;
  const double spacing = std::sqrt(whole.width() * whole.height() / static_cast<double>(small.rows));
  size_t large = 0;
  for (size_t i = 0; i < kSamples; ++i) {
    const size_t row = i * small.rows / kSamples;
    const Box window = small.box(row).grown(test.distance(row));
    large += window.width() + window.height() > 8 * spacing;
  }
  return large <= 1 && !is_mostly_slanting(polygons.view, small) ? PolygonGrid::of(polygons, small, call)
                                                                 : nullptr;
}

GridJoin::GridJoin(const LayerView& small, const IndexedLayer& polygons, const PolygonGrid& grid,
                   const PairTest& test, bool small_are_left, Call& call)
    : small_(small),
      polygons_(polygons.view),
      grid_(grid),
      tree_(RowTree::of(polygons, call)),
      test_(test),
      small_are_left_(small_are_left),
      accepts_inside_(holds_at(test.predicate(), kInterior, small_are_left)),
      needs_interior_(accepts_inside_ != holds_at(test.predicate(), kBoundary, small_are_left)),
      call_(call),
      stars_(call) {}

void GridJoin::produce(const Block& block, PairSink& sink) {
  GridCover cover;
  uint64_t candidates = 0;
  for (auto row = static_cast<uint32_t>(block.first); row < block.last; ++row) {
    const Shape shape(small_, row);
    if (shape.is_empty()) continue;
    const auto offer = [&](uint32_t polygon, bool is_inside) {
      const RowPair pair = small_are_left_ ? RowPair{row, polygon} : RowPair{polygon, row};
      if (is_inside && (!needs_interior_ || surely_has_interior(shape))) {
        ++candidates;
        if (accepts_inside_) sink.push(pair);
        return;
      }
      const Shape other(polygons_, polygon);
      const Shape& left = small_are_left_ ? shape : other;
      const Shape& right = small_are_left_ ? other : shape;
      if (!test_.boxes_allow(left.box, right.box, pair.left)) return;
      if (++candidates % 256 == 0) Workers::checkpoint();
      if (test_.holds(left, right, pair.left, stars_[block])) sink.push(pair);
    };
    const Box window = shape.box.grown(test_.distance(row));
    if (cover.gather(grid_, window)) {
      for (const GridCover::Row& found : cover.rows()) offer(found.row, cover.holds_window(found));
      continue;
    }
    tree_->rows_near(window, [&](uint32_t polygon) {
      offer(polygon, false);
      return false;
    });
  }
  call_.add_candidates(candidates);
}

}  // namespace tacheo
