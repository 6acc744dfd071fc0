// Recognizes coordinate columns and raster dimensions by their names.
#include <algorithm>
#include <array>

#include "runtime/words.hpp"
#include "tacheo/crs.hpp"

namespace tacheo {
namespace {

struct AxisWords {
  std::string_view x;
  std::string_view y;
  bool is_lonlat;
};

// In order of precedence.
constexpr std::array<AxisWords, 7> kAxisWords{{{"longitude", "latitude", true},
                                               {"long", "lat", true},
                                               {"lon", "lat", true},
                                               {"lng", "lat", true},
                                               {"easting", "northing", false},
                                               {"x", "y", false},
                                               {"east", "north", false}}};

std::string concatenate_words(std::string_view name) {
  return split_words(name) | std::views::join | std::ranges::to<std::string>();
}

// Whether replacing one occurrence of `words.x` in `x_name` gives `y_name`, as in INTPTLON and INTPTLAT.
bool differ_by_axis_word(const std::string& x_name, const std::string& y_name, const AxisWords& words) {
  for (size_t offset = x_name.find(words.x); offset != std::string::npos;
       offset = x_name.find(words.x, offset + 1)) {
    if (std::string(x_name).replace(offset, words.x.size(), words.y) == y_name) return true;
  }
  return false;
}

}  // namespace

AxisDescription classify_axis_name(std::string_view name) {
  const std::vector<std::string> words = split_words(name);
  for (const AxisWords& axis : kAxisWords) {
    const bool is_x = std::ranges::contains(words, axis.x);
    if (is_x != std::ranges::contains(words, axis.y))
      return {is_x ? AxisRole::kX : AxisRole::kY, axis.is_lonlat};
  }
  return {};
}

std::optional<CoordinateColumns> match_coordinate_names(std::string_view first, std::string_view second) {
  const AxisDescription first_axis = classify_axis_name(first);
  const AxisDescription second_axis = classify_axis_name(second);
  const bool are_counterparts =
      first_axis.role != AxisRole::kUnknown && second_axis.role != AxisRole::kUnknown &&
      first_axis.role != second_axis.role && first_axis.is_lonlat == second_axis.is_lonlat;
  if (are_counterparts) return CoordinateColumns{first_axis.role == AxisRole::kY, first_axis.is_lonlat};
  const std::array names{concatenate_words(first), concatenate_words(second)};
  for (const AxisWords& axis : kAxisWords) {
    for (const bool is_y_first : {false, true}) {
      if (differ_by_axis_word(names[is_y_first], names[!is_y_first], axis))
        return CoordinateColumns{is_y_first, axis.is_lonlat};
    }
  }
  return std::nullopt;
}

CoordinateColumns resolve_coordinate_columns(std::string_view first, std::string_view second,
                                             const std::string& argument) {
  if (const auto columns = match_coordinate_names(first, second)) return *columns;
  const AxisDescription first_axis = classify_axis_name(first);
  const AxisDescription second_axis = classify_axis_name(second);
  if ((first_axis.is_lonlat && first_axis.role == AxisRole::kY) ||
      (second_axis.is_lonlat && second_axis.role == AxisRole::kX)) {
    throw InputError(
        format_text("{} has the columns '{}' and '{}', but longitude comes first and latitude second",
                    argument, first, second));
  }
  return {false, first_axis.is_lonlat || second_axis.is_lonlat};
}

}  // namespace tacheo
