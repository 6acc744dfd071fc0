#pragma once

#include <ogr_feature.h>

#include <expected>
#include <string>

namespace tacheo::cli {

// GDAL drops a part with a malformed position, and any fourth ordinate, without an error. This compares a
// feature's geometry with its native GeoJSON text. The error says what was lost.
std::expected<void, std::string> check_geojson_geometry(const OGRFeature& feature);

// Likewise for an integer that GDAL has rounded or clamped.
std::expected<void, std::string> check_geojson_values(const OGRFeature& feature);

}  // namespace tacheo::cli
