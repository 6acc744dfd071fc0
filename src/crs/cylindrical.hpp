// The scale of normal cylindrical projections. Formulas follow IOGP Guidance Note 7-2.
#pragma once

#include <optional>

#include "crs/wkt.hpp"
#include "tacheo/crs.hpp"
#include "tacheo/point.hpp"

namespace tacheo {

// Unset unless `conversion`, the CONVERSION of a projected CRS, is a normal cylindrical projection.
std::optional<CylindricalProjection> parse_cylindrical_projection(const WktNode& conversion,
                                                                  const Ellipsoid& ellipsoid);

// The ground length of one radian of longitude (x) and of latitude (y), in metres, at a latitude in radians.
Point compute_metres_per_radian(const Ellipsoid& ellipsoid, double latitude);

// Ground length per map length along x and y, at a northing in metres.
Point compute_ground_scale(const CylindricalProjection& projection, const Ellipsoid& ellipsoid,
                           double northing);

}  // namespace tacheo
