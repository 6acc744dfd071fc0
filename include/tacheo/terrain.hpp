// Terrain metrics from a quadratic, z = ax² + by² + cxy + dx + ey + f, fitted by least squares around each
// cell, with x east and y north. Valleys have positive curvature. NaN marks NoData in every output.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tacheo/point.hpp"
#include "tacheo/runtime.hpp"

namespace tacheo {

enum class Metric : uint8_t {
  kFittedSurface,
  kDzDx,
  kDzDy,
  kD2zDx2,
  kD2zDxDy,
  kD2zDy2,
  kSlope,
  kSlopeDegrees,
  kAspectRadians,
  kAspectDegrees,
  kLaplacian,
  kHessianDeterminant,
  kMeanCurvature,
  kGaussianCurvature,
  kMaximumCurvature,
  kMinimumCurvature,
  kCurvedness,
  kShapeIndex,
  kProfileCurvature,
  kPlanCurvature,
  kTangentialCurvature,
  kDifferenceCurvature,
  kHorizontalExcessCurvature,
  kVerticalExcessCurvature,
  kAccumulationCurvature,
  kRingCurvature,
  kRotor,
  // Also from the fit, but not among "all".
  kA,
  kB,
  kC,
  kD,
  kE,
  kF,
  kShapeGaussianCurvature,  // these two from principal curvatures after shape_threshold
  kShapeMeanCurvature,
  kShapeClass,
  // Straight from the heights.
  kHillshade,
  kLocalRelief,
  kMadk2Roughness,
  kMadk2Anisotropy,
  kMadk2Direction,
};

inline constexpr size_t kSurfaceMetrics = 27;
inline constexpr size_t kMaxHalfWidth = 1000000;
inline constexpr size_t kMaxRoughnessCells = 2000;  // its radius

struct TerrainLayer {
  Metric metric = Metric::kSlope;
  // Makes kSlopeDegrees the layer slope_threshold_<degrees>: NoData under the threshold.
  std::optional<double> threshold;

  std::string name() const;
  bool operator==(const TerrainLayer&) const = default;
};

// "all" stands for the 27 surface metrics. Repeats are dropped.
std::vector<TerrainLayer> parse_layers(std::span<const std::string> names);

// The size of a whole raster and of its cells. Georeference derives one from a raster's metadata.
struct Grid {
  size_t rows = 0;
  size_t columns = 0;
  double dx = 1;  // negative if the first column is the eastern one
  double dy = 1;  // negative if the first row is the southern one
  // Set where the ground size of a cell depends on its row, as on lon/lat: that size, with the signs of dx
  // and dy.
  std::function<Point(double row)> get_row_cell_size;
};

struct Window {
  size_t row = 0;
  size_t column = 0;
  size_t rows = 0;
  size_t columns = 0;
};

enum class ValueType : uint8_t {
  kFloat32,
  kFloat64,
  kInt8,
  kInt16,
  kInt32,
  kInt64,
  kUint8,
  kUint16,
  kUint32,
  kUint64
};

constexpr size_t size_of(ValueType type) {
  constexpr uint8_t kBytes[] = {4, 8, 1, 2, 4, 8, 1, 2, 4, 8};
  return kBytes[std::to_underlying(type)];
}

// Strides count elements.
struct Plane {
  const void* data = nullptr;
  ptrdiff_t row_stride = 0;
  ptrdiff_t column_stride = 1;
};

// A borrowed part of a raster. NaN, infinity, `nodata`, masked cells and all outside `window` are invalid.
// As in GDAL, a floating-point cell matches `nodata` within a relative 5e-7.
struct Heights {
  Plane values;
  ValueType type = ValueType::kFloat32;
  Window window;
  std::optional<double> nodata;
  Plane mask;  // bytes, non-zero where invalid; optional
  double scale = 1;
  double offset = 0;
  std::vector<double> further_nodata;  // slower than `nodata`
};

enum class FitMethod : uint8_t { kDirect, kWavelet };
enum class Edges : uint8_t { kNoData, kFit };
enum class WindowShape : uint8_t { kCircular, kSquare };

FitMethod parse_fit_method(std::string_view name);
Edges parse_edges(std::string_view name);
WindowShape parse_window_shape(std::string_view name);

// Lengths are in the grid's unit.
struct TerrainSettings {
  FitMethod method = FitMethod::kDirect;
  std::optional<size_t> half_width;  // 1 if there is no wavelength either
  std::optional<double> wavelength;
  Edges edges = Edges::kNoData;
  double z_factor = 1;
  double flat_tolerance = 1e-12;
  double shape_threshold = 0;
  bool clamp_slope = true;
  double azimuth = 315;
  double altitude = 45;
  double relief_radius = 10;
  WindowShape relief_shape = WindowShape::kCircular;
  double roughness_radius = 10;
  size_t roughness_lag = 1;
};

// One layer's cells, row after row.
struct TerrainOutput {
  void* data = nullptr;
  bool is_double = false;  // else float

  size_t cell_bytes() const { return is_double ? sizeof(double) : sizeof(float); }
};

// The largest size of any valid height. It sets the rounding floor under which a cell is a plane.
double peak_height(const Heights& heights, const Options& options = {});

struct TerrainJob;

// A checked request, which can be computed whole or window by window.
class TerrainPlan {
 public:
  TerrainPlan(const Grid& grid, const TerrainSettings& settings, std::vector<TerrainLayer> layers);

  const std::vector<TerrainLayer>& layers() const;
  // The heights that the cells of `target` depend on.
  Window with_halo(const Window& target) const;
  bool needs_peak() const;
  // Whether the fit's window is too large for the raster, so that its metrics are NoData throughout.
  bool fits_nothing() const;

  // Fills one output for each layer. When the heights are only part of the raster and needs_peak(), give
  // the whole raster's peak_height(), or else windows may disagree on which cells are planes.
  void compute(const Heights& heights, const Window& target, std::span<const TerrainOutput> outputs,
               const Options& options = {}, std::optional<double> peak = std::nullopt) const;

 private:
  std::shared_ptr<const TerrainJob> job_;
};

// Keeps the six coefficients of every cell, and gives metrics from them.
class SurfaceFit {
 public:
  SurfaceFit(const Grid& grid, const TerrainSettings& settings, const Heights& heights,
             const Options& options = {});

  const Grid& grid() const;
  void compute(const TerrainLayer& layer, TerrainOutput output, const Options& options = {}) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace tacheo
