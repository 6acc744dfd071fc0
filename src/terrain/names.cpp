#include "runtime/names.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "tacheo/terrain.hpp"

namespace tacheo {
namespace {

constexpr std::array kMetricNames{"fitted_surface",
                                  "dzdx",
                                  "dzdy",
                                  "d2zdx2",
                                  "d2zdxdy",
                                  "d2zdy2",
                                  "slope",
                                  "slope_degrees",
                                  "aspect_radians",
                                  "aspect_degrees",
                                  "laplacian",
                                  "hessian_determinant",
                                  "mean_curvature",
                                  "gaussian_curvature",
                                  "maximum_curvature",
                                  "minimum_curvature",
                                  "curvedness",
                                  "shape_index",
                                  "profile_curvature",
                                  "plan_curvature",
                                  "tangential_curvature",
                                  "difference_curvature",
                                  "horizontal_excess_curvature",
                                  "vertical_excess_curvature",
                                  "accumulation_curvature",
                                  "ring_curvature",
                                  "rotor",
                                  "a",
                                  "b",
                                  "c",
                                  "d",
                                  "e",
                                  "f",
                                  "shape_gaussian_curvature",
                                  "shape_mean_curvature",
                                  "shape_class",
                                  "hillshade",
                                  "local_relief",
                                  "madk2_or",
                                  "madk2_ra",
                                  "madk2_dmc"};

constexpr std::string_view kThresholdPrefix = "slope_threshold_";

TerrainLayer parse_layer(const std::string& name) {
  if (!name.starts_with(kThresholdPrefix)) return {parse_name<Metric>(name, kMetricNames, "each metric")};
  double degrees = -1;
  const char* const end = name.data() + name.size();
  if (std::from_chars(name.data() + kThresholdPrefix.size(), end, degrees).ptr != end ||
      !(degrees >= 0 && degrees <= 90)) {
    throw InputError("a slope threshold must be from 0 to 90 degrees; got '" + name + "'");
  }
  return {Metric::kSlopeDegrees, degrees};
}

}  // namespace

std::string TerrainLayer::name() const {
  if (!threshold) return kMetricNames[std::to_underlying(metric)];
  return format_text("{}{}", kThresholdPrefix, *threshold);
}

std::vector<TerrainLayer> parse_layers(std::span<const std::string> names) {
  std::vector<TerrainLayer> layers;
  const auto add = [&](const TerrainLayer& layer) {
    if (!std::ranges::contains(layers, layer)) layers.push_back(layer);
  };
  for (const std::string& name : names) {
    if (name != "all") add(parse_layer(name));
    for (size_t i = 0; name == "all" && i < kSurfaceMetrics; ++i) add({static_cast<Metric>(i)});
  }
  return layers;
}

FitMethod parse_fit_method(std::string_view name) {
  return parse_name<FitMethod>(name, std::array{"direct", "wavelet"}, "method");
}

Edges parse_edges(std::string_view name) {
  return parse_name<Edges>(name, std::array{"nodata", "fit"}, "edges");
}

WindowShape parse_window_shape(std::string_view name) {
  return parse_name<WindowShape>(name, std::array{"circular", "square"}, "the window shape");
}

}  // namespace tacheo
