// What a parameter file asks for. Lengths are still in metres: they need the DEM's unit.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "raster/parameter_file.hpp"
#include "tacheo/terrain.hpp"

namespace tacheo::cli {

struct NamedLayer {
  TerrainLayer layer;
  std::string suffix;
};

struct SurfaceRequest {
  explicit SurfaceRequest(ParameterFile& file);

  std::optional<std::string> read_path;
  std::optional<std::string> read_name;
  std::optional<std::string> write_path;
  std::optional<std::string> write_name;
  std::string format;
  std::optional<std::string> backend;
  int threads = 0;

  TerrainSettings settings;
  std::optional<double> fit_z_factor;
  std::optional<double> hillshade_z_factor;
  std::vector<std::string> methods;
  std::vector<NamedLayer> fitted;
  std::vector<NamedLayer> coefficients;
  std::vector<NamedLayer> windowed;

  std::vector<std::string> warnings;
};

}  // namespace tacheo::cli
