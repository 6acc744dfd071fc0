#pragma once

#include <memory>

#include "geometry/layer.hpp"
#include "predicates/pair_test.hpp"
#include "runtime/call.hpp"

namespace tacheo {

// One side of a row-wise call: a whole layer, whose single row is repeated if it has one, or a source.
struct RowOperand {
  LayerView layer;
  const uint32_t* places = nullptr;  // if set, row i is the layer's row places[i]
  const RowSource* source = nullptr;

  // Unset if the row is empty or missing, or if its source stores no box.
  std::optional<Box> find_box(size_t row) const;
};

// Tests only for overlap, since a stored box may be larger than its row.
inline bool is_rejected_by_boxes(const std::optional<Box>& a, const std::optional<Box>& b,
                                 const PairTest& test, size_t row) {
  return a && b && !a->grown(test.distance(row)).grown(test.distance(row)).overlaps(*b);
}

void evaluate_rows(const RowOperand& a, const RowOperand& b, size_t rows, const PairTest& test, bool* out,
                   Call& call);
void relate_rows(const RowOperand& a, const RowOperand& b, size_t rows, Matrix* out, Call& call);

}  // namespace tacheo
