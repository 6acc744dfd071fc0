#include "raster/surface_request.hpp"

#include <cstdlib>

#include "common/text.hpp"
#include "raster/unknown_keys.hpp"

namespace tacheo::cli {
namespace {

constexpr double kDefaultWavelengthMetres = 70;

std::optional<std::string> folder(ParameterFile& file, const std::string& key) {
  std::optional<std::string> path = file.text(key);
  const char* home = std::getenv("HOME");
  if (path && home && (*path + '/').starts_with("~/")) path->replace(0, 1, home);
  return path;
}

void read_settings(ParameterFile& file, SurfaceRequest& request) {
  TerrainSettings& settings = request.settings;
  // The core checks each value as it is set, so that its complaint can be given a line.
  const auto check = [&](const std::string& key) {
    file.blame(key, [&] { TerrainPlan({}, settings, {{Metric::kHillshade}}); });
  };
  const auto read = [&](const std::string& key, auto& setting) {
    const std::optional<double> value = file.number(key);
    if (value) setting = value.value_or(0);
    check(key);
    return value;
  };
  settings.wavelength = kDefaultWavelengthMetres;
  read("polyfit_lambda_metres", settings.wavelength);
  read("polyfit_flat_slope_tolerance", settings.flat_tolerance);
  read("shape_curvature_threshold", settings.shape_threshold);
  read("hillshade_azimuth", settings.azimuth);
  read("hillshade_altitude", settings.altitude);
  read("local_relief_radius_metres", settings.relief_radius);
  read("madk2_window_radius_metres", settings.roughness_radius);
  request.fit_z_factor = read("polyfit_z_factor", settings.z_factor);
  request.hillshade_z_factor = read("hillshade_z_factor", settings.z_factor);
  settings.roughness_lag = file.whole_number("madk2_lag_pixels").value_or(1);
  check("madk2_lag_pixels");
  settings.clamp_slope = file.flag("clamp_slope_to_threshold", true);
  settings.relief_shape =
      parse_window_shape(file.choice("local_relief_window_shape", {"circular", "square"}));
}

void read_layers(ParameterFile& file, SurfaceRequest& request) {
  const auto add = [&](std::vector<NamedLayer>& to, const std::string& key, const std::string& prefix,
                       const std::vector<std::string>& names) {
    file.blame(key, [&] {
      for (const TerrainLayer& layer : parse_layers(names)) {
        if (!std::ranges::contains(to, layer, &NamedLayer::layer))
          to.push_back({layer, prefix + layer.name()});
      }
    });
  };
  const auto add_if = [&](std::vector<NamedLayer>& to, const std::string& key, const std::string& prefix,
                          const std::vector<std::string>& names) {
    if (file.flag(key)) add(to, key, prefix, names);
  };
  std::vector<std::string> metrics = file.list("polyfit_metrics");
  std::erase(metrics, "none");
  add(request.fitted, "polyfit_metrics", "_polyfit_", metrics);
  for (const NamedLayer& named : request.fitted) {
    if (named.layer.threshold || std::to_underlying(named.layer.metric) >= kSurfaceMetrics) {
      file.fail("polyfit_metrics", named.layer.name() + " is not a polyfit metric; it has a key of its own");
    }
  }
  add_if(request.coefficients, "write_polyfit_rasters", "_polyfit_", {"a", "b", "c", "d", "e", "f"});

  std::vector<std::string> thresholds = file.list_numbers("slope_thresholds", {"3", "7", "12"});
  for (std::string& degrees : thresholds) degrees.insert(0, "slope_threshold_");
  std::vector<NamedLayer> unused;
  add(file.flag("write_slope_threshold_layers") ? request.fitted : unused, "slope_thresholds", "_",
      thresholds);
  // As in lsdtt-surface-metrics, a layer implies the metrics that it comes from.
  add_if(request.fitted, "write_slope_threshold_layers", "_polyfit_", {"slope_degrees"});

  for (const char* key : {"write_shape_classification", "write_shape_classification_raster"}) {
    add_if(request.fitted, key, "_", {"shape_class"});
    add_if(request.fitted, key, "_polyfit_", {"maximum_curvature", "minimum_curvature"});
  }
  add_if(request.fitted, "write_shape_curvature_rasters", "_",
         {"shape_gaussian_curvature", "shape_mean_curvature"});
  add_if(request.windowed, "write_hillshade_raster", "_", {"hillshade"});
  add_if(request.windowed, "write_local_relief_raster", "_", {"local_relief"});
  add_if(request.windowed, "write_madk2_rasters", "_", {"madk2_or", "madk2_ra", "madk2_dmc"});
}

}  // namespace

SurfaceRequest::SurfaceRequest(ParameterFile& file)
    : read_path(folder(file, "read_path")),
      read_name(file.text("read_fname")),
      write_path(folder(file, "write_path")),
      write_name(file.text("write_fname")),
      format(file.choice("write_output_format", {"cog", "gtiff", "same_as_input", "png"})),
      threads(static_cast<int>(file.whole_number("n_threads").value_or(0))) {
  if (file.has("compute_backend"))
    backend = file.choice("compute_backend", {"auto", "cpu", "gpu", "cuda", "metal", "vulkan"});
  const std::string method = file.choice("polyfit_method", {"direct", "wavelet", "both"});
  methods = method == "both" ? std::vector<std::string>{"direct", "wavelet"} : std::vector{method};
  read_settings(file, *this);
  read_layers(file, *this);
  const std::string curvature_method = file.choice("shape_curvature_method", {"polyfit", "fundamental_form"});
  if (curvature_method != "polyfit")
    file.fail("shape_curvature_method", "Tacheo lacks fundamental_form; its curvatures come from the fit");
  warnings = review_unknown_keys(file, *this);
}

}  // namespace tacheo::cli
