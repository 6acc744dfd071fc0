#include "vector/gdal_output.hpp"

#include <array>
#include <set>

#include "common/checked_files.hpp"
#include "common/console.hpp"
#include "vector/packed_rtree.hpp"

namespace tacheo::cli {
namespace {

class GeoPackageOutput final : public GdalOutput {
 public:
  GeoPackageOutput(const fs::path& path, const Fields& fields, const VectorInput& geometry_source)
      : GdalOutput(path, fields, "GPKG", geometry_source) {
    if (!crs_) crs_.emplace(kUndefinedCrsWkt);
    if (GDAL_VERSION_NUM < GDAL_COMPUTE_VERSION(3, 8, 0)) index_.emplace();
    CPLStringList options;
    options.SetNameValue("FID", make_unused_name("fid").c_str());
    options.SetNameValue("GEOMETRY_NAME", make_unused_name("geom").c_str());
    options.SetNameValue("SPATIAL_INDEX", index_ ? "NO" : "YES");
    create_layer(VectorOutput::definition(), nullptr, options.List());
    GdalErrors(describe_failure()).check(dataset_->StartTransaction() == OGRERR_NONE);
  }

  OGRFeatureDefn& definition() override { return *layer_->GetLayerDefn(); }

  void write(OGRFeature& feature) override {
    write_feature(feature);
    if (index_) index_->add(feature);
  }

  void finish() override {
    const GdalErrors errors(describe_failure() + " (is the disk full?)");
    if (index_) index_->write(*dataset_.get(), *layer_);
    errors.check();
    errors.check(dataset_->CommitTransaction() == OGRERR_NONE);
    close_dataset();
  }

 private:
  // Row numbers and geometries are columns too, whose names no field may have.
  std::string make_unused_name(std::string name) {
    while (VectorOutput::definition().GetFieldIndex(name.c_str()) >= 0) name += '_';
    return name;
  }

  std::optional<PackedRtree> index_;
};

class FlatGeobufOutput final : public GdalOutput {
 public:
  FlatGeobufOutput(const fs::path& path, const Fields& fields, const VectorInput& geometry_source)
      : GdalOutput(path, fields, "FlatGeobuf", geometry_source) {}

  void write(OGRFeature& feature) override {
    const OGRGeometry* geometry = feature.GetGeometryRef();
    if (!geometry || geometry->IsEmpty()) refuse_data_loss("FlatGeobuf cannot hold a row with no geometry");
    if (!layer_) create_layer(definition(), geometry, kOptions.data());
    require_layer_dimensions(*geometry, "FlatGeobuf");
    row_types_.insert(geometry->getGeometryType());
    write_feature(feature);
  }

  void finish() override {
    // With no rows and no index, GDAL would write a file that nothing can open.
    if (!layer_) create_layer(definition(), nullptr, nullptr);
    close_dataset();
    if (geometry_type_ != wkbUnknown && wkbFlatten(geometry_type_) == wkbUnknown && row_types_.size() == 1)
      rewrite_with_type(*row_types_.begin());
  }

 private:
  static constexpr std::array<const char*, 2> kOptions{"SPATIAL_INDEX=NO",
                                                       nullptr};  // it would reorder the rows

  // GeoPandas cannot open a layer that has Z or M but no geometry type, and the header cannot be amended.
  void rewrite_with_type(OGRwkbGeometryType type) {
    const fs::path untyped_path = fs::path(path()).replace_extension(".untyped.fgb");
    fs::rename(path(), untyped_path);
    geometry_type_ = type;
    create_layer(definition(), nullptr, kOptions.data());
    {
      const Dataset untyped = open_dataset(untyped_path.string(), GDAL_OF_VECTOR);
      for (const auto& feature : *untyped->GetLayer(0)) write_feature(*feature);
    }
    close_dataset();
    fs::remove(untyped_path);
  }

