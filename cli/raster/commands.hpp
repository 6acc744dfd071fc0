#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/console.hpp"
#include "tacheo/terrain.hpp"

namespace tacheo::cli {

// These replace what a raster's metadata says or lacks.
struct DemArguments {
  int band = 1;
  std::optional<std::string> crs;
  std::optional<double> cell_size;
  std::optional<double> z_factor;
  std::optional<double> nodata;  // in addition to the file's
};

struct TerrainArguments {
  std::string input;
  std::string folder = ".";
  std::vector<std::string> metrics{"slope_degrees"};
  TerrainSettings settings;
  std::string method = "direct";
  std::string edges = "nodata";
  std::string relief_shape = "circular";
  DemArguments dem;
  std::string compression = "deflate";
  bool preview = false;
};

void run_terrain(const TerrainArguments& arguments, const RunArguments& run);

struct SurfaceMetricsArguments {
  std::vector<std::string> paths;  // the parameter file, or its directory and then its name
  std::string encoding = "UTF-8";
  DemArguments dem;
};

void run_surface_metrics(const SurfaceMetricsArguments& arguments, RunArguments run);

}  // namespace tacheo::cli
