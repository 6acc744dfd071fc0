// Distances between given pairs of points.
#pragma once

#include "predicates/pair_test.hpp"
#include "runtime/call.hpp"
#include "tacheo/crs.hpp"
#include "tacheo/matches.hpp"

namespace tacheo {

// Fills `matches.values`. Every matched row is a non-empty point.
void measure_matches(const LayerView& x, const LayerView& y, const Surface& surface, Matches& matches,
                     Workers& workers);

// Row-wise dwithin on an ellipsoid, for layers that passed require_places(). A layer of one row is repeated.
void evaluate_geodesic_dwithin(const LayerView& a, const LayerView& b, const PairTest& test,
                               const Ellipsoid& ellipsoid, std::span<bool> answers, Call& call);

}  // namespace tacheo
