#pragma once

#include <deque>
#include <fstream>
#include <memory>

#include "vector/input.hpp"

namespace tacheo::cli {

// A deque, because GDAL's field definitions cannot be moved.
using Fields = std::deque<OGRFieldDefn>;

// A new layer, in the format that its file's extension names. A value that the format cannot hold is an
// error.
class VectorOutput {
 public:
  // The geometries and the CRS are those of `geometry_source`. `verbatim` leaves formulas in CSV cells
  // unguarded.
  static std::unique_ptr<VectorOutput> create(const fs::path& path, const Fields& fields,
                                              const VectorInput& geometry_source, bool verbatim);
  virtual ~VectorOutput() = default;

  // Its fields are those given, in order.
  virtual OGRFeatureDefn& definition() { return *definition_; }
  virtual void write(OGRFeature& feature) = 0;
  virtual void finish() = 0;

 protected:
  VectorOutput(const fs::path& path, const Fields& fields);

  const fs::path& path() const { return path_; }
  std::string describe_failure() const { return "cannot write " + path_.filename().string(); }
  // `problem` says what the format lacks.
  [[noreturn]] void refuse_data_loss(const std::string& problem) const;

 private:
  fs::path path_;
  std::unique_ptr<OGRFeatureDefn, Releaser> definition_;
};

// For the formats that Tacheo writes itself.
class TextOutput : public VectorOutput {
 protected:
  TextOutput(const fs::path& path, const Fields& fields)
      : VectorOutput(path, fields), stream_(path, std::ios::binary) {}

  void write_text(std::string_view text);
  void close_file();

 private:
  std::ofstream stream_;
};

// The text of a field that is set: every digit of a real number, and ISO 8601 for a date or time.
std::string format_field(const OGRFeature& feature, int index);

std::unique_ptr<VectorOutput> create_csv(const fs::path& path, const Fields& fields, bool with_wkt,
                                         bool verbatim);
std::unique_ptr<VectorOutput> create_geojson(const fs::path& path, const Fields& fields,
                                             const OGRSpatialReference* crs);
std::unique_ptr<VectorOutput> create_shapefile(const fs::path& path, const Fields& fields,
                                               const VectorInput& geometry_source);
std::unique_ptr<VectorOutput> create_geopackage(const fs::path& path, const Fields& fields,
                                                const VectorInput& geometry_source);
std::unique_ptr<VectorOutput> create_flatgeobuf(const fs::path& path, const Fields& fields,
                                                const VectorInput& geometry_source);
std::unique_ptr<VectorOutput> create_parquet(const fs::path& path, const Fields& fields,
                                             const VectorInput& geometry_source);

// With every digit of each coordinate.
std::string format_wkt(const OGRGeometry& geometry);

// GeoPackage's name for coordinates in an unknown CRS. GeoPackage and GeoJSON take a layer with none for
// lon/lat.
inline constexpr const char* kUndefinedCrsWkt = R"(LOCAL_CS["Undefined Cartesian SRS",UNIT["metre",1]])";

}  // namespace tacheo::cli
