#include <cstring>
#include <iterator>

#include "common/input_file.hpp"
#include "raster/commands.hpp"
#include "raster/stream.hpp"
#include "raster/surface_request.hpp"

namespace tacheo::cli {
namespace {

constexpr uintmax_t kLargestParameterFile = uintmax_t{1} << 20;

ParameterFile read_parameters(const fs::path& path, const std::string& encoding) {
  if (!fs::is_regular_file(path)) throw std::runtime_error("cannot open the parameter file " + path.string());
  if (fs::file_size(path) > kLargestParameterFile)
    throw std::runtime_error(path.string() + " is over 1 MiB, the limit for a parameter file");
  InputFile file(path.string(), encoding);
  ParameterFile parameters(path.string(), std::string(std::istreambuf_iterator<char>(&file), {}),
                           [&](std::string_view line) {
                             return is_valid_text(line) ? "" : describe_invalid_text(file.encoding());
                           });
  return parameters;
}

struct FoundDem {
  fs::path path;
  fs::path base;  // of relative paths
};

// The name may lack its extension, and a relative folder may start from here or from the parameter file.
FoundDem find_dem(const ParameterFile& file, const SurfaceRequest& request, const fs::path& parameter_path) {
  const fs::path home = parameter_path.parent_path();
  const fs::path name = request.read_name.value_or(parameter_path.stem().string());
  std::vector<FoundDem> found;
  const auto consider = [&](const fs::path& path, const fs::path& base) {
    const auto is_same = [&](const FoundDem& known) { return fs::equivalent(known.path, path); };
    if (fs::is_regular_file(path) && !is_same({parameter_path}) && std::ranges::none_of(found, is_same))
      found.push_back({path, base});
  };
  for (const fs::path& base : {fs::path(), home}) {
    const fs::path path = (request.read_path ? base / *request.read_path : home) / name;
    if (name.has_extension() && fs::is_regular_file(path)) {
      consider(path, base);
      continue;
    }
    for (const char* extension : {"", ".bil", ".tif", ".tiff", ".TIF", ".asc", ".flt", ".img", ".vrt"})
      consider(fs::path(path) += extension, base);
  }
  if (found.empty())
    file.fail("read_fname",
              "found no raster " + (fs::path(request.read_path.value_or(home.string())) / name).string());
  if (found.size() > 1) {
    file.fail("read_fname", "could be " + found[0].path.string() + " or " + found[1].path.string() +
                                "; give its extension and a full read_path");
  }
  return found[0];
}

RasterFormat output_format(const ParameterFile& file, const std::string& name, const Dem& dem) {
  if (name == "png") return {"PNG", ".png"};
  if (name != "same_as_input") return {name == "cog" ? "COG" : "GTiff"};
  GDALDriver& driver = *dem.dataset().GetDriver();
  const std::string driver_name = driver.GetDescription();
  const char* types = driver.GetMetadataItem(GDAL_DMD_CREATIONDATATYPES);
  if (driver_name == "VRT" || !types || !std::strstr(types, "Float32")) {
    file.fail("write_output_format",
              "the input's format, " + driver_name + ", cannot hold the results; choose cog or gtiff");
  }
  return {driver_name,
          driver_name == "GTiff" ? ".tif" : fs::path(dem.dataset().GetDescription()).extension().string()};
}

// The key that sets the window of a layer.
const char* get_size_key(Metric metric) {
  if (metric == Metric::kLocalRelief) return "local_relief_radius_metres";
  return metric > Metric::kLocalRelief ? "madk2_window_radius_metres" : "polyfit_lambda_metres";
}

std::vector<TerrainPass> plan_passes(const ParameterFile& file, const SurfaceRequest& request, const Dem& dem,
                                     const std::string& stem) {
  TerrainSettings settings = request.settings;
  settings.wavelength = settings.wavelength.value_or(0) / dem.metres_per_unit();
  settings.relief_radius /= dem.metres_per_unit();
  settings.roughness_radius /= dem.metres_per_unit();
  std::vector<TerrainPass> passes;
  const auto add = [&](const std::vector<NamedLayer>& layers, const std::string& prefix,
                       std::optional<double> z_factor) {
    if (layers.empty()) return;
    TerrainPass pass{settings};
    pass.settings.z_factor = dem.get_z_factor(z_factor);
    for (const NamedLayer& named : layers) pass.add(named.layer, prefix + named.suffix);
    for (const TerrainLayer& layer : pass.layers)
      file.blame(get_size_key(layer.metric), [&] { TerrainPlan(dem.grid(), pass.settings, {layer}); });
    passes.push_back(std::move(pass));
  };
  add(request.windowed, stem, request.hillshade_z_factor);
  for (const std::string& method : request.methods) {
    settings.method = parse_fit_method(method);
    const std::string prefix = (stem + "_").append(method);
    add(request.fitted, prefix, request.fit_z_factor);
    add(request.coefficients, prefix, 1.0);
  }
  return passes;
}

}  // namespace

void run_surface_metrics(const SurfaceMetricsArguments& arguments, RunArguments run) {
  const std::vector<std::string>& paths = arguments.paths;
  const fs::path path = paths.size() == 2 ? fs::path(paths[0]) / paths[1] : fs::path(paths[0]);
  ParameterFile file = read_parameters(path, arguments.encoding);
  const SurfaceRequest request(file);
  for (const std::string& warning : request.warnings) warn(warning);
  if (request.fitted.empty() && request.coefficients.empty() && request.windowed.empty()) {
    throw std::runtime_error(path.string() +
                             " asks for no output; set polyfit_metrics or one of the write_ keys");
  }
  if (!run.backend) run.backend = request.backend;
  if (run.threads == 0) run.threads = request.threads;

  const FoundDem found = find_dem(file, request, path);
  const Dem dem(found.path.string(), arguments.dem, threads_of(run.options()));
  const std::vector<TerrainPass> passes =
      plan_passes(file, request, dem, request.write_name.value_or(dem.get_stem()));
  std::vector<fs::path> inputs = dem.files();
  inputs.push_back(path);
  const fs::path folder = request.write_path ? found.base / *request.write_path : found.path.parent_path();
  write_terrain(dem, passes, output_format(file, request.format, dem), folder, inputs, run.options());
}

}  // namespace tacheo::cli
