// Local relief as two running maxima, of z and of -z. A square costs the logarithm of its width. A disc
// costs its radius: its rows join a running maximum from the widest out, which is widened in between.
#include <algorithm>

#include "runtime/workers.hpp"
#include "terrain/windows.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "terrain/relief.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tacheo::HWY_NAMESPACE {

#include "terrain/real-inl.hpp"

template <class T>
constexpr T kLowest = -std::numeric_limits<T>::infinity();

// Works in place too, as long as `out` is not ahead of an input.
template <class T>
HWY_INLINE void maximum(const T* a, const T* b, const T* c, size_t count, T* out) {
  const hn::CappedTag<T, kLanes> d;
  for (size_t i = 0; i < count; i += hn::Lanes(d))
    hn::StoreU(hn::Max(hn::LoadU(d, a + i), hn::Max(hn::LoadU(d, b + i), hn::LoadU(d, c + i))), d, out + i);
}

// Calls step(near, far) until maxima of three, at 0 and at those two shifts, have covered `span` more cells.
template <class Step>
HWY_INLINE void by_trebling(size_t span, Step step) {
  for (size_t covered = 1; covered <= span;) {
    const size_t far = std::min(2 * covered, span + 1 - covered);
    step(far / 2, far);
    covered += far;
  }
}

// The largest of each of `count` values and the next `span`: in `out`, or for no span, where they were.
template <class T>
HWY_INLINE const T* widen_row(const T* values, size_t count, size_t span, T* out) {
  size_t left = count + span;
  by_trebling(span, [&](size_t near, size_t far) HWY_ATTR {
    maximum(values, values + near, values + far, left -= far, out);
    values = out;
  });
  return values;
}

// T holds every height exactly. Side 0 is z and side 1 is -z, each with kLowest for an invalid cell.
template <class T>
class TileRelief {
 public:
  TileRelief(const Heights& heights, const Disc& disc, const Window& tile, Scratch& scratch)
      : heights_(heights),
        disc_(disc),
        tile_(tile),
        halo_(2 * disc.reach_y()),
        is_large_square_(disc.half_widths.back() == disc.reach_x() && halo_ > 8),
        rows_(halo_ + (is_large_square_ ? tile.rows : 1)),
        columns_(round_up(tile.columns + 2 * disc.reach_x(), kLanes) + kLanes),
        // Odd in cache lines even where T is float.
        stride_(round_up(columns_, kMostLanes) | kMostLanes),
        line_(scratch.get((2 * rows_ + 3) * stride_)),
        running_(reinterpret_cast<T*>(line_ + stride_)) {
    std::fill_n(running_, 2 * stride_, kLowest<T>);
  }

  void run(TakeRow take) {
    for (size_t row = 0; row < (is_large_square_ ? rows_ : halo_); ++row) load(row, row);
    if (is_large_square_) merge_rows();
    for (size_t row = 0, top = 0; row < tile_.rows; ++row, top = wrapped(top + 1)) {
      if (halo_ > 128) Workers::checkpoint();
      if (!is_large_square_) load(row + halo_, wrapped(top + halo_));
      const T* const highest = maxima(0, top);
      const T* const lowest = maxima(1, top);
      // A large square's rows no longer hold their own cells.
      if (is_large_square_) load(row + halo_ / 2, rows_ - 1);
      const T* const centres =
          held(0, is_large_square_ ? rows_ - 1 : wrapped(top + halo_ / 2)) + disc_.reach_x();
      double* const line = line_;
      for (size_t i = 0, end = tile_.columns; i < end; ++i)
        line[i] = double{highest[i]} + double{lowest[i]} + double{centres[i] - centres[i]};
      take(tile_.row + row, line);
    }
  }

 private:
  size_t wrapped(size_t slot) const { return slot < rows_ ? slot : slot - rows_; }
  T* held(size_t side, size_t slot) const { return running_ + (2 + side * rows_ + slot) * stride_; }

  // `row` counts from the top of the halo.
  void load(size_t row, size_t slot) const {
    double* const line = line_;
    T* HWY_RESTRICT highs = held(0, slot);
    T* HWY_RESTRICT lows = held(1, slot);
    load_row(heights_, static_cast<ptrdiff_t>(tile_.row + row - disc_.reach_y()),
             static_cast<ptrdiff_t>(tile_.column - disc_.reach_x()), columns_, line);
    for (size_t i = 0, end = columns_; i < end; ++i) {
      const auto z = static_cast<T>(line[i]);
      highs[i] = std::isnan(z) ? kLowest<T> : z;
      lows[i] = std::isnan(z) ? kLowest<T> : 0 - z;
    }
  }

  // Each row becomes the maximum of its window's rows.
  void merge_rows() const {
    size_t left = rows_;
    by_trebling(halo_, [&](size_t near, size_t far) HWY_ATTR {
      left -= far;
      for (size_t side = 0; side < 2; ++side) {
        for (size_t row = 0; row < left; ++row)
          maximum(held(side, row), held(side, row + near), held(side, row + far), columns_, held(side, row));
      }
    });
  }

  // Of the windows whose first row is held at `top`.
  HWY_INLINE const T* maxima(size_t side, size_t top) const {
    T* const running = running_ + side * stride_;
    const size_t centre = top + (is_large_square_ ? 0 : disc_.reach_y());
    const T* so_far = held(side, wrapped(centre));
    for (size_t row = 1; !is_large_square_ && row <= disc_.reach_y(); ++row) {
      const size_t half = disc_.half_widths[row];
      const size_t count = tile_.columns + 2 * half;
      const size_t inset = disc_.reach_x() - half;
      maximum<T>(widen_row(so_far, count, 2 * (disc_.half_widths[row - 1] - half), running),
                 held(side, wrapped(centre - row)) + inset, held(side, wrapped(centre + row)) + inset, count,
                 running);
      so_far = running;
    }
    return widen_row(so_far, tile_.columns, 2 * disc_.half_widths.back(), running);
  }

  const Heights& heights_;
  const Disc& disc_;
  const Window& tile_;
  size_t halo_;
  bool is_large_square_;
  size_t rows_;
  size_t columns_;
  size_t stride_;
  double* line_;
  T* running_;
};

void relief(const Heights& heights, const Disc& disc, const Window& tile, Scratch& scratch, TakeRow take) {
  const bool fits_floats = (heights.type == ValueType::kFloat32 || size_of(heights.type) <= 2) &&
                           heights.scale == 1 && heights.offset == 0;
  fits_floats ? TileRelief<float>(heights, disc, tile, scratch).run(take)
              : TileRelief<double>(heights, disc, tile, scratch).run(take);
}

}  // namespace tacheo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tacheo {

HWY_EXPORT(relief);

void relief_tile(const Heights& heights, const Disc& disc, const Window& tile, Scratch& scratch,
                 TakeRow take) {
  HWY_DYNAMIC_DISPATCH(relief)(heights, disc, tile, scratch, take);
}

}  // namespace tacheo
#endif
