#include <CLI/CLI.hpp>
#include <cstdlib>
#include <iostream>

#include "common/console.hpp"
#include "common/gdal.hpp"
#include "raster/commands.hpp"
#include "tacheo/tacheo.hpp"
#include "vector/commands.hpp"

namespace tacheo::cli {
namespace {

CLI::App& add_command(CLI::App& app, const char* name, const char* description, RunArguments& run) {
  CLI::App& command = *app.add_subcommand(name, description);
  command.add_option("--backend", run.backend, "auto, cpu, gpu, cuda, metal or vulkan")->group("Running");
  command.add_option("--threads", run.threads, "At most this many; 0 for all cores")
      ->check(CLI::NonNegativeNumber)
      ->group("Running");
  return command;
}

void add_dem_options(CLI::App& command, DemArguments& arguments) {
  CLI::Option_group& group = *command.add_option_group("Input");
  group.add_option("--band", arguments.band, "The band of heights")->capture_default_str();
  group.add_option("--crs", arguments.crs, "Replaces the raster's CRS, without reprojecting it");
  group.add_option("--cell-size", arguments.cell_size, "For a raster with no CRS or no transform");
  group.add_option("--z-factor", arguments.z_factor,
                   "Map units in one unit of height (default: from the file, or 1)");
  group.add_option("--nodata", arguments.nodata, "A value that marks invalid cells, besides the file's own");
}

void add_terrain(CLI::App& app, TerrainArguments& arguments, RunArguments& run) {
  CLI::App& command =
      add_command(app, "terrain", "Compute terrain metrics from a DEM, as DEM_METRIC.tif", run);
  TerrainSettings& settings = arguments.settings;
  command.option_defaults()->always_capture_default();
  command.add_option("dem", arguments.input, "Any raster that GDAL reads")->required();
  command.add_option("-o,--output", arguments.folder, "The directory to write in; it is created");
  command.add_option("-m,--metrics", arguments.metrics, "Names separated by commas, or all")
      ->delimiter(',')
      ->allow_extra_args(false);
  command.add_option("--half-width", settings.half_width, "Cells on each side of the centre (default 1)")
      ->check(CLI::Range(size_t{1}, kMaxHalfWidth));
  command.add_option("--wavelength", settings.wavelength,
                     "The window's width in map units; metres on lon/lat");
  command.add_option("--method", arguments.method, "direct or wavelet");
  command.add_option("--edges", arguments.edges, "nodata, or fit to use incomplete windows");
  command.add_option("--compress", arguments.compression, "The GeoTIFF compression")
      ->transform(CLI::IsMember({"none", "deflate", "zstd"}, CLI::ignore_case));
  command.add_flag("--preview", arguments.preview, "Also draw each metric as a shaded colour PNG");
  add_dem_options(command, arguments.dem);
  command.option_defaults()->group("Single layers");
  command.add_option("--flat-tolerance", settings.flat_tolerance, "The largest slope that counts as flat");
  command.add_option("--shape-threshold", settings.shape_threshold,
                     "shape_class: the largest curvature that counts as 0");
  command.add_flag("!--no-clamp", settings.clamp_slope, "slope_threshold_N: keep the slope rather than N");
  command.add_option("--azimuth", settings.azimuth, "hillshade: degrees clockwise from north");
  command.add_option("--altitude", settings.altitude, "hillshade: degrees above the horizon");
  command.add_option("--relief-radius", settings.relief_radius, "local_relief: in map units");
  command.add_option("--relief-shape", arguments.relief_shape, "local_relief: circular or square");
  command.add_option("--roughness-radius", settings.roughness_radius, "madk2_*: in map units");
  command.add_option("--roughness-lag", settings.roughness_lag, "madk2_*: in cells");
  command.callback([&] { run_terrain(arguments, run); });
}

void add_surface_metrics(CLI::App& app, SurfaceMetricsArguments& arguments, RunArguments& run) {
  CLI::App& command =
      add_command(app, "surface-metrics", "Run a parameter file of lsdtt-surface-metrics", run);
  command.add_option("file", arguments.paths, "[DIR] FILE")->required()->expected(1, 2);
  command.add_option("--encoding", arguments.encoding, "Of the parameter file")->capture_default_str();
  add_dem_options(command, arguments.dem);
  command.callback([&] { run_surface_metrics(arguments, run); });
}

void add_vector_commands(CLI::App& app, VectorArguments& arguments, RunArguments& run) {
  const auto add = [&](const char* name, const char* description,
                       void (*action)(const VectorArguments&, const RunArguments&)) {
    CLI::App& command = add_command(app, name, description, run);
    command.option_defaults()->always_capture_default();
    command.add_option("left", arguments.left.path, "The features to write, with their geometry")->required();
    command.add_option("right", arguments.right.path, "The features to look for; the left ones if not given");
    command
        .add_option("-o,--output", arguments.output, "A .gpkg, .shp, .geojson, .fgb, .parquet or .csv file")
        ->required();
    command.add_option("--left-layer", arguments.left.layer, "For a file with several layers")
        ->group("Files");
    command.add_option("--right-layer", arguments.right.layer, "Likewise")->group("Files");
    command
        .add_option(
            "--encoding", arguments.read.encoding,
            "Of the inputs that declare none: CSV files, and shapefiles with no .cpg file or code page")
        ->group("Files");
    command
        .add_option("--left-encoding", arguments.left.encoding,
                    "Overrides the encoding that the file declares")
        ->group("Files");
    command.add_option("--right-encoding", arguments.right.encoding, "Likewise")->group("Files");
    command
        .add_option("--crs", arguments.read.crs,
                    "The CRS of an input that has none; EPSG:4326 for lon and lat columns")
        ->group("Files");
    command.add_option("--xy", arguments.read.columns, "The coordinate columns of CSV input, as X,Y")
        ->delimiter(',')
        ->expected(2)
        ->default_str("")
        ->group("Files");
    command
        .add_option_function<std::string>(
            "--wkt", [&arguments](const std::string& name) { arguments.read.columns = {name}; },
            "Or its WKT column")
        ->excludes("--xy")
        ->group("Files");
    command
        .add_flag("--verbatim", arguments.verbatim,
                  "In CSV output, do not guard text that looks like a formula")
        ->group("Files");
    return command.callback([&arguments, &run, action] { action(arguments, run); });
  };
  CLI::App* join = add("join", "Join two vector files by an exact predicate", run_join);
  join->get_option("right")->description(
      "The features to look for; with --right-layer, the left file if not given");
  join->add_option("--predicate", arguments.predicate,
                   "What must hold of left and right: within, contains, touches, dwithin and so on");
  join->add_option("--distance", arguments.distance, "For dwithin: in map units, or in metres with --metric")
      ->check(CLI::NonNegativeNumber);
  join->add_flag("--count", arguments.count, "Write each left feature once, with its number of matches");
  CLI::App* nearest = add("nearest", "Join each left feature to its nearest right ones", run_nearest);
  nearest->add_option("-k,--k", arguments.k, "How many")->check(CLI::Range(size_t{1}, kMaxCount));
  nearest->add_option("--max-distance", arguments.distance, "Look no farther than this")
      ->check(CLI::NonNegativeNumber);
  CLI::App* distance = add("distance", "List the distances between two files of points", run_distance);
  distance->add_option("--within", arguments.distance, "Only the pairs this close, nearest first")
      ->check(CLI::NonNegativeNumber);
  for (CLI::App* command : {join, nearest}) {
    command->add_option("--how", arguments.how, "left also writes the features that match nothing")
        ->check(CLI::IsMember({"inner", "left"}));
  }
  for (CLI::App* command : {join, nearest, distance})
    command->add_option("--metric", arguments.metric,
                        "Needed on lon/lat: ellipsoid or sphere for metres, or planar for degrees");
}

void print_backends() {
  for (const BackendInfo& info : backends()) {
    print_line(format_text("{:8}{}", name_of(info.backend),
                           info.available ? "available: " + info.device : "unavailable: " + info.reason));
  }
}

int run(int count, char** words) {
  CLI::App app("Fast, exact spatial computations on files", "tacheo");
  app.set_version_flag("--version", "tacheo " TACHEO_VERSION);
  app.require_subcommand(1);
  app.parse_complete_callback(start_gdal);
  RunArguments run;

  VectorArguments vectors;
  add_vector_commands(app, vectors, run);
  TerrainArguments terrain;
  add_terrain(app, terrain, run);
  SurfaceMetricsArguments surface_metrics;
  add_surface_metrics(app, surface_metrics, run);
  app.add_subcommand("backends", "List the back ends, and why any cannot run")->callback(print_backends);

  try {
    app.parse(count, words);
    return 0;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
}

}  // namespace
}  // namespace tacheo::cli

int main(int count, char** words) {
  int status = 1;
  try {
    tacheo::cli::catch_signals();
    status = tacheo::cli::run(count, words);
  } catch (const tacheo::Interrupted&) {
    std::cerr << "tacheo: interrupted; nothing was written\n";
    status = 128 + tacheo::cli::stop_signal();
  } catch (const std::bad_alloc&) {
    std::cerr << "tacheo: error: out of memory; nothing was written\n";
  } catch (const std::exception& error) {
    std::cerr << "tacheo: error: " << error.what() << '\n';
  }
  // GDAL's own exit handlers would finish writing the outputs that a failure has left open.
  std::fflush(stdout);
  std::_Exit(status);
}
