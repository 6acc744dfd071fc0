#include "raster/unknown_keys.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "common/text.hpp"

namespace tacheo::cli {
namespace {

// Words in the keys of lsdtt-surface-metrics' layers that Tacheo lacks.
constexpr std::array kUnsupportedLayerWords{"frangi",   "otsu",  "hough",        "canny",
                                            "skeleton", "cloth", "vec_adaptive", "profile_relief"};
constexpr std::array kRequestPrefixes{"write_", "print_", "calculate_"};

// A known key, and the words by which other LSDTopoTools programs and users name the same setting.
struct Synonym {
  const char* key;
  std::string_view topic;     // any of these words, or any key if there are none
  std::string_view quantity;  // and any of these
};

constexpr std::string_view kWindowWords = "radius window size width wavelength lambda lengthscale scale";
// The first match applies.
constexpr std::array<Synonym, 20> kSynonyms{{
    {"hillshade_azimuth", "", "azimuth"},
    {"hillshade_azimuth", "hillshade hs sun light", "direction bearing"},
    {"hillshade_altitude", "hillshade hs sun light", "altitude elevation zenith angle"},
    {"hillshade_altitude", "", "altitude"},
    {"hillshade_z_factor", "hillshade hs", "z zfactor factor exaggeration"},
    {"local_relief_window_shape", "relief", "shape kernel"},
    {"local_relief_radius_metres", "relief", kWindowWords},
    {"madk2_lag_pixels", "", "lag"},
    {"madk2_window_radius_metres", "madk2 mad roughness", kWindowWords},
    {"shape_curvature_threshold", "shape", "threshold kt"},
    {"slope_thresholds", "slope", "threshold thresholds"},
    {"polyfit_z_factor", "", "z zfactor exaggeration"},
    {"polyfit_flat_slope_tolerance", "polyfit fit flat", "tolerance"},
    {"polyfit_method", "polyfit fit fitting", "method"},
    {"polyfit_lambda_metres",
     "polyfit fit fitting surface slope curvature smoothing window half kernel filter", kWindowWords},
    {"polyfit_lambda_metres", "", "lambda wavelength lengthscale smoothing"},
    {"read_fname", "read input dem", "fname name filename file"},
    {"read_path", "read input dem", "path directory dir folder"},
    {"write_fname", "write output", "fname name filename prefix"},
    {"write_path", "write output", "path directory dir folder"},
}};

std::vector<std::string> split_at(std::string_view text, char separator) {
  return text | std::views::split(separator) | std::ranges::to<std::vector<std::string>>();
}

size_t compute_edit_distance(const std::string& a, const std::string& b) {
  std::vector<size_t> costs(b.size() + 1);
  std::ranges::iota(costs, 0);
  for (const char letter : a) {
    size_t diagonal = costs[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      diagonal = std::exchange(costs[j + 1],
                               std::min({costs[j] + 1, costs[j + 1] + 1, diagonal + (letter != b[j])}));
    }
  }
  return costs.back();
}

// Empty if no known key is a plausible misspelling or synonym of `key`.
std::string suggest_key(const std::string& key, const std::vector<std::string>& known_keys) {
  const auto get_distance = [&](const std::string& known) { return compute_edit_distance(key, known); };
  std::string nearest = std::ranges::min(known_keys, {}, get_distance);
  if (get_distance(nearest) <= std::clamp<size_t>(key.size() / 5, 1, 3)) return nearest;
  const std::vector<std::string> words = split_at(key, key.contains('_') ? '_' : '-');
  // A long word also counts inside another, as in "windowsize".
  const auto has_word = [&](const std::string& word) {
    return word.size() > 5 ? key.contains(word) : std::ranges::contains(words, word);
  };
  const auto has_any = [&](std::string_view list) {
    return list.empty() || std::ranges::any_of(split_at(list, ' '), has_word);
  };
  for (const Synonym& synonym : kSynonyms) {
    if (has_any(synonym.topic) && has_any(synonym.quantity)) return synonym.key;
  }
  if (key == "radius" || key == "window" || key == "scale") return "polyfit_lambda_metres";
  const auto extended = std::ranges::find_if(known_keys, [&](const std::string& known) {
    return words.size() > 1 &&
           (known.starts_with(key + '_') || known.ends_with('_' + key) || key.starts_with(known + '_'));
  });
  return extended == known_keys.end() ? "" : *extended;
}

bool has_metric(const SurfaceRequest& request, Metric metric) {
  const auto is_match = [metric](const NamedLayer& named) { return named.layer.metric == metric; };
  return std::ranges::any_of(request.fitted, is_match) || std::ranges::any_of(request.windowed, is_match);
}

// `key` is a known one, or an unknown one that starts as those of a layer do.
bool affects_requested_output(const std::string& key, const SurfaceRequest& request) {
  if (key.starts_with("polyfit")) return !request.fitted.empty() || !request.coefficients.empty();
  if (key.starts_with("hillshade")) return has_metric(request, Metric::kHillshade);
  if (key.starts_with("local_relief")) return has_metric(request, Metric::kLocalRelief);
  if (key.starts_with("madk2")) return has_metric(request, Metric::kMadk2Roughness);
  if (key.starts_with("shape_"))
    return has_metric(request, Metric::kShapeClass) || has_metric(request, Metric::kShapeMeanCurvature);
  if (key.starts_with("slope_threshold") || key.starts_with("clamp_slope"))
    return std::ranges::any_of(request.fitted,
                               [](const NamedLayer& named) { return named.layer.threshold.has_value(); });
  if (key == "slope_units" || key == "curvature_units") return !request.fitted.empty();
  if (key.contains("nodata") || key.contains("no_data")) return true;
  return std::ranges::contains(
      std::array{"read_path", "read_fname", "write_path", "write_fname", "write_output_format"}, key);
}

}  // namespace

std::vector<std::string> review_unknown_keys(const ParameterFile& file, const SurfaceRequest& request) {
  std::vector<std::string> warnings;
  for (const std::string& key : file.unread_keys()) {
    const std::string name = key.substr(0, 80);
    const std::optional<bool> flag = file.peek_flag(key);
    const bool is_request =
        std::ranges::any_of(kRequestPrefixes, [&](const char* prefix) { return key.starts_with(prefix); });
    const auto* unsupported =
        std::ranges::find_if(kUnsupportedLayerWords, [&](const char* word) { return key.contains(word); });
    if (unsupported != kUnsupportedLayerWords.end()) {
      if (is_request && flag != false) file.fail(key, format_text("Tacheo has no {} layers", *unsupported));
      if (!is_request)
        warnings.push_back(format_text("{}'{}' is ignored: Tacheo has no {} layers",
                                       file.describe_location(key), name, *unsupported));
      continue;
    }
    const std::string suggestion = suggest_key(name, file.known_keys());
    const std::string hint =
        suggestion.empty() ? "" : format_text("; the nearest known key is '{}'", suggestion);
    if (is_request && flag == true)
      file.fail(key, "this unknown key asks for an output" +
                         (hint.empty() ? "; see polyfit_metrics and the write_ keys" : hint));
    if (key == "remove_seas" && flag != false)
      file.fail(key, "Tacheo removes no cells; mark them as NoData in the raster");
    if (!(is_request && flag == false) &&
        (affects_requested_output(suggestion, request) || affects_requested_output(key, request)))
      file.fail(key, "this unknown key looks like a setting of a requested output" + hint);
    warnings.push_back(
        format_text("{}unknown key '{}' is ignored{}", file.describe_location(key), name, hint));
  }
  return warnings;
}

}  // namespace tacheo::cli
