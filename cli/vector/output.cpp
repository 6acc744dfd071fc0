#include "vector/output.hpp"

#include <cerrno>
#include <cstring>

#include "common/text.hpp"

namespace tacheo::cli {
namespace {

std::string format_time(const OGRField& value) {
  const auto& time = value.Date;
  const double second = time.Second;
  std::string text = format_text("{:02}:{:02}:{:0{}.{}f}", time.Hour, time.Minute, second,
                                 second == std::floor(second) ? 2 : 6, second == std::floor(second) ? 0 : 3);
  // GDAL counts quarter hours from 100, which is UTC; 0 and 1 are local time.
  const int offset_minutes = (time.TZFlag - 100) * 15;
  if (time.TZFlag > 1)
    text += format_text("{}{:02}:{:02}", offset_minutes < 0 ? '-' : '+', std::abs(offset_minutes) / 60,
                        std::abs(offset_minutes) % 60);
  return text;
}

}  // namespace

std::unique_ptr<VectorOutput> VectorOutput::create(const fs::path& path, const Fields& fields,
                                                   const VectorInput& geometry_source, bool verbatim) {
  const std::string extension = get_extension(path);
  if (extension == ".csv")
    return create_csv(path, fields, !geometry_source.has_geometry_in_fields(), verbatim);
  if (extension == ".geojson" || extension == ".json")
    return create_geojson(path, fields, geometry_source.crs());
  if (extension == ".gpkg") return create_geopackage(path, fields, geometry_source);
  if (extension == ".shp") return create_shapefile(path, fields, geometry_source);
  if (extension == ".fgb") return create_flatgeobuf(path, fields, geometry_source);
  if (extension == ".parquet") return create_parquet(path, fields, geometry_source);
  throw std::runtime_error("the output must end in .gpkg, .shp, .geojson, .fgb, .parquet or .csv");
}

VectorOutput::VectorOutput(const fs::path& path, const Fields& fields)
    : path_(path), definition_(new OGRFeatureDefn) {
  definition_->Reference();
  for (const OGRFieldDefn& field : fields) definition_->AddFieldDefn(&field);
}

void VectorOutput::refuse_data_loss(const std::string& problem) const {
  throw std::runtime_error(
      format_text("{} without losing data: {}; write a .gpkg", describe_failure(), problem));
}

void TextOutput::write_text(std::string_view text) {
  if (!(stream_ << text))
    throw std::runtime_error(format_text("{}: {}", describe_failure(), std::strerror(errno)));
}

void TextOutput::close_file() {
  stream_.close();
  write_text("");
}

std::string format_field(const OGRFeature& feature, int index) {
  const OGRFieldDefn& field = *feature.GetFieldDefnRef(index);
  const OGRField& value = *feature.GetRawFieldRef(index);
  const OGRFieldType type = field.GetType();
  if (type == OFTReal)
    return field.GetSubType() == OFSTFloat32 ? format_text("{}", static_cast<float>(value.Real))
                                             : format_text("{}", value.Real);
  if (type == OFTTime) return format_time(value);
  if (type != OFTDate && type != OFTDateTime) return feature.GetFieldAsString(index);
  const std::string date =
      format_text("{:04}-{:02}-{:02}", value.Date.Year, value.Date.Month, value.Date.Day);
  return type == OFTDate ? date : date + 'T' + format_time(value);
}

std::string format_wkt(const OGRGeometry& geometry) {
  OGRWktOptions options;
  options.variant = wkbVariantIso;
  options.format = OGRWktFormat::G;
  options.precision = 17;
  options.round = false;
  return geometry.exportToWkt(options);
}

}  // namespace tacheo::cli
