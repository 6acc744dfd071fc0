// Guesses, from samples, whether the rows' boxes would let far too many pairs into a join.
#pragma once

#include "index/indexed_layer.hpp"

namespace tacheo {

// Whether the smaller layer has so many long slanting rows that each of the larger's lies in several of their
// boxes.
bool is_mostly_slanting(const LayerView& smaller, const LayerView& larger);

// Whether a join of the rows' pieces would save more than it costs.
bool are_scattered(const IndexedLayer& one, const IndexedLayer& other, double reach);

}  // namespace tacheo
