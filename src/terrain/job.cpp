#include "terrain/job.hpp"

#include <algorithm>

#include "tacheo/errors.hpp"

namespace tacheo {
namespace {

void require(bool holds, const char* name, const std::string& rule, double value) {
  if (!holds) throw InputError(format_text("{} must {}; got {:g}", name, rule, value));
}

void require_positive(double value, const char* name) {
  require(std::isfinite(value) && value > 0, name, "be positive and finite", value);
}

void require_not_negative(double value, const char* name) {
  require(std::isfinite(value) && value >= 0, name, "be finite and not negative", value);
}

void require_cells(double cells, const char* name) {
  require(cells >= 1 && cells <= kMaxHalfWidth, name, format_text("be from 1 to {} cells", kMaxHalfWidth),
          cells);
}

void check(const Grid& grid) {
  require_positive(std::fabs(grid.dx), "cell_size");
  require_positive(std::fabs(grid.dy), "cell_size");
}

void check(const TerrainSettings& settings) {
  if (settings.half_width && settings.wavelength) throw InputError("give half_width or wavelength, not both");
  if (settings.method == FitMethod::kWavelet && !settings.wavelength)
    throw InputError("the wavelet method needs a wavelength");
  if (settings.half_width) require_cells(static_cast<double>(*settings.half_width), "half_width");
  if (settings.wavelength) require_positive(*settings.wavelength, "wavelength");
  require(std::isfinite(settings.z_factor) && settings.z_factor != 0, "z_factor", "be finite and not 0",
          settings.z_factor);
  require_not_negative(settings.flat_tolerance, "flat_tolerance");
  require_not_negative(settings.shape_threshold, "shape_threshold");
  require(std::isfinite(settings.azimuth), "azimuth", "be finite", settings.azimuth);
  require(settings.altitude >= 0 && settings.altitude <= 90, "altitude", "be from 0 to 90 degrees",
          settings.altitude);
  require_positive(settings.relief_radius, "relief_radius");
  require_positive(settings.roughness_radius, "roughness_radius");
  require_cells(static_cast<double>(settings.roughness_lag), "roughness_lag");
}

// With the signs of the grid's dx and dy.
Point get_cell_size(const Grid& grid, double row) {
  return grid.get_row_cell_size ? grid.get_row_cell_size(row) : Point{grid.dx, grid.dy};
}

struct AxisWindow {
  size_t half_width;
  double sigma;
};

AxisWindow fit_window(const TerrainSettings& settings, double cell) {
  if (!settings.wavelength) return {settings.half_width.value_or(1), 0};
  const double cells = *settings.wavelength / cell;
  require(cells >= 1 - kCellSlack, "wavelength", format_text("be at least the cell size, {:g}", cell),
          *settings.wavelength);
  const bool is_wavelet = settings.method == FitMethod::kWavelet;
  const double sigma = is_wavelet ? cells * std::sqrt(2.5) / (2 * std::numbers::pi) : 0;
  const double half_width =
      std::max(1.0, is_wavelet ? std::ceil(8 * sigma) : std::round(cells / 2 * (1 + kCellSlack)));
  require_cells(half_width, "the half-width that the wavelength gives");
  return {static_cast<size_t>(half_width), sigma};
}

std::optional<FitShape> fit_shape(const Grid& grid, const TerrainSettings& settings, Point cell) {
  const AxisWindow x = fit_window(settings, cell.x);
  const AxisWindow y = fit_window(settings, cell.y);
  const bool fits_whole = 2 * x.half_width < grid.columns && 2 * y.half_width < grid.rows;
  if (!fits_whole && (settings.edges == Edges::kNoData || grid.columns < 2 || grid.rows < 2))
    return std::nullopt;
  // A window gains no cell by reaching past the whole raster.
  return FitShape{{std::min(x.half_width, grid.columns), x.sigma},
                  {std::min(y.half_width, grid.rows), y.sigma},
                  settings.edges};
}

Disc relief_window(const Grid& grid, const TerrainSettings& settings, Point cell) {
  const double cell_size = std::max(cell.x, cell.y);
  require(settings.relief_radius >= cell_size * (1 - kCellSlack), "relief_radius",
          format_text("be at least the cell size, {:g}", cell_size), settings.relief_radius);
  if (settings.relief_shape == WindowShape::kCircular)
    return {settings.relief_radius, cell.x, cell.y, grid.columns, grid.rows};
  const auto reach = [&](double size, size_t most) {
    return static_cast<size_t>(
        std::min(std::ceil(settings.relief_radius / size * (1 - kCellSlack)), static_cast<double>(most)));
  };
  return {std::numeric_limits<double>::infinity(), 1, 1, reach(cell.x, grid.columns),
          reach(cell.y, grid.rows)};
}

}  // namespace

TerrainJob::TerrainJob(const Grid& grid, const TerrainSettings& settings,
                       std::vector<TerrainLayer> wanted_layers)
    : grid(grid), settings(settings), layers(std::move(wanted_layers)) {
  check(grid);
  check(settings);
  if (layers.empty()) throw InputError("no metric was asked for");
  for (const TerrainLayer& layer : layers) wanted |= set_of(layer.metric);
  const Point signed_cell = get_cell_size(grid, (static_cast<double>(grid.rows) - 1) / 2);
  const Point cell{std::fabs(signed_cell.x), std::fabs(signed_cell.y)};
  const auto reach = [&](size_t x, size_t y) {
    halo_x = std::max(halo_x, x);
    halo_y = std::max(halo_y, y);
  };
  if (wants(kFromFit)) fit = fit_shape(grid, settings, cell);
  if (fit) reach(fit->x.half_width(), fit->y.half_width());
  if (wants(set_of(Metric::kHillshade))) reach(1, 1);
  if (wants(set_of(Metric::kLocalRelief))) {
    relief = relief_window(grid, settings, cell);
    reach(relief->reach_x(), relief->reach_y());
  }
  if (wants(set_of(Metric::kMadk2Roughness, Metric::kMadk2Direction))) {
    const Disc disc(std::max({settings.roughness_radius, cell.x, cell.y}), cell.x, cell.y, grid.columns,
                    grid.rows);
    const auto widest = static_cast<double>(std::max(disc.reach_x(), disc.reach_y()));
    require(widest <= kMaxRoughnessCells, "roughness_radius",
            format_text("be at most {} cells", kMaxRoughnessCells), widest);
    roughness = RoughnessShape{disc, settings.roughness_lag, (grid.dx < 0) != (grid.dy < 0)};
    reach(disc.reach_x() + settings.roughness_lag, disc.reach_y() + settings.roughness_lag);
  }
}

RowScale TerrainJob::scale_of_row(size_t row) const {
  const Point cell = get_cell_size(grid, static_cast<double>(row));
  return RowScale::of(settings.z_factor, cell.x, -cell.y);
}

void TerrainJob::scale_rows(size_t first_row, std::span<RowScale> scales) const {
  if (!grid.get_row_cell_size) {
    std::ranges::fill(scales, scale_of_row(0));
    return;
  }
  for (RowScale& scale : scales) scale = scale_of_row(first_row++);
}

MetricRequest TerrainJob::request(double peak) const {
  return {wanted & kFromFit, settings.flat_tolerance * settings.flat_tolerance,
          64 * std::numeric_limits<double>::epsilon() * peak, settings.shape_threshold};
}

Finish TerrainJob::finish(const TerrainLayer& layer) const {
  double turn = kNoData;
  if (layer.metric == Metric::kAspectRadians) turn = 2 * std::numbers::pi;
  if (layer.metric == Metric::kAspectDegrees) turn = 360;
  if (layer.metric == Metric::kMadk2Direction) turn = 180;
  return {turn, layer.threshold.value_or(kNoData), settings.clamp_slope};
}

}  // namespace tacheo
