#pragma once

#include <optional>
#include <vector>

#include "terrain/fit.hpp"
#include "terrain/windows.hpp"

namespace tacheo {

// A terrain request that has passed every check, with its windows worked out in cells.
struct TerrainJob {
  TerrainJob(const Grid& grid, const TerrainSettings& settings, std::vector<TerrainLayer> layers);

  bool wants(MetricSet metrics) const { return (wanted & metrics) != 0; }
  bool needs_peak() const { return wants(set_of(Metric::kShapeIndex) | kShapeLayers); }
  RowScale scale_of_row(size_t row) const;
  void scale_rows(size_t first_row, std::span<RowScale> scales) const;
  MetricRequest request(double peak) const;
  Finish finish(const TerrainLayer& layer) const;

  Grid grid;
  TerrainSettings settings;
  std::vector<TerrainLayer> layers;
  MetricSet wanted = 0;
  std::optional<FitShape> fit;  // unset also where no whole window fits in the raster
  std::optional<Disc> relief;
  std::optional<RoughnessShape> roughness;
  size_t halo_x = 0;
  size_t halo_y = 0;
};

// A job's outputs over one window of its raster.
struct TerrainTarget {
  const TerrainJob& job;
  Window window;
  std::span<const TerrainOutput> outputs;

  size_t cell(size_t row, size_t column) const {
    return (row - window.row) * window.columns + column - window.column;
  }
  TerrainOutput at(TerrainOutput output, size_t row, size_t column) const {
    return {static_cast<uint8_t*>(output.data) + cell(row, column) * output.cell_bytes(), output.is_double};
  }
};

}  // namespace tacheo
