#pragma once

#include <string>
#include <vector>

#include "raster/surface_request.hpp"

namespace tacheo::cli {

// For the keys that `request` has not read. Throws for one that asks for an output, or that looks like a
// setting of a requested output, whose default would silently apply. Returns a warning for each of the
// others.
std::vector<std::string> review_unknown_keys(const ParameterFile& file, const SurfaceRequest& request);

}  // namespace tacheo::cli
