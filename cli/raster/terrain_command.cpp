#include "common/text.hpp"
#include "raster/commands.hpp"
#include "raster/stream.hpp"

namespace tacheo::cli {

void run_terrain(const TerrainArguments& arguments, const RunArguments& run) {
  const Options options = run.options();
  TerrainPass pass{arguments.settings};
  pass.settings.method = parse_fit_method(arguments.method);
  pass.settings.edges = parse_edges(arguments.edges);
  pass.settings.relief_shape = parse_window_shape(arguments.relief_shape);
  std::vector<std::string> names = arguments.metrics;
  for (std::string& name : names) name = lower_case(trimmed(name));
  std::erase(names, "");
  const std::vector<TerrainLayer> layers = parse_layers(names);

  const Dem dem(arguments.input, arguments.dem, threads_of(options));
  for (const TerrainLayer& layer : layers) pass.add(layer, dem.get_stem() + "_" + layer.name());
  pass.settings.z_factor = dem.get_z_factor();
  write_terrain(dem, {pass}, {.compression = arguments.compression, .preview = arguments.preview},
                arguments.folder, dem.files(), options);
}

}  // namespace tacheo::cli
