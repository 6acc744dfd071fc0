#pragma once

#include <optional>

#include "vector/output.hpp"

namespace tacheo::cli {

// What the formats that GDAL writes share.
class GdalOutput : public VectorOutput {
 protected:
  GdalOutput(const fs::path& path, const Fields& fields, const char* driver,
             const VectorInput& geometry_source);

  // A driver fixes a layer's Z and M when it creates it, so they are taken from `first_geometry`, if there is
  // one.
  void create_layer(const OGRFeatureDefn& fields, const OGRGeometry* first_geometry, CSLConstList options);
  void write_feature(OGRFeature& feature);
  // For a format whose rows cannot differ in Z and M.
  void require_layer_dimensions(const OGRGeometry& geometry, const char* format_name) const;
  void close_dataset();

  fs::path dataset_path_;
  OGRwkbGeometryType geometry_type_;
  std::optional<OGRSpatialReference> crs_;
  OpenOutput dataset_;
  OGRLayer* layer_ = nullptr;

 private:
  GDALDriver& driver_;
  std::string failure_ = describe_failure();
};

}  // namespace tacheo::cli
