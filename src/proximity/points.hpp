#pragma once

#include <string>

#include "geometry/layer.hpp"

namespace tacheo {

// Throws unless every row is a non-empty XY point.
void require_plain_points(const Layer& layer, const std::string& argument);

// Throws unless `value` is finite and not negative.
void require_distance(double value, const std::string& argument);

}  // namespace tacheo
