#include "tacheo/georeference.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "crs/cylindrical.hpp"
#include "raster/units.hpp"
#include "runtime/words.hpp"

namespace tacheo {
namespace {

constexpr double kDegreeInRadians = std::numbers::pi / 180;
// The coarsest cell, in degrees, of a regional lon/lat DEM.
constexpr double kMaxLonlatCellSize = 0.25;

// The two kinds of foot differ by 2e-6, and files confuse them.
bool are_close(double a, double b) { return std::fabs(a - b) <= 1e-5 * std::fabs(b); }

bool has_word(std::string_view text, std::string_view word) {
  return std::ranges::contains(split_words(text), word);
}

bool fits_lonlat(const GeoTransform& transform, const Grid& grid) {
  const Point size{std::fabs(transform[1]), std::fabs(transform[5])};
  const auto [west, east] =
      std::minmax({transform[0], transform[0] + transform[1] * static_cast<double>(grid.columns)});
  const auto [south, north] =
      std::minmax({transform[3], transform[3] + transform[5] * static_cast<double>(grid.rows)});
  // A grid of points has its outer cells centred on the limits.
  const bool is_within_limits =
      west >= -180 - size.x && east <= 360 + size.x && south >= -90 - size.y && north <= 90 + size.y;
  const bool is_global = std::fabs(east - west - 360) <= size.x && north - south >= 179;
  return is_within_limits && (is_global || std::max(size.x, size.y) <= kMaxLonlatCellSize);
}

}  // namespace

AxisDescription classify_axis(const CfVariable& coordinate) {
  AxisDescription axis = classify_axis_name(coordinate.name);
  if (const AxisDescription standard = classify_axis_name(coordinate.standard_name);
      standard.role != AxisRole::kUnknown)
    axis = {standard.role, standard.is_lonlat || axis.is_lonlat};
  if (has_word(coordinate.axis, "x")) axis.role = AxisRole::kX;
  if (has_word(coordinate.axis, "y")) axis.role = AxisRole::kY;
  if (parse_angle_unit(coordinate.units)) {
    axis.is_lonlat = true;
    if (has_word(coordinate.units, "east") || has_word(coordinate.units, "e")) axis.role = AxisRole::kX;
    if (has_word(coordinate.units, "north") || has_word(coordinate.units, "n")) axis.role = AxisRole::kY;
  } else if (parse_length_unit(coordinate.units)) {
    axis.is_lonlat = false;
  }
  return axis;
}

Georeference::Georeference(const RasterMetadata& metadata, const RasterOverrides& overrides)
    : syntax_(overrides.syntax),
      heights_(metadata.heights),
      may_be_rescaled_(metadata.may_be_rescaled),
      crs_(overrides.crs.value_or(metadata.crs)),
      transform_(metadata.transform),
      grid_{metadata.rows, metadata.columns} {
  if (!crs_.vertical_axis) crs_.vertical_axis = metadata.crs.vertical_axis;
  if (crs_.kind == Crs::Kind::kGeocentric)
    throw InputError(
        format_text("the raster has the CRS {}, which is geocentric; project it first", crs_.name));
  if (crs_.kind != Crs::Kind::kNone) metres_per_unit_ = is_lonlat() ? 1 : crs_.unit;
  if (classify_axis(metadata.column_coordinate).role == AxisRole::kY ||
      classify_axis(metadata.row_coordinate).role == AxisRole::kX) {
    throw InputError(format_text(
        "the raster's rows follow '{}' and its columns '{}'; transpose it so that y comes before x",
        metadata.row_coordinate.name, metadata.column_coordinate.name));
  }
  if (transform_) {
    const GeoTransform& terms = *transform_;
    if (std::fabs(terms[2]) + std::fabs(terms[4]) > 1e-10 * (std::fabs(terms[1]) + std::fabs(terms[5])))
      throw InputError("the raster is a rotated grid; reproject it north-up first");
    apply_coordinate_units(metadata, overrides.crs.has_value());
    measure_cells(terms);
  }
  if (overrides.cell_size) {
    override_cell_size(*overrides.cell_size, overrides.crs.has_value());
  } else if (!transform_) {
    throw InputError(
        format_text("the raster has no georeferencing, so {} is needed", spell_option(syntax_, "cell_size")));
  } else if (!metres_per_unit_ && (metadata.may_be_lonlat || fits_lonlat(*transform_, grid_))) {
    throw InputError(format_text(
        "the raster has no CRS, and its extent and cell size ({:g}) fit longitude and latitude; "
        "set {}, or for a planar grid its own CRS or {}",
        std::fabs(grid_.dx), spell_option(syntax_, "crs", "EPSG:4326"), spell_option(syntax_, "cell_size")));
  }
}

// CF coordinates state their own units, which may differ from the CRS's or stand in for a CRS.
void Georeference::apply_coordinate_units(const RasterMetadata& metadata, bool has_crs_override) {
  const std::array coordinates{&metadata.column_coordinate, &metadata.row_coordinate};
  if (crs_.kind == Crs::Kind::kNone && std::ranges::any_of(coordinates, [](const CfVariable* coordinate) {
        return classify_axis(*coordinate).is_lonlat;
      })) {
    crs_ = Crs::from_lonlat_names();
    metres_per_unit_ = 1;
  }
  for (size_t axis = 0; axis < 2 && transform_; ++axis) {
    const CfVariable& coordinate = *coordinates[axis];
    const std::optional<LengthUnit> unit = parse_length_unit(coordinate.units);
    const std::optional<double> degrees = parse_angle_unit(coordinate.units);
    const bool is_contradictory = is_lonlat() ? unit.has_value() : crs_.kind != Crs::Kind::kNone && degrees;
    const bool is_unknown =
        !unit && !degrees && !is_unit_unstated(coordinate.units) && metadata.crs.kind == Crs::Kind::kNone;
    if ((is_contradictory || is_unknown) && !has_crs_override) {
      throw InputError(
          format_text("the coordinate '{}' is in '{}', which {}; set {}", coordinate.name, coordinate.units,
                      is_unknown ? "is not a known length or angle" : "contradicts the CRS " + crs_.name,
                      spell_option(syntax_, "crs")));
    }
    // Writers label the coordinates of any geographic CRS as degrees, so only another unit is informative.
    for (size_t term = 3 * axis; is_lonlat() && degrees && *degrees != 1 && term < 3 * axis + 3; ++term)
      (*transform_)[term] *= *degrees / crs_.unit;
    if (!unit || is_lonlat()) continue;
    const bool is_crs_unit = are_close(unit->metres, crs_.unit);
    // Heights are rarely in kilometres, even where the coordinates are.
    if (!is_crs_unit || !metres_per_unit_ || crs_.unit >= 1000) metres_per_unit_ = 1;
    for (size_t term = 3 * axis; !is_crs_unit && term < 3 * axis + 3; ++term)
      (*transform_)[term] *= unit->metres / crs_.unit;
  }
}

void Georeference::measure_cells(const GeoTransform& transform) {
  const double scale = crs_.unit / metres_per_unit();
  grid_.dx = transform[1] * scale;
  grid_.dy = -transform[5] * scale;
  const Point size{grid_.dx, grid_.dy};
  // In degrees on lon/lat, and otherwise in metres.
  const auto get_y = [transform, unit = crs_.unit](double row) {
    return (transform[3] + (row + 0.5) * transform[5]) * unit;
  };
  if (is_lonlat()) {
    for (const double latitude : {get_y(0), get_y(std::max(static_cast<double>(grid_.rows) - 1, 0.0))}) {
      if (std::fabs(latitude) <= 90 + 1e-6) continue;
      throw InputError(
          format_text("the latitudes of a lon/lat grid must lie within 90 degrees of the equator; got {:g}. "
                      "If the grid is projected, set {}",
                      latitude, spell_option(syntax_, "crs")));
    }
    grid_.get_row_cell_size = [=, ellipsoid = crs_.ellipsoid](double row) {
      const Point metres =
          compute_metres_per_radian(ellipsoid, std::clamp(get_y(row), -90.0, 90.0) * kDegreeInRadians);
      return Point{size.x * kDegreeInRadians * metres.x, size.y * kDegreeInRadians * metres.y};
    };
  } else if (crs_.cylindrical) {
    grid_.get_row_cell_size = [=, projection = *crs_.cylindrical, ellipsoid = crs_.ellipsoid](double row) {
      const Point ground_scale = compute_ground_scale(projection, ellipsoid, get_y(row));
      return Point{size.x * ground_scale.x, size.y * ground_scale.y};
    };
  }
}

void Georeference::override_cell_size(Point cell_size, bool has_crs_override) {
  const std::string option = spell_option(syntax_, "cell_size");
  if (!(cell_size.x > 0 && cell_size.y > 0 && std::isfinite(cell_size.x + cell_size.y)))
    throw InputError(
        format_text("{} must be positive and finite; got {:g} by {:g}", option, cell_size.x, cell_size.y));
  if (transform_ && crs_.kind != Crs::Kind::kNone) {
    if (are_close(cell_size.x, std::fabs(grid_.dx)) && are_close(cell_size.y, std::fabs(grid_.dy))) return;
    throw InputError(format_text("the raster has a cell size of its own, {:g} by {:g} in {}; omit {}",
                                 std::fabs(grid_.dx), std::fabs(grid_.dy), crs_.name, option));
  }
  if (has_crs_override && (is_lonlat() || crs_.cylindrical)) {
    throw InputError(
        format_text("the size of a cell in {} depends on its latitude, which the raster does not state; omit "
                    "{} and give {} on the ground",
                    crs_.name, spell_option(syntax_, "crs"), option));
  }
  grid_.dx = std::copysign(cell_size.x, grid_.dx);
  grid_.dy = std::copysign(cell_size.y, grid_.dy);
}

double Georeference::get_z_factor(std::optional<double> given) const {
  const std::optional<Crs::VerticalAxis>& axis = crs_.vertical_axis;
  const std::optional<LengthUnit> unit = parse_length_unit(heights_.units);
  const bool is_depth = heights_.positive.empty() ? (axis && axis->points_down) || (unit && unit->is_depth) ||
                                                        has_word(heights_.standard_name, "depth")
                                                  : has_word(heights_.positive, "down");
  const double sign = is_depth ? -1 : 1;
  if (given) return sign * *given;

  const std::string advice =
      format_text("set {} to the grid units in one unit of height", spell_option(syntax_, "z_factor"));
  if (!unit && !is_unit_unstated(heights_.units))
    throw InputError(
        format_text("the unit of the heights, '{}', is not a known length; {}", heights_.units, advice));
  const double metres = unit ? unit->metres : axis ? axis->metres_per_unit : metres_per_unit();
  const double factor = (are_close(metres, metres_per_unit()) ? 1 : metres / metres_per_unit()) * sign;
  if (!metres_per_unit_ && std::fabs(factor) != 1) {
    throw InputError(
        format_text("the heights are in '{}', but the grid has no CRS and so no known unit; set {}, or {}",
                    heights_.units, spell_option(syntax_, "crs"), advice));
  }
  if (may_be_rescaled_ && factor != 1) {
    throw InputError(format_text(
        "the metadata asks for the factor {0:g} on the heights, but they are the result of an "
        "operation that may have applied it; set {1} to {2:g} if it did, and otherwise to {3:.10g}",
        factor, spell_option(syntax_, "z_factor"), sign, std::fabs(factor)));
  }
  return factor;
}

}  // namespace tacheo
