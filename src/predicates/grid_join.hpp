#pragma once

#include <memory>

#include "index/polygon_grid.hpp"
#include "index/row_tree.hpp"
#include "predicates/collect.hpp"
#include "predicates/pair_test.hpp"

namespace tacheo {

// Joins many small rows, such as buildings, with a layer of polygons, through the polygons' grid. Only a row
// that comes near a boundary takes an exact test.
class GridJoin {
 public:
  static constexpr size_t kGrain = 256;

  // Null unless most of `small` would span few cells of a grid that pays.
  static std::shared_ptr<const PolygonGrid> grid_for(const LayerView& small, const IndexedLayer& polygons,
                                                     const PairTest& test, bool small_are_left, Call& call);

  GridJoin(const LayerView& small, const IndexedLayer& polygons, const PolygonGrid& grid,
           const PairTest& test, bool small_are_left, Call& call);

  void produce(const Block& block, PairSink& sink);

 private:
  const LayerView& small_;
  const LayerView& polygons_;
  const PolygonGrid& grid_;
  std::shared_ptr<const RowTree> tree_;  // for the rows that are not small
  const PairTest& test_;
  bool small_are_left_;
  bool accepts_inside_;
  bool needs_interior_;  // the answer for a row inside depends on whether that row has an interior
  Call& call_;
  PerWorker<Star> stars_;
};

}  // namespace tacheo
