// The plain values that the per-item terrain code works from, on the CPU and on a device.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>
#include <utility>

#include "tacheo/point.hpp"
#include "tacheo/terrain.hpp"

namespace tacheo {

inline constexpr double kNoData = std::numeric_limits<double>::quiet_NaN();
inline constexpr size_t kFittedLayers = std::to_underlying(Metric::kShapeClass) + 1;

// The fit's coefficients in cells, with x along a row and y down a column.
enum Coefficient : uint8_t { kXX, kYY, kXY, kX, kY, kLevel, kCoefficients };

using MetricSet = uint64_t;

TACHEO_ITEM constexpr MetricSet set_of(Metric metric) { return MetricSet{1} << std::to_underlying(metric); }
TACHEO_ITEM constexpr MetricSet set_of(Metric first, Metric last) { return 2 * set_of(last) - set_of(first); }

inline constexpr MetricSet kFromFit = set_of(Metric::kFittedSurface, Metric::kShapeClass);
// What needs the coefficients of x² and y², and what needs that of xy too.
inline constexpr MetricSet kSecondOrder =
    kFromFit & ~(set_of(Metric::kDzDx, Metric::kDzDy) | set_of(Metric::kSlope, Metric::kAspectDegrees));
inline constexpr MetricSet kWithTwist =
    kSecondOrder & ~(set_of(Metric::kFittedSurface) | set_of(Metric::kD2zDx2) | set_of(Metric::kD2zDy2) |
                     set_of(Metric::kLaplacian));

inline constexpr MetricSet kShapeLayers = set_of(Metric::kShapeGaussianCurvature, Metric::kShapeClass);

inline constexpr MetricSet kWithLevel = set_of(Metric::kFittedSurface) | set_of(Metric::kF);

// The least-squares weights along one axis. With offsets k and weights w, the polynomials 1, k and
// k² - mean_square are orthogonal, so the two axes' fits decouple.
struct AxisWeights {
  int half_width;
  const double* weights;  // for k = 0 to half_width; null if all are 1 and sums can slide
  double mean_square;
  double per_weight;     // 1 / sum of w
  double per_linear;     // 1 / sum of w k²
  double per_quadratic;  // 2 / sum of w (k² - mean_square)²

  TACHEO_ITEM bool is_three_cells() const { return half_width == 1 && per_weight == 1.0 / 3; }
};

// From coefficients in cells to derivatives in map units, for one row.
struct RowScale {
  // `dy` is negative when rows run south, as they usually do.
  static RowScale of(double z, double dx, double dy) {
    return {z, z / dx, z / dy, 2 * z / (dx * dx), z / (dx * dy), 2 * z / (dy * dy)};
  }

  double z;
  double x;
  double y;
  double xx;
  double xy;
  double yy;
};

struct MetricRequest {
  MetricSet wanted;
  double flat_square;  // of the gradient
  double noise;        // of a height, before the z factor
  double shape_threshold;
};

// The last step from a metric to a stored cell.
struct Finish {
  double wraps_at;   // a full turn, which rounding can reach; else NaN
  double threshold;  // else NaN
  bool clamps;

  bool only_rounds() const { return std::isnan(threshold) && std::isnan(wraps_at); }

  template <class T>
  TACHEO_ITEM T apply(double value) const {
    value = value < threshold ? kNoData : ((value >= threshold) & clamps) ? threshold : value;
    const T rounded = static_cast<T>(value);
    return rounded >= wraps_at ? 0 : rounded;
  }
};

}  // namespace tacheo
