#include "terrain/fit_window.hpp"
#include "terrain/windows.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "terrain/hillshade.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tacheo::HWY_NAMESPACE {

#include "terrain/real-inl.hpp"

// `centres` points to the middle cell of each of the three rows.
WindowFit::Coefficients fit_three_by_three(const std::array<const double*, 3>& centres, WindowFit& fit) {
  fit.clear();
  for (int y = -1; y <= 1; ++y) {
    for (int x = -1; x <= 1; ++x) {
      if (const double height = centres[y + 1][x]; !std::isnan(height)) fit.add_cell(x, y, height);
    }
  }
  return fit.solve(*centres[1]);
}

void shade(const Heights& heights, const Light& light, Edges edges,
           FunctionRef<RowScale(size_t)> scale_of_row, const Window& tile, Scratch& scratch, TakeRow take) {
  const double azimuth = light.azimuth * std::numbers::pi / 180;
  const double altitude = light.altitude * std::numbers::pi / 180;
  const Real up(std::sin(altitude));
  const Real east(std::cos(altitude) * std::sin(azimuth));
  const Real north(std::cos(altitude) * std::cos(azimuth));
  const size_t stride = stride_for(tile.columns);
  const auto illuminate = [&](Real p, Real q) HWY_ATTR {
    const Real value =
        mul_add(Real(254.0), (up - p * east - q * north) / root(Real(1.0) + p * p + q * q), Real(1.0));
    return choose(value < Real(0.0), Real(0.0), choose(Real(255.0) < value, Real(255.0), value));
  };
  WindowFit fit;
  double* const out = scratch.get(4 * stride);
  const auto loaded = [&](size_t row) { return out + (1 + row % 3) * stride; };
  for (size_t row = 0; row < tile.rows + 2; ++row) {
    load_row(heights, static_cast<ptrdiff_t>(tile.row + row - 1), static_cast<ptrdiff_t>(tile.column - 1),
             stride, loaded(row));
    if (row < 2) continue;
    const RowScale scale = scale_of_row(tile.row + row - 2);
    const double* const before = loaded(row - 2) + 1;
    const double* const middle = loaded(row - 1) + 1;
    const double* const after = loaded(row) + 1;
    for (size_t i = 0; i < tile.columns; i += kLanes) {
      const Real p = (Real::load(middle + i + 1) - Real::load(middle + i - 1)) * Real(scale.x / 2);
      const Real q = (Real::load(after + i) - Real::load(before + i)) * Real(scale.y / 2);
      choose(is_number(Real::load(middle + i)), illuminate(p, q), Real(kNoData)).store(out + i);
    }
    for (size_t i = 0; edges == Edges::kFit && i < tile.columns; ++i) {
      if (!std::isnan(out[i]) || std::isnan(middle[i])) continue;
      const WindowFit::Coefficients fitted = fit_three_by_three({before + i, middle + i, after + i}, fit);
      out[i] = hn::GetLane(illuminate(Real(fitted[kX] * scale.x), Real(fitted[kY] * scale.y)).low);
    }
    take(tile.row + row - 2, out);
  }
}

}  // namespace tacheo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tacheo {

HWY_EXPORT(shade);

void hillshade_tile(const Heights& heights, const Light& light, Edges edges,
                    FunctionRef<RowScale(size_t)> scale_of_row, const Window& tile, Scratch& scratch,
                    TakeRow take) {
  HWY_DYNAMIC_DISPATCH(shade)(heights, light, edges, scale_of_row, tile, scratch, take);
}

}  // namespace tacheo
#endif
