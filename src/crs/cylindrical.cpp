#include "crs/cylindrical.hpp"

#include <GeographicLib/Ellipsoid.hpp>
#include <GeographicLib/Math.hpp>
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

namespace tacheo {
namespace {

using Method = CylindricalProjection::Method;

// By the start of the EPSG method name. The first match applies.
constexpr std::array<std::pair<std::string_view, Method>, 4> kMethodsByPrefix{
    {{"Popular Visualisation Pseudo Mercator", Method::kPseudoMercator},
     {"Mercator", Method::kMercator},
     {"Equidistant Cylindrical", Method::kEquidistant},
     {"Lambert Cylindrical Equal Area", Method::kEqualArea}}};

double get_eccentricity_squared(const Ellipsoid& ellipsoid) {
  return ellipsoid.flattening * (2 - ellipsoid.flattening);
}

// In radians, metres or unity.
double get_parameter(const WktNode& conversion, std::string_view name, double default_value = 0) {
  for (const WktNode& parameter : conversion.filter_children("PARAMETER")) {
    if (parameter.get_text(0) != name) continue;
    const bool has_unit = parameter.children.size() > 2 && parameter.children[2].token.ends_with("UNIT");
    return parameter.get_number(1) * (has_unit ? parameter.children[2].get_number(1) : 1);
  }
  return default_value;
}

}  // namespace

std::optional<CylindricalProjection> parse_cylindrical_projection(const WktNode& conversion,
                                                                  const Ellipsoid& ellipsoid) {
  const WktNode* method_node = conversion.find_child("METHOD");
  const std::string_view name = method_node ? method_node->get_text(0) : "";
  const auto* known = std::ranges::find_if(kMethodsByPrefix,
                                           [&](const auto& entry) { return name.starts_with(entry.first); });
  if (known == kMethodsByPrefix.end()) return std::nullopt;
  const Method method = known->second == Method::kMercator && name.contains("Spherical")
                            ? Method::kPseudoMercator
                            : known->second;

  // PROJ evaluates the equidistant and pseudo-Mercator projections on a sphere of the equatorial radius.
  const bool is_ellipsoidal = method == Method::kMercator || method == Method::kEqualArea;
  const Ellipsoid figure{ellipsoid.radius, is_ellipsoidal ? ellipsoid.flattening : 0};
  const double parallel = get_parameter(conversion, "Latitude of 1st standard parallel");
  const double scale = get_parameter(conversion, "Scale factor at natural origin", 1) *
                       compute_metres_per_radian(figure, parallel).x / figure.radius;
  double northing =
      get_parameter(conversion, "False northing") + get_parameter(conversion, "Northing at false origin");
  if (method == Method::kEquidistant)
    northing -= figure.radius * get_parameter(conversion, "Latitude of natural origin");
  const double origin_tangent = std::tan(get_parameter(conversion, "Latitude of false origin"));
  northing -=
      figure.radius * scale *
      std::asinh(GeographicLib::Math::taupf(origin_tangent, std::sqrt(get_eccentricity_squared(figure))));
  return CylindricalProjection{method, scale, northing};
}

Point compute_metres_per_radian(const Ellipsoid& ellipsoid, double latitude) {
  const double eccentricity_squared = get_eccentricity_squared(ellipsoid);
  const double denominator = 1 - eccentricity_squared * std::pow(std::sin(latitude), 2);
  const double prime_vertical_radius = ellipsoid.radius / std::sqrt(denominator);
  return {prime_vertical_radius * std::cos(latitude),
          prime_vertical_radius * (1 - eccentricity_squared) / denominator};
}

Point compute_ground_scale(const CylindricalProjection& projection, const Ellipsoid& ellipsoid,
                           double northing) {
  constexpr double kPi = std::numbers::pi;
  const double y = northing - projection.equator_northing;
  const double equator_radius = ellipsoid.radius * projection.equator_scale;
  const auto get_scale = [&](double latitude) {
    const Point metres = compute_metres_per_radian(ellipsoid, latitude);
    return Point{metres.x / equator_radius, metres.y / ellipsoid.radius};
  };
  if (projection.method == Method::kEquidistant)
    return get_scale(std::clamp(y / ellipsoid.radius, -kPi / 2, kPi / 2));
  if (projection.method == Method::kPseudoMercator) {
    const double latitude = std::atan(std::sinh(y / equator_radius));
    const Point scale = get_scale(latitude);
    return {scale.x, scale.y * std::cos(latitude) / projection.equator_scale};
  }
  if (projection.method == Method::kMercator) {
    const double eccentricity = std::sqrt(get_eccentricity_squared(ellipsoid));
    const double scale =
        get_scale(std::atan(GeographicLib::Math::tauf(std::sinh(y / equator_radius), eccentricity))).x;
    return {scale, scale};
  }
  const GeographicLib::Ellipsoid figure(ellipsoid.radius, ellipsoid.flattening);
  const double authalic = std::asin(std::clamp(4 * kPi * equator_radius * y / figure.Area(), -1.0, 1.0));
  const double scale = get_scale(figure.InverseAuthalicLatitude(authalic * 180 / kPi) * kPi / 180).x;
  return {scale, 1 / scale};
}

}  // namespace tacheo
