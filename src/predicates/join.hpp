#pragma once

#include "index/indexed_layer.hpp"
#include "predicates/collect.hpp"
#include "predicates/pair_test.hpp"

namespace tacheo {

// Picks the index that suits two layers, and hands the join to `use`.
void with_pairs(const IndexedLayer& left, const IndexedLayer& right, const PairTest& test, Call& call,
                FunctionRef<void(const PairStream&)> use);

// Between two layers of single points, most joins are a radius search. Returns its radius.
std::optional<double> radius_of_join(const LayerView& left, const LayerView& right, const PairTest& test);

}  // namespace tacheo
