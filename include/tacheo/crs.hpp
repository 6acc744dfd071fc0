// The CRS rules of every front end. Tacheo never reprojects: a front end passes each side's CRS as WKT, and
// these functions decide whether a call may proceed and how it measures distance.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "tacheo/errors.hpp"

namespace tacheo {

enum class Predicate : uint8_t;

struct Ellipsoid {
  double radius = 6378137;  // at the equator, in metres; the defaults are WGS 84's
  double flattening = 1 / 298.257223563;

  bool operator==(const Ellipsoid&) const = default;
};

inline constexpr Ellipsoid kSphere{6371010, 0};

// What distances are measured on: the plane if unset, or else an ellipsoid, with x and y in degrees of
// longitude and latitude and results in metres.
using Surface = std::optional<Ellipsoid>;

// A normal cylindrical projection. Its scale depends on the northing alone, and is far from 1 at high
// latitudes.
struct CylindricalProjection {
  enum class Method : uint8_t { kEquidistant, kMercator, kPseudoMercator, kEqualArea };

  Method method;
  double equator_scale;     // map length per ground length along the equator
  double equator_northing;  // in metres
};

struct Crs {
  enum class Kind : uint8_t { kNone, kPlanar, kGeographic, kGeocentric };

  struct VerticalAxis {
    double metres_per_unit;
    bool points_down;
  };

  // Parses WKT2 (ISO 19162). Empty text and GeoPackage's undefined systems give Kind::kNone.
  // Throws InputError for malformed text.
  static Crs from_wkt(std::string_view wkt);
  // A planar system that is known only by an identifier, such as the SRID of a private database.
  static Crs from_identifier(std::string identifier);
  // Longitude and latitude on an unstated datum, as column names imply. It is compatible with every
  // geographic system in degrees, and with coordinates that have no CRS.
  static Crs from_lonlat_names();

  Kind kind = Kind::kNone;
  std::string name;
  // The two-dimensional system, without any vertical axis, and easting first if projected. Empty unless the
  // CRS came from WKT.
  std::string horizontal_wkt;
  Ellipsoid ellipsoid;
  double unit = 1;  // degrees per coordinate unit of a geographic system; otherwise metres
  bool is_datum_unstated = false;
  std::optional<VerticalAxis> vertical_axis;
  std::optional<CylindricalProjection> cylindrical;
};

// The two inputs of a call.
struct CrsPair {
  Crs first;
  Crs second;
  // Whether PROJ, which only the front ends link, finds the two `horizontal_wkt` equivalent.
  bool is_equivalent = false;
  std::string first_name = "x";  // in errors
  std::string second_name = "y";
  OptionSyntax syntax = OptionSyntax::kKeyword;
};

// Both functions throw InputError if the horizontal systems are known and differ. `metric` is "planar",
// "ellipsoid" or "sphere". A geographic CRS needs one, and a projected CRS takes only "planar", its default.

// For distances and neighbours. Also throws if only one side has a CRS.
Surface select_distance_surface(const CrsPair& pair, std::optional<std::string_view> metric);

// For predicates and joins. A side without a CRS takes the other's. Only Predicate::kDWithin takes a metric.
Surface select_predicate_surface(const CrsPair& pair, Predicate predicate,
                                 std::optional<std::string_view> metric);

enum class AxisRole : uint8_t { kUnknown, kX, kY };

struct AxisDescription {
  AxisRole role = AxisRole::kUnknown;
  bool is_lonlat = false;
};

// Classifies a column or dimension by the words of its name, as in "stop_lat", "decimalLongitude" or
// "POINT_X".
AxisDescription classify_axis_name(std::string_view name);

struct CoordinateColumns {
  bool is_y_first;
  bool is_lonlat;
};

// Unset unless the two names are an x and a y, in either order.
std::optional<CoordinateColumns> match_coordinate_names(std::string_view first, std::string_view second);

// For the two columns of a table of points: x is first unless the names say otherwise. Throws InputError if a
// name puts latitude first or longitude second and the other name is not its counterpart.
CoordinateColumns resolve_coordinate_columns(std::string_view first, std::string_view second,
                                             const std::string& argument);

}  // namespace tacheo
