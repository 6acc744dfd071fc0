#pragma once

#include "terrain/fit.hpp"

namespace tacheo {

// Where one metric's values go.
struct MetricPlane {
  void* data;
  bool is_double;
};

// Each row of a block goes to `first` + row * `stride` in the planes.
struct MetricPlanes {
  std::array<MetricPlane, kFittedLayers> of;
  size_t first;
  size_t stride;
  bool bypasses_cache;  // only for rows that start on a cache line
};

// Writes to a multiple of kMostLanes columns.
void metrics_of_block(const MetricRequest& request, const RowScale* scales,
                      const CoefficientRows& coefficients, size_t rows, size_t columns,
                      const MetricPlanes& planes);

}  // namespace tacheo
