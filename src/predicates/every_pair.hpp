// The conditions that can hold for rows that are empty or far apart, over every pair of two layers.
#pragma once

#include "index/indexed_layer.hpp"
#include "predicates/collect.hpp"
#include "predicates/pair_test.hpp"

namespace tacheo {

void with_every_pair(const IndexedLayer& left, const IndexedLayer& right, const PairTest& test, Call& call,
                     FunctionRef<void(const PairStream&)> use);

// Row after row.
void relate_every_pair(const LayerView& left, const LayerView& right, Matrix* out, Call& call);

}  // namespace tacheo
