#include <algorithm>
#include <cmath>

#include "terrain/fit.hpp"

namespace tacheo {
namespace {

constexpr size_t kTileColumns = 2048;

}  // namespace

FitAxis::FitAxis(size_t half_width, double sigma) : weights_(half_width + 1, 1) {
  const auto sum_over_window = [&](auto term) {
    double sum = term(0.0);
    for (size_t k = 1; k <= half_width; ++k) sum += 2 * weights_[k] * term(static_cast<double>(k * k));
    return sum;
  };
  for (size_t k = 1; sigma > 0 && k <= half_width; ++k)
    weights_[k] = std::exp(-0.5 * std::pow(static_cast<double>(k) / sigma, 2));
  const double total = sum_over_window([](double) { return 1.0; });
  const double linear = sum_over_window([](double square) { return square; });
  const double mean_square = linear / total;
  const double quadratic = sum_over_window([&](double square) { return std::pow(square - mean_square, 2); });
  sums_ = {static_cast<int>(half_width), nullptr, mean_square, 1 / total, 1 / linear, 2 / quadratic};
  if (sigma <= 0 && half_width > 1) weights_.clear();  // three cells are quicker added afresh
}

AxisWeights FitAxis::weights() const {
  AxisWeights axis = sums_;
  axis.weights = weights_.empty() ? nullptr : weights_.data();
  return axis;
}

Window fit_tile_size(const FitShape& shape) {
  const size_t halo_x = 2 * shape.x.half_width();
  const size_t halo_y = 2 * shape.y.half_width();
  const size_t rows =
      round_up(std::clamp<size_t>(8 * halo_y, 128, std::max<size_t>(1024, 2 * halo_y)), kMostLanes);
  if (shape.edges == Edges::kFit) return {0, 0, rows, std::max(kTileColumns / 4, halo_x / 2)};
  return {0, 0, rows, std::clamp(8 * halo_x, kTileColumns, std::max(2 * kTileColumns, halo_x))};
}

}  // namespace tacheo
