#pragma once

#include <optional>
#include <string_view>

namespace tacheo {

struct LengthUnit {
  double metres;
  bool is_depth;  // as in "m below sea level"
};

// Whether `text` is blank, or a placeholder such as "unknown".
bool is_unit_unstated(std::string_view text);

// Takes a name or symbol, with an optional factor before it and a datum after it: "dm", "0.01 m", "US survey
// foot", "feet (NAVD88)", "metres above sea level". Unset for any other text.
std::optional<LengthUnit> parse_length_unit(std::string_view text);

// The degrees in one unit, such as "degrees_east" or "radians". Unset for any other text.
std::optional<double> parse_angle_unit(std::string_view text);

}  // namespace tacheo
