// What the kernels that work on one tile of a raster share.
#pragma once

#include <cstddef>
#include <cstdint>

#include "raster/nodata.hpp"
#include "tacheo/array.hpp"
#include "tacheo/terrain.hpp"
#include "terrain/items.hpp"

namespace tacheo {

// Rows of scratch are padded to a multiple of this, so that no loop has a tail.
inline constexpr size_t kMostLanes = 16;

constexpr size_t round_up(size_t value, size_t step) { return (value + step - 1) / step * step; }

// A padded row length that is no multiple of a large power of two, so that rows fall in different cache sets.
constexpr size_t stride_for(size_t values) { return round_up(values, kMostLanes) | kMostLanes / 2; }

inline ptrdiff_t offset_in(const Plane& plane, size_t row, size_t column) {
  return static_cast<ptrdiff_t>(row) * plane.row_stride +
         static_cast<ptrdiff_t>(column) * plane.column_stride;
}

// Reusable doubles that start on a cache line. They start as 0, since stray bits in spare lanes can be slow.
class Scratch {
 public:
  double* get(size_t count) {
    if (values_.size() < count + 8) values_ = Array<double>(count + 8, 0);
    return values_.data() + (-reinterpret_cast<uintptr_t>(values_.data()) & 63) / sizeof(double);
  }

 private:
  Array<double> values_;
};

// The first cell of a block, if all of it is held, in unbroken rows that need no mask or scale. Else null.
inline const void* plain_cells(const Heights& heights, ptrdiff_t row, ptrdiff_t column, size_t rows,
                               size_t columns) {
  const Window& held = heights.window;
  const size_t top = static_cast<size_t>(row) - held.row;
  const size_t left = static_cast<size_t>(column) - held.column;
  const bool is_held =
      top < held.rows && top + rows <= held.rows && left < held.columns && left + columns <= held.columns;
  if (!is_held || heights.values.column_stride != 1 || heights.mask.data || heights.scale != 1 ||
      heights.offset != 0 || !heights.further_nodata.empty())
    return nullptr;
  return static_cast<const uint8_t*>(heights.values.data) +
         offset_in(heights.values, top, left) * static_cast<ptrdiff_t>(size_of(heights.type));
}

// Heights as doubles, with NaN for each invalid cell. The rows and columns may lie outside the raster.
void load_block(const Heights& heights, ptrdiff_t row, ptrdiff_t column, size_t rows, size_t columns,
                double* out, size_t stride);

inline void load_row(const Heights& heights, ptrdiff_t row, ptrdiff_t column, size_t count, double* out) {
  load_block(heights, row, column, 1, count, out, 0);
}

// The largest size among values that are not NaN.
double largest_magnitude(const double* values, size_t count);

// Both the values and the output have rows `stride` cells apart.
void store_block(const double* values, size_t rows, size_t columns, size_t stride, const Finish& finish,
                 TerrainOutput output);

}  // namespace tacheo
