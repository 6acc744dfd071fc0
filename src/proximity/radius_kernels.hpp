// The vectorised inner loops of radius search, over points held in columns. Every column, and every
// output, needs kStripPadding spare values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "exact/distance.hpp"
#include "tacheo/array.hpp"

namespace tacheo {

struct PointColumns {
  const double* xs;
  const double* ys;
  const int32_t* rows;
  size_t count;

  PointColumns part(size_t first, size_t last) const {
    return {xs + first, ys + first, rows + first, last - first};
  }
};

// Candidates in one set of columns, in rising row order and padded to whole vectors with NaN.
struct Candidates {
  Array<double> xs;
  Array<double> ys;
  Array<int32_t> rows;
  Array<int32_t> unsorted_rows;
  Array<uint64_t> keys;
  Array<int32_t> matched;
};

// Stores in counts[row] how many points of the runs each query matches, and returns their sum.
uint64_t count_within(PointColumns queries, std::span<const PointColumns> runs, const RadiusTest& test,
                      int64_t* counts);

// Writes each query's matches, ascending, at indices + offsets[row].
void list_within(PointColumns queries, std::span<const PointColumns> runs, const RadiusTest& test,
                 const int64_t* offsets, int32_t* indices, Candidates& scratch);

}  // namespace tacheo
