#pragma once

#include "index/nearest_tree.hpp"
#include "predicates/collect.hpp"
#include "proximity/globe.hpp"

namespace tacheo {

// A lon/lat layer's tree with boxes in space, where the antimeridian and the poles are nothing special.
struct GlobeTree {
  struct Bounds {
    Position low;
    Position high;

    double chord_to(const Position& from) const {
      return chord_between(from, {std::clamp(from[0], low[0], high[0]), std::clamp(from[1], low[1], high[1]),
                                  std::clamp(from[2], low[2], high[2])});
    }
  };

  GlobeTree(const IndexedLayer& layer, const Ellipsoid& ellipsoid, Workers& workers);
  static std::shared_ptr<const GlobeTree> of(const IndexedLayer& layer, const Ellipsoid& ellipsoid,
                                             Workers& workers);

  Ellipsoid ellipsoid;
  Globe globe;
  std::shared_ptr<const NearestTree> flat;
  Array<Place> places;   // in the tree's order
  Array<Bounds> bounds;  // by slot
};

// Hands `use` the pairs of places within a distance in metres: one for all rows of x, or one for each.
void with_near_places(const IndexedLayer& x, const IndexedLayer& y, std::span<const double> distances,
                      const Ellipsoid& ellipsoid, Call& call, FunctionRef<void(const PairStream&)> use);

}  // namespace tacheo
