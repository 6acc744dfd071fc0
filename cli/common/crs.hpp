#pragma once

#include <ogr_spatialref.h>

#include <string>

#include "tacheo/crs.hpp"

namespace tacheo::cli {

// With x first, whatever the definition's axis order. Throws, naming --crs, if GDAL does not know
// `definition`.
OGRSpatialReference parse_crs_option(const std::string& definition);

// Empty for null.
std::string export_wkt(const OGRSpatialReference* crs);

inline Crs describe_crs(const OGRSpatialReference* crs) { return Crs::from_wkt(export_wkt(crs)); }

// Whether both came from WKT, and PROJ finds their horizontal parts equivalent.
bool are_equivalent(const Crs& first, const Crs& second);

}  // namespace tacheo::cli
