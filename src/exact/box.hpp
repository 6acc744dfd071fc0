#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#if defined(__SSE2__) && !defined(__CUDACC__)
#include <emmintrin.h>
#endif

#include "tacheo/point.hpp"

namespace tacheo {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

// By value: through std::min's references, the compiler keeps boxes in memory.
TACHEO_ITEM double lesser(double a, double b) { return b < a ? b : a; }
TACHEO_ITEM double greater(double a, double b) { return a < b ? b : a; }

// Closed on every side. The tests use & so that they compile without branches.
struct Box {
  double min_x;
  double min_y;
  double max_x;
  double max_y;

  // Overlaps nothing, and vanishes when merged.
  TACHEO_ITEM static Box none() { return {kInfinity, kInfinity, -kInfinity, -kInfinity}; }
  TACHEO_ITEM static Box of(Point p) { return {p.x, p.y, p.x, p.y}; }
  TACHEO_ITEM static Box of(Point a, Point b) {
    return {lesser(a.x, b.x), lesser(a.y, b.y), greater(a.x, b.x), greater(a.y, b.y)};
  }

  TACHEO_ITEM bool is_empty() const { return !(min_x <= max_x); }
  TACHEO_ITEM bool is_point() const { return min_x == max_x && min_y == max_y; }
  TACHEO_ITEM double width() const { return max_x - min_x; }
  TACHEO_ITEM double height() const { return max_y - min_y; }
  TACHEO_ITEM Point centre() const { return {min_x / 2 + max_x / 2, min_y / 2 + max_y / 2}; }

  TACHEO_ITEM bool overlaps(const Box& b) const {
#if defined(__SSE2__) && !defined(__CUDACC__)
    return _mm_movemask_pd(
               _mm_and_pd(_mm_cmple_pd(_mm_set_pd(min_y, min_x), _mm_set_pd(b.max_y, b.max_x)),
                          _mm_cmple_pd(_mm_set_pd(b.min_y, b.min_x), _mm_set_pd(max_y, max_x)))) == 3;
#endif
    return (min_x <= b.max_x) & (b.min_x <= max_x) & (min_y <= b.max_y) & (b.min_y <= max_y);
  }
  TACHEO_ITEM bool contains(const Box& b) const {
    return (min_x <= b.min_x) & (b.max_x <= max_x) & (min_y <= b.min_y) & (b.max_y <= max_y);
  }
  TACHEO_ITEM bool contains(Point p) const { return contains(of(p)); }

  TACHEO_ITEM Box merged(const Box& b) const {
    return {lesser(min_x, b.min_x), lesser(min_y, b.min_y), greater(max_x, b.max_x), greater(max_y, b.max_y)};
  }
  TACHEO_ITEM Box clipped(const Box& b) const {
    return {greater(min_x, b.min_x), greater(min_y, b.min_y), lesser(max_x, b.max_x), lesser(max_y, b.max_y)};
  }
  // Holds every point whose rounded offset from this box is at most `reach`.
  TACHEO_ITEM Box grown(double reach) const {
    const double margin = reach * (1 + 0x1p-50);
    return {min_x - margin, min_y - margin, max_x + margin, max_y + margin};
  }
  // The offsets between the nearest sides; 0 along an axis where the boxes overlap.
  TACHEO_ITEM Point gap(const Box& b) const {
    return {greater(0.0, greater(min_x - b.max_x, b.min_x - max_x)),
            greater(0.0, greater(min_y - b.max_y, b.min_y - max_y))};
  }
};

}  // namespace tacheo