  std::set<OGRwkbGeometryType> row_types_;
};

class ParquetOutput final : public GdalOutput {
 public:
  ParquetOutput(const fs::path& path, const Fields& fields, const VectorInput& geometry_source)
      : GdalOutput(path, fields, "Parquet", geometry_source) {
    create_layer(VectorOutput::definition(), nullptr, nullptr);
  }

  OGRFeatureDefn& definition() override { return *layer_->GetLayerDefn(); }

  void write(OGRFeature& feature) override {
    if (feature.GetGeometryRef() && feature.GetGeometryRef()->IsMeasured())
      refuse_data_loss("GeoParquet has no M coordinate");
    write_feature(feature);
  }

  void finish() override { close_dataset(); }
};

}  // namespace

GdalOutput::GdalOutput(const fs::path& path, const Fields& fields, const char* driver,
                       const VectorInput& geometry_source)
    : VectorOutput(path, fields),
      dataset_path_(path),
      geometry_type_(geometry_source.geometry_type()),
      driver_(driver_named(driver)) {
  if (geometry_source.crs()) crs_ = *geometry_source.crs();
}

void GdalOutput::create_layer(const OGRFeatureDefn& fields, const OGRGeometry* first_geometry,
                              CSLConstList options) {
  const GdalErrors errors(failure_);
  if (first_geometry)
    geometry_type_ = OGR_GT_SetModifier(geometry_type_, first_geometry->Is3D(), first_geometry->IsMeasured());
  dataset_ = OpenOutput(
      driver_.Create(get_checked_path(driver_, dataset_path_).c_str(), 0, 0, 0, GDT_Unknown, nullptr));
  errors.check(dataset_.get() != nullptr);
  // The layer shares the CRS by reference count.
  const std::unique_ptr<OGRSpatialReference, Releaser> crs(crs_ ? crs_->Clone() : nullptr);
  layer_ = dataset_->CreateLayer(path().stem().string().c_str(), crs.get(), geometry_type_,
                                 const_cast<char**>(options));
  errors.check(layer_ != nullptr);
  for (int i = 0; i < fields.GetFieldCount(); ++i) {
    OGRFieldDefn field(fields.GetFieldDefn(i));
    errors.check(layer_->CreateField(&field) == OGRERR_NONE);
  }
  for (const std::string& warning : errors.warnings()) warn(warning);
}

void GdalOutput::write_feature(OGRFeature& feature) {
  const GdalErrors errors(failure_);
  feature.SetFID(OGRNullFID);
  errors.check(layer_->CreateFeature(&feature) == OGRERR_NONE);
  for (const std::string& warning : errors.warnings()) {
    if (warning.contains("truncated") || warning.contains("not successfully written"))
      refuse_data_loss(warning);
  }
}

void GdalOutput::require_layer_dimensions(const OGRGeometry& geometry, const char* format_name) const {
  const OGRwkbGeometryType type = layer_->GetGeomType();
  if (geometry.IsEmpty() ||
      (!geometry.Is3D() == !OGR_GT_HasZ(type) && !geometry.IsMeasured() == !OGR_GT_HasM(type)))
    return;
  refuse_data_loss(format_text("{} cannot mix rows with and without Z or M", format_name));
}

void GdalOutput::close_dataset() {
  const GdalErrors errors(failure_);
  dataset_.close();
  errors.check();
}

std::unique_ptr<VectorOutput> create_geopackage(const fs::path& path, const Fields& fields,
                                                const VectorInput& geometry_source) {
  return std::make_unique<GeoPackageOutput>(path, fields, geometry_source);
}

std::unique_ptr<VectorOutput> create_flatgeobuf(const fs::path& path, const Fields& fields,
                                                const VectorInput& geometry_source) {
  return std::make_unique<FlatGeobufOutput>(path, fields, geometry_source);
}

std::unique_ptr<VectorOutput> create_parquet(const fs::path& path, const Fields& fields,
                                             const VectorInput& geometry_source) {
  return std::make_unique<ParquetOutput>(path, fields, geometry_source);
}

}  // namespace tacheo::cli
