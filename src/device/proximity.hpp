#pragma once

#include "device/device.hpp"
#include "index/indexed_layer.hpp"
#include "predicates/collect.hpp"
#include "runtime/call.hpp"

namespace tacheo {

void fill_distances_on(Device& device, const LayerView& x, const LayerView& y, double* out, Call& call);

// Hands `use` the pairs within `dist` between two layers of single points.
void with_near_pairs_on(Device& device, const IndexedLayer& x, const IndexedLayer& y, double dist, Call& call,
                        FunctionRef<void(const PairStream&)> use);

}  // namespace tacheo
