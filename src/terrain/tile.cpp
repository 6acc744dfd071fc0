#include "terrain/tile.hpp"

#include <algorithm>
#include <array>

#include "runtime/memory.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "terrain/tile.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tacheo::HWY_NAMESPACE {

#include "terrain/real-inl.hpp"

// These plain loops are vectorised by the compiler, once for each target.
template <class T>
void widen(const Heights& heights, const Window& part, double* out, size_t stride) {
  const Plane plane = heights.values;
  const size_t count = part.columns;
  const NoDataRange nodata = get_nodata_range(heights.nodata, heights.type);
  const auto valid_or_nan = [nodata](double z)
                                HWY_ATTR { return nodata.contains(z) ? kNoData : z + (z - z); };
  for (size_t row = 0; row < part.rows; ++row) {
    const T* HWY_RESTRICT from =
        static_cast<const T*>(plane.data) + offset_in(plane, part.row + row, part.column);
    double* HWY_RESTRICT to = out + row * stride;
    if (plane.column_stride == 1) {
      // Single rows are asked for from the top down, and too short for the processor to see that.
      const auto ahead = reinterpret_cast<uintptr_t>(from) + 2 * plane.row_stride * sizeof(T);
      for (size_t byte = 0; part.rows == 1 && byte < count * sizeof(T); byte += 64)
        prefetch_far(ahead + byte);
      for (size_t i = 0; i < count; ++i) to[i] = valid_or_nan(static_cast<double>(from[i]));
    } else {
      for (size_t i = 0; i < count; ++i)
        to[i] = valid_or_nan(static_cast<double>(from[offset_in(plane, 0, i)]));
    }
  }
}

// `part` counts from the corner of the heights.
void load_cells(const Heights& heights, const Window& part, double* out, size_t stride) {
  static constexpr std::array kByType{widen<float>,    widen<double>,  widen<int8_t>,  widen<int16_t>,
                                      widen<int32_t>,  widen<int64_t>, widen<uint8_t>, widen<uint16_t>,
                                      widen<uint32_t>, widen<uint64_t>};
  kByType[std::to_underlying(heights.type)](heights, part, out, stride);
  for (const double tag : heights.further_nodata) {
    const NoDataRange nodata = get_nodata_range(tag, heights.type);
    for (size_t row = 0; row < part.rows; ++row) {
      for (size_t i = row * stride; i < row * stride + part.columns; ++i)
        out[i] = nodata.contains(out[i]) ? kNoData : out[i];
    }
  }
  const double scale = heights.scale;
  const double offset = heights.offset;
  const Plane mask = heights.mask;
  for (size_t row = 0; (scale != 1 || offset != 0) && row < part.rows; ++row) {
    for (size_t i = row * stride; i < row * stride + part.columns; ++i) out[i] = out[i] * scale + offset;
  }
  for (size_t row = 0; mask.data && row < part.rows; ++row) {
    const uint8_t* invalid =
        static_cast<const uint8_t*>(mask.data) + offset_in(mask, part.row + row, part.column);
    double* const to = out + row * stride;
    for (size_t i = 0; i < part.columns; ++i) to[i] = invalid[offset_in(mask, 0, i)] ? kNoData : to[i];
  }
}

double find_largest(const double* values, size_t count) {
  Real largest(0.0);
  size_t i = 0;
  for (; i + kLanes <= count; i += kLanes) {
    const Real size = magnitude(Real::load(values + i));
    largest = choose(largest < size, size, largest);
  }
  double lanes[kLanes];
  largest.store(lanes);
  double peak = *std::max_element(lanes, lanes + kLanes);
  for (; i < count; ++i) peak = std::max(peak, std::fabs(values[i]));
  return peak;
}

template <class T>
HWY_INLINE void narrow(const double* HWY_RESTRICT values, size_t count, Finish finish, T* HWY_RESTRICT out) {
  if (finish.only_rounds()) {
    for (size_t i = 0; i < count; ++i) out[i] = static_cast<T>(values[i]);
  } else {
    for (size_t i = 0; i < count; ++i) out[i] = finish.apply<T>(values[i]);
  }
}

void store_cells(const double* values, size_t rows, size_t columns, size_t stride, const Finish& finish,
                 TerrainOutput output) {
  for (size_t row = 0, at = 0; row < rows; ++row, at += stride) {
    output.is_double ? narrow(values + at, columns, finish, static_cast<double*>(output.data) + at)
                     : narrow(values + at, columns, finish, static_cast<float*>(output.data) + at);
  }
}

}  // namespace tacheo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tacheo {
namespace {

HWY_EXPORT(load_cells);
HWY_EXPORT(find_largest);
HWY_EXPORT(store_cells);

// Where a wanted range meets a held one.
struct Overlap {
  Overlap(ptrdiff_t first, size_t wanted, size_t held_first, size_t held) {
    const ptrdiff_t start = first - static_cast<ptrdiff_t>(held_first);
    const ptrdiff_t end = std::min(start + static_cast<ptrdiff_t>(wanted), static_cast<ptrdiff_t>(held));
    in_held = static_cast<size_t>(std::max<ptrdiff_t>(start, 0));
    skipped = static_cast<size_t>(std::max<ptrdiff_t>(-start, 0));
    count = static_cast<size_t>(std::max<ptrdiff_t>(end - static_cast<ptrdiff_t>(in_held), 0));
  }

  size_t in_held;
  size_t skipped;
  size_t count;
};

}  // namespace

void load_block(const Heights& heights, ptrdiff_t row, ptrdiff_t column, size_t rows, size_t columns,
                double* out, size_t stride) {
  const Overlap down(row, rows, heights.window.row, heights.window.rows);
  const Overlap across(column, columns, heights.window.column, heights.window.columns);
  for (size_t i = 0; (down.count < rows || across.count < columns) && i < rows; ++i)
    std::fill_n(out + i * stride, columns, kNoData);
  if (down.count == 0 || across.count == 0) return;
  const Window part{down.in_held, across.in_held, down.count, across.count};
  HWY_DYNAMIC_DISPATCH(load_cells)(heights, part, out + down.skipped * stride + across.skipped, stride);
}

double largest_magnitude(const double* values, size_t count) {
  return HWY_DYNAMIC_DISPATCH(find_largest)(values, count);
}

void store_block(const double* values, size_t rows, size_t columns, size_t stride, const Finish& finish,
                 TerrainOutput output) {
  HWY_DYNAMIC_DISPATCH(store_cells)(values, rows, columns, stride, finish, output);
}

}  // namespace tacheo
#endif
