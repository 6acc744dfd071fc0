#include "predicates/join.hpp"

#include "predicates/grid_join.hpp"
#include "predicates/point_join.hpp"
#include "predicates/tree_join.hpp"

namespace tacheo {
namespace {

// A grid takes a pass over all of `many`. Once they have had several, they get a tree, which is quicker
// whenever few of them lie in the boxes of `few`.
bool has_tree_for(const IndexedLayer& many, const LayerView& few, Workers& workers) {
  constexpr size_t kPassesPerTree = 4;
  constexpr size_t kRowsPerTest = 32;
  const size_t most_near = many.view.rows / kRowsPerTest;
  if (few.rows * kMaxLeafItems > most_near || many.joins <= kPassesPerTree) return false;
  const std::shared_ptr<const RowTree> rows = RowTree::of(many, workers);
  size_t near = 0;
  for (size_t row = 0; row < few.rows && near <= most_near; ++row) {
    const Box window = few.box(row);
    const auto count_or_enter = [&](const Box& box, Node node) {
      if (!window.overlaps(box)) return false;
      const bool is_counted =
          node.is_leaf() || window.contains(box) || node.count <= most_near / (8 * few.rows);
      near += is_counted ? node.count : 0;
      return !is_counted && near <= most_near;
    };
    rows->tree().search(count_or_enter, [](Node) { return false; });
  }
  return near <= most_near;
}

}  // namespace

std::optional<double> radius_of_join(const LayerView& left, const LayerView& right, const PairTest& test) {
  if (!left.is_points() || !right.is_points() || test.has_distance_per_row()) return std::nullopt;
  const bool matches_duplicates = goal_of(test.predicate(), 0, 0).holds(kInteriorsMeet | kExteriorsMeet);
  if (!matches_duplicates || std::isinf(test.distance(0))) return std::nullopt;
  return test.distance(0);
}

void with_pairs(const IndexedLayer& left, const IndexedLayer& right, const PairTest& test, Call& call,
                FunctionRef<void(const PairStream&)> use) {
  const bool locates_points = left.view.is_points() != right.view.is_points() &&
                              test.predicate() != Predicate::kDWithin &&
                              test.predicate() != Predicate::kBoxes;
  const bool small_are_left = locates_points ? left.view.is_points() : left.view.rows > right.view.rows;
  const IndexedLayer& small = small_are_left ? left : right;
  const IndexedLayer& polygons = small_are_left ? right : left;
  ++small.joins;
  const auto grid = has_tree_for(small, polygons.view, call) ? nullptr
                    : locates_points ? PolygonGrid::of(polygons, small.view, call)
                                     : GridJoin::grid_for(small.view, polygons, test, small_are_left, call);
  const auto run = [&](auto& join, size_t tasks, size_t grain, bool left_rows_are_private, bool in_order) {
    const auto produce = [&](const Block& block, PairSink& sink) { join.produce(block, sink); };
    use({tasks, grain, produce, left_rows_are_private, in_order});
  };
  if (!grid) {
    TreeJoin join(left, right, test, call);
    run(join, join.tasks(), join.grain(), join.left_rows_are_private(), false);
  } else if (locates_points) {
    PointJoin join(small.view, polygons.view, *grid, test, small_are_left, call);
    run(join, small.view.rows, PointJoin::kGrain, small_are_left, true);
  } else {
    GridJoin join(small.view, polygons, *grid, test, small_are_left, call);
    run(join, small.view.rows, GridJoin::kGrain, small_are_left, false);
  }
}

}  // namespace tacheo
