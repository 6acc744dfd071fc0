#pragma once

#include <string>
#include <vector>

#include "raster/layer_file.hpp"

namespace tacheo::cli {

// One pass over a DEM: some layers under one set of settings.
struct TerrainPass {
  TerrainSettings settings;
  std::vector<TerrainLayer> layers;
  std::vector<std::string> stems;  // of each layer's file

  void add(const TerrainLayer& layer, std::string stem) {
    layers.push_back(layer);
    stems.push_back(std::move(stem));
  }
};

int threads_of(const Options& options);

// Checks every pass, computes them in bounded memory, and publishes all their files or none.
void write_terrain(const Dem& dem, const std::vector<TerrainPass>& passes, RasterFormat format,
                   const fs::path& folder, const std::vector<fs::path>& inputs, const Options& options);

}  // namespace tacheo::cli
