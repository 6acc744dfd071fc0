#pragma once

#include "index/polygon_grid.hpp"
#include "predicates/collect.hpp"
#include "predicates/pair_test.hpp"

namespace tacheo {

// Joins a layer of single points with a layer of polygons, through the polygons' grid.
class PointJoin {
 public:
  static constexpr size_t kGrain = 2048;

  PointJoin(const LayerView& points, const LayerView& polygons, const PolygonGrid& grid, const PairTest& test,
            bool points_are_left, Call& call);

  // Gives the pairs of up to kGrain points, in the points' order.
  void produce(const Block& block, PairSink& sink);

 private:
  template <class Match>
  void test_entries(const GridEntry* entry, uint32_t point_row, Star& star, Match&& match) const;

  const LayerView& points_;
  const LayerView& polygons_;
  const PolygonGrid& grid_;
  const PairTest& test_;
  bool points_are_left_;
  std::array<bool, 3> accepts_{};  // by Location
  Call& call_;
  PerWorker<Star> stars_;
};

}  // namespace tacheo
