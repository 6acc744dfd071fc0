#include "raster/preview.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "common/checked_files.hpp"

namespace tacheo::cli {
namespace {

constexpr size_t kLongestSide = 1200;

using Colour = std::array<float, 3>;
using Ramp = std::array<Colour, 5>;

constexpr Ramp kRising{{{250, 248, 215}, {170, 215, 140}, {245, 180, 70}, {205, 70, 55}, {85, 20, 85}}};
constexpr Ramp kAroundZero{{{165, 35, 35}, {240, 160, 115}, {248, 248, 245}, {125, 180, 220}, {30, 75, 155}}};
constexpr Ramp kCircling{{{70, 110, 200}, {90, 190, 120}, {245, 215, 90}, {215, 85, 110}, {70, 110, 200}}};

Colour colour_at(const Ramp& ramp, float fraction) {
  const float position = std::clamp(fraction, 0.0F, 1.0F) * 4;
  const auto below = std::min<size_t>(static_cast<size_t>(position), 3);
  Colour colour;
  for (size_t i = 0; i < 3; ++i)
    colour[i] = std::lerp(ramp[below][i], ramp[below + 1][i], position - static_cast<float>(below));
  return colour;
}

size_t samples_in(size_t cells, size_t step) { return (cells + step - 1) / step; }

}  // namespace

Thumbnail::Thumbnail(const Grid& grid)
    : grid_(grid),
      step_(samples_in(std::max(grid.rows, grid.columns), kLongestSide)),
      rows_(samples_in(grid.rows, step_)),
      columns_(samples_in(grid.columns, step_)),
      values_(rows_ * columns_) {}

void Thumbnail::take(const Window& window, const float* values) {
  for (size_t row = samples_in(window.row, step_); row * step_ < window.row + window.rows; ++row) {
    const float* of_row = values + (row * step_ - window.row) * window.columns;
    for (size_t column = samples_in(window.column, step_); column * step_ < window.column + window.columns;
         ++column) {
      values_[row * columns_ + column] = of_row[column * step_ - window.column];
    }
  }
}

std::pair<float, float> Thumbnail::usual_range() const {
  std::vector<float> finite;
  std::ranges::copy_if(values_, std::back_inserter(finite), [](float value) { return std::isfinite(value); });
  if (finite.empty()) return {0, 1};
  const auto at = [&](size_t percent) {
    const auto place = finite.begin() + static_cast<ptrdiff_t>(finite.size() * percent / 100);
    std::nth_element(finite.begin(), place, finite.end());
    return *place;
  };
  const float low = at(2);
  const float high = at(98);
  return {low, high > low ? high : low + std::max(1.0F, std::fabs(low))};
}

void Thumbnail::draw(const fs::path& path, Metric metric, const Thumbnail& hillshade) const {
  auto [low, high] = usual_range();
  const Ramp* ramp = &kRising;
  if (metric == Metric::kAspectDegrees || metric == Metric::kAspectRadians ||
      metric == Metric::kMadk2Direction) {
    ramp = &kCircling;
    low = 0;
    high = metric == Metric::kAspectRadians   ? 2 * std::numbers::pi_v<float>
           : metric == Metric::kAspectDegrees ? 360
                                              : 180;
  } else if (low < 0 && high > 0 && metric != Metric::kFittedSurface && metric != Metric::kF) {
    ramp = &kAroundZero;
    high = std::max(high, -low);
    low = -high;
  }
  std::vector<std::array<uint8_t, 4>> pixels(values_.size());
  for (size_t i = 0; i < values_.size(); ++i) {
    if (std::isnan(values_[i])) continue;
    const float lit = std::isnan(hillshade.values_[i]) ? 0.7F : hillshade.values_[i] / 255;
    const float shade = std::min(1.0F, 0.45F + 0.7F * lit);
    const Colour colour = metric == Metric::kHillshade ? Colour{255, 255, 255}
                                                       : colour_at(*ramp, (values_[i] - low) / (high - low));
    const size_t row = grid_.dy < 0 ? rows_ - 1 - i / columns_ : i / columns_;
    auto& pixel = pixels[row * columns_ + (grid_.dx < 0 ? columns_ - 1 - i % columns_ : i % columns_)];
    for (size_t channel = 0; channel < 3; ++channel)
      pixel[channel] = static_cast<uint8_t>(colour[channel] * shade);
    pixel[3] = 255;
  }

  const GdalErrors errors("cannot write " + path.filename().string());
  const auto columns = static_cast<int>(columns_);
  const auto rows = static_cast<int>(rows_);
  const Dataset picture(driver_named("MEM").Create("", columns, rows, 4, GDT_Byte, nullptr));
  errors.check(picture &&
               picture->RasterIO(GF_Write, 0, 0, columns, rows, pixels.data(), columns, rows, GDT_Byte, 4,
                                 nullptr, 4, 4 * GSpacing{columns}, 1, nullptr) == CE_None);
  GDALDriver& driver = driver_named("PNG");
  errors.check(Dataset(driver.CreateCopy(get_checked_path(driver, path).c_str(), picture.get(), FALSE,
                                         nullptr, nullptr, nullptr)) != nullptr);
  errors.check();
}

}  // namespace tacheo::cli
