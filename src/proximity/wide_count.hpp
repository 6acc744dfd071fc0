// Counts of points within a radius that holds thousands of them. Whole nodes of a tree are counted unopened,
// so a query costs about the root of its count.
#pragma once

#include "index/indexed_layer.hpp"
#include "runtime/call.hpp"

namespace tacheo {

// For layers of single points, judged from a sample.
bool is_wide_radius(const LayerView& x, const LayerView& y, double dist);

// `counts` has one value for each row of x.
void count_in_wide_radius(const IndexedLayer& x, const IndexedLayer& y, double dist, int64_t* counts,
                          Call& call);

}  // namespace tacheo
