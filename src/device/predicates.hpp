#pragma once

#include "device/device.hpp"
#include "index/indexed_layer.hpp"
#include "predicates/collect.hpp"
#include "predicates/rowwise.hpp"

namespace tacheo {

// Both throw NoKernel on meeting a pair of geometries that the device has no test for.
void evaluate_rows_on(Device& device, const IndexedLayer& a, const IndexedLayer& b, size_t rows,
                      const PairTest& test, bool* out, Call& call);
void with_pairs_on(Device& device, const IndexedLayer& left, const IndexedLayer& right, const PairTest& test,
                   Call& call, FunctionRef<void(const PairStream&)> use);

// Whether no such pair can turn up.
bool is_surely_supported(const LayerView& left, const LayerView& right);

}  // namespace tacheo
