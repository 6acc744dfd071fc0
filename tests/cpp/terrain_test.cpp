#include <cmath>

#include "support.hpp"

namespace tacheo::testing {
namespace {

using Layers = std::vector<std::vector<double>>;

Layers compute(const std::vector<float>& cells, const Grid& grid, const TerrainSettings& settings,
               const Options& options) {
  const std::vector<std::string> names{"fitted_surface", "slope_degrees", "mean_curvature",
                                       "hillshade",      "local_relief",  "madk2_or"};
  const TerrainPlan plan(grid, settings, parse_layers(names));
  const Window whole{0, 0, grid.rows, grid.columns};
  Layers layers(names.size(), std::vector<double>(cells.size()));
  std::vector<TerrainOutput> outputs;
  for (auto& layer : layers) outputs.push_back({layer.data(), true});
  plan.compute({{cells.data(), static_cast<ptrdiff_t>(grid.columns), 1}, ValueType::kFloat32, whole}, whole,
               outputs, options);
  return layers;
}

TEST(Terrain, AgreesOnEveryTargetAtAwkwardSizes) {
  Random random(1);
  const std::vector<TerrainSettings> variants{
      {.half_width = 1, .relief_radius = 2.5, .roughness_radius = 1},
      {.half_width = 3, .relief_radius = 1.5, .roughness_radius = 1},
      {.half_width = 11, .relief_radius = 1.5, .roughness_radius = 1},
      {.half_width = 7, .edges = Edges::kFit, .relief_shape = WindowShape::kSquare, .roughness_radius = 3},
      {.half_width = 26, .relief_radius = 6, .relief_shape = WindowShape::kSquare, .roughness_radius = 1},
      {.method = FitMethod::kWavelet, .wavelength = 9, .roughness_radius = 2}};
  for (const Grid& grid : {Grid{1, 1}, Grid{3, 131}, Grid{139, 17}, Grid{91, 107, 1, -1.5}}) {
    std::vector<float> cells(grid.rows * grid.columns);
    for (float& cell : cells) cell = random() % 3000 ? 100 + static_cast<float>(random() % 1000) / 300 : NAN;
    for (const TerrainSettings& settings : variants) {
      const Layers expected = compute(cells, grid, settings, {.backend = Backend::kCpu});
      on_every_target([&](const Options& options) {
        const Layers actual = compute(cells, grid, settings, options);
        size_t differing = 0;
        for (size_t layer = 0; layer < actual.size(); ++layer) {
          for (size_t i = 0; i < cells.size(); ++i) {
            const double want = expected[layer][i];
            differing += std::isnan(want) ? !std::isnan(actual[layer][i])
                                          : !(std::fabs(actual[layer][i] - want) < 1e-8);
          }
        }
        EXPECT_EQ(differing, 0U) << grid.rows << " x " << grid.columns;
      });
    }
  }
}

TEST(Terrain, RefusesHeightsThatLackTheHalo) {
  const TerrainPlan plan({10, 10}, {.half_width = 2}, {{Metric::kSlope}});
  std::vector<float> cells(100);
  const TerrainOutput output{cells.data()};
  EXPECT_HAS(error_of([&] {
               plan.compute({{cells.data(), 10}, ValueType::kFloat32, {0, 0, 6, 10}}, {0, 0, 5, 10},
                            {&output, 1});
             }),
             "do not cover");
}

}  // namespace
}  // namespace tacheo::testing
