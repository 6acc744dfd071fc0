// The georeferencing rules of every front end. A front end collects a raster's metadata, and Georeference
// derives the cell sizes, the orientation and the conversion of heights from it.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "tacheo/crs.hpp"
#include "tacheo/point.hpp"
#include "tacheo/terrain.hpp"

namespace tacheo {

// GDAL's order: x = t[0] + column t[1] + row t[2] and y = t[3] + column t[4] + row t[5], at cell corners.
using GeoTransform = std::array<double, 6>;

// A netCDF variable's name and its attributes from the CF conventions. Absent ones are empty.
struct CfVariable {
  std::string name;
  std::string units;
  std::string standard_name;
  std::string axis;
  std::string positive;
};

// By the attributes, or else by the name.
AxisDescription classify_axis(const CfVariable& coordinate);

struct RasterMetadata {
  size_t rows = 0;
  size_t columns = 0;
  std::optional<GeoTransform> transform;
  Crs crs;
  CfVariable column_coordinate;
  CfVariable row_coordinate;
  CfVariable heights;  // for any format, `units` is the band's unit
  // Whether arithmetic may have changed the cells since the metadata was attached.
  bool may_be_rescaled = false;
  // Whether the front end's raster library took a grid without a CRS for longitude and latitude.
  bool may_be_lonlat = false;
};

// What the user states in place of the metadata.
struct RasterOverrides {
  std::optional<Crs> crs;
  std::optional<Point> cell_size;  // on the ground
  OptionSyntax syntax = OptionSyntax::kKeyword;
};

class Georeference {
 public:
  // Throws InputError, naming the override to set, if the grid is rotated, contradictory or ambiguous.
  Georeference(const RasterMetadata& metadata, const RasterOverrides& overrides = {});

  // Its lengths are ground lengths, in the CRS's linear unit. They are metres on lon/lat, and where the
  // coordinates state a unit of their own.
  const Grid& grid() const { return grid_; }
  // Of the grid's lengths; 1 if the unit is unknown.
  double metres_per_unit() const { return metres_per_unit_.value_or(1); }
  // In the CRS's unit.
  const std::optional<GeoTransform>& transform() const { return transform_; }
  bool is_lonlat() const { return crs_.kind == Crs::Kind::kGeographic; }

  // The factor from stored values to heights in the grid's unit, which negates depths. `given`
  // replaces the conversion of units, but not that negation. Without it, an unknown or ambiguous unit of
  // height is an InputError.
  double get_z_factor(std::optional<double> given = std::nullopt) const;

 private:
  void apply_coordinate_units(const RasterMetadata& metadata, bool has_crs_override);
  void measure_cells(const GeoTransform& transform);
  void override_cell_size(Point cell_size, bool has_crs_override);

  OptionSyntax syntax_;
  CfVariable heights_;
  bool may_be_rescaled_;
  Crs crs_;
  std::optional<GeoTransform> transform_;
  std::optional<double> metres_per_unit_;
  Grid grid_;
};

}  // namespace tacheo
