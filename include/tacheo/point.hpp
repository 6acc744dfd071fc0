#pragma once

#include <cstddef>

// Marks per-item code, which the CPU and the CUDA kernels share: no allocation, exception or virtual call.
#ifdef __CUDACC__
#define TACHEO_ITEM __host__ __device__ inline
// For long code with many callers, of which nvcc would otherwise place a copy at every call.
#define TACHEO_LONG_ITEM __host__ __device__ __noinline__ inline
#else
#define TACHEO_ITEM inline
#define TACHEO_LONG_ITEM inline
#endif

namespace tacheo {

struct Point {
  double x;
  double y;
};

TACHEO_ITEM bool operator==(Point a, Point b) { return a.x == b.x && a.y == b.y; }

// One view of NumPy, R and Arrow coordinates: interleaved or in columns. The stride counts doubles.
struct Coordinates {
  const double* x = nullptr;
  const double* y = nullptr;
  ptrdiff_t stride = 2;

  TACHEO_ITEM static Coordinates of(const Point* points) {
    const auto* values = reinterpret_cast<const double*>(points);
    return {values, values ? values + 1 : nullptr, 2};
  }
  TACHEO_ITEM Point operator[](size_t i) const {
    const ptrdiff_t at = static_cast<ptrdiff_t>(i) * stride;
    return {x[at], y[at]};
  }
  TACHEO_ITEM Coordinates from(size_t i) const {
    const ptrdiff_t at = static_cast<ptrdiff_t>(i) * stride;
    return {x + at, y + at, stride};
  }
  TACHEO_ITEM bool interleaved() const { return stride == 2 && y == x + 1; }
};

}  // namespace tacheo
