#pragma once

#include "common/gdal.hpp"

namespace tacheo::cli {

// For an existing file. Throws unless it is idle, can be inspected, and holds no table but the one of its own
// name.
void require_replaceable_geopackage(const fs::path& path);

}  // namespace tacheo::cli
