// GDAL writes a real number with 15 decimals and drops the time of day. Both are therefore written as text,
// and the columns of real numbers are marked as numeric afterwards: a DBF file stores numbers as text anyway.
#include <array>
#include <cmath>

#include "common/crs.hpp"
#include "common/text.hpp"
#include "vector/gdal_output.hpp"

namespace tacheo::cli {
namespace {

constexpr int kRealWidth = 24;  // the longest double, and GDAL's usual width
constexpr int kDateTimeWidth = 29;
// Readers take a wider column for real numbers.
constexpr size_t kMaxIntegerWidth = 18;

class ShapefileOutput final : public GdalOutput {
 public:
  ShapefileOutput(const fs::path& path, const Fields& fields, const VectorInput& geometry_source)
      : GdalOutput(path, fields, "ESRI Shapefile", geometry_source) {
    if (path.extension() != ".shp" && path.extension() != ".SHP")
      throw std::runtime_error(describe_failure() + ": the extension must be .shp or .SHP");
    dataset_path_.replace_extension(".shp");
    // A .prj file has no three-dimensional system. This one's heights are ellipsoidal metres, which Z
    // implies.
    if (crs_ && crs_->GetAxesCount() == 3 && !crs_->IsCompound() && !crs_->IsGeocentric())
      crs_->DemoteTo2D(nullptr);
  }

  void write(OGRFeature& feature) override {
    // The first geometry sets the shapefile's type, so the rows before it wait.
    const OGRGeometry* geometry = feature.GetGeometryRef();
    if (!layer_ && (!geometry || geometry->IsEmpty())) return waiting_.push_back(Feature(feature.Clone()));
    if (!layer_) start_layer(geometry);
    write_row(feature);
  }

  void finish() override {
    if (!layer_) start_layer(nullptr);
    row_.reset();
    close_dataset();
    mark_real_columns();
    if (crs_) complete_prj_file(*crs_);
    if (dataset_path_ == path()) return;
    for (const fs::path& file :
         std::ranges::to<std::vector<fs::path>>(fs::directory_iterator(path().parent_path())))
      fs::rename(file, fs::path(file).replace_extension(upper_case(file.extension().string())));
  }

 private:
  void start_layer(const OGRGeometry* first_geometry) {
    const std::unique_ptr<OGRFeatureDefn, Releaser> columns(definition().Clone());
    for (int i = 0; i < columns->GetFieldCount(); ++i) {
      OGRFieldDefn& column = *columns->GetFieldDefn(i);
      const OGRFieldType type = column.GetType();
      if (type == OFTInteger64) column.SetWidth(std::min<int>(column.GetWidth(), kMaxIntegerWidth));
      if (type != OFTReal && type != OFTDateTime && type != OFTBinary) continue;
      column.SetSubType(OFSTNone);
      column.SetType(OFTString);
      column.SetWidth(type == OFTReal ? kRealWidth : kDateTimeWidth);
      column.SetPrecision(0);
    }
    CPLStringList options;
    options.SetNameValue("ENCODING", "UTF-8");
    if (first_geometry) options.SetNameValue("SHPT", get_shape_type(*first_geometry).c_str());
    create_layer(*columns, first_geometry, options.List());
    row_.reset(new OGRFeature(layer_->GetLayerDefn()));
    for (const Feature& feature : std::exchange(waiting_, {})) write_row(*feature);
  }

  std::string get_shape_type(const OGRGeometry& geometry) const {
    const OGRwkbGeometryType type = OGR_GT_GetLinear(wkbFlatten(geometry.getGeometryType()));
    if (type == wkbGeometryCollection) refuse_data_loss("a shapefile cannot hold a GeometryCollection");
    const char* name =
        type == wkbPoint ? "POINT" : std::array{"MULTIPOINT", "ARC", "POLYGON"}[geometry.getDimension()];
    return format_text("{}{}{}", name, geometry.Is3D() ? "Z" : "", geometry.IsMeasured() ? "M" : "");
  }

  void write_row(OGRFeature& feature) {
    for (int i = 0; i < feature.GetFieldCount(); ++i) copy_field(feature, i);
    if (feature.GetGeometryRef()) require_layer_dimensions(*feature.GetGeometryRef(), "a shapefile");
    row_->SetGeometryDirectly(feature.StealGeometry());
    write_feature(*row_);
  }

  void copy_field(const OGRFeature& feature, int index) {
    const OGRFieldDefn& field = *feature.GetFieldDefnRef(index);
    const OGRField& value = *feature.GetRawFieldRef(index);
    const OGRFieldType type = field.GetType();
    if (!feature.IsFieldSetAndNotNull(index) || (type == OFTReal && std::isnan(value.Real)))
      return row_->SetFieldNull(index);
    const bool is_too_wide = type == OFTInteger64 && (value.Integer64 >= 1'000'000'000'000'000'000 ||
                                                      value.Integer64 <= -100'000'000'000'000'000);
    if (is_too_wide || (type == OFTReal && std::isinf(value.Real)))
      refuse_data_loss(format_text("a shapefile cannot hold the value {} of {}", format_field(feature, index),
                                   field.GetNameRef()));
    if (type == OFTReal) return row_->SetField(index, format_text("{:>{}}", value.Real, kRealWidth).c_str());
    if (type == OFTDateTime || type == OFTBinary)
      return row_->SetField(index, format_field(feature, index).c_str());
    row_->SetField(index, &value);
  }

  // GDAL writes Esri's dialect, which has no datum shift and lacks some projections.
  void complete_prj_file(const OGRSpatialReference& crs) const {
    const fs::path prj_path = fs::path(dataset_path_).replace_extension(".prj");
    if (crs.GetAuthorityCode(nullptr) && fs::exists(prj_path)) return;
    const GdalErrors ignored("");
    const auto is_read_back = [&] {
      const Dataset written = open_dataset(dataset_path_.string(), GDAL_OF_VECTOR);
      return are_equivalent(describe_crs(written->GetLayer(0)->GetSpatialRef()), describe_crs(&crs));
    };
    std::array<double, 7> shift{};
    if (crs.GetTOWGS84(shift.data()) != OGRERR_NONE && is_read_back()) return;
    char* wkt = nullptr;
    crs.exportToWkt(&wkt);
    const GdalString owner(wkt);
    std::ofstream(prj_path) << (wkt ? wkt : "");
    if (!is_read_back()) refuse_data_loss("a .prj file cannot describe the CRS");
  }

  // After the 32 bytes of the header, each column has 32 that hold its type at 11 and its decimals at 17.
  void mark_real_columns() {
    std::fstream table(fs::path(dataset_path_).replace_extension(".dbf"),
                       std::ios::in | std::ios::out | std::ios::binary);
    for (int i = 0; i < definition().GetFieldCount(); ++i) {
      if (definition().GetFieldDefn(i)->GetType() != OFTReal) continue;
      table.seekp(32 * (i + 1) + 11).put('N');
      table.seekp(32 * (i + 1) + 17).put(15);
    }
    table.close();
    if (!table) throw std::runtime_error(describe_failure() + ": its .dbf file cannot be updated");
  }

  std::vector<Feature> waiting_;
  Feature row_;
};

}  // namespace

std::unique_ptr<VectorOutput> create_shapefile(const fs::path& path, const Fields& fields,
                                               const VectorInput& geometry_source) {
  return std::make_unique<ShapefileOutput>(path, fields, geometry_source);
}

}  // namespace tacheo::cli
