#include "raster/metadata.hpp"

#include "common/crs.hpp"

namespace tacheo::cli {
namespace {

CfVariable read_cf_variable(const GDALMDArray& array) {
  const auto read = [&](const char* name) -> std::string {
    const auto attribute = array.GetAttribute(name);
    const char* value = attribute ? attribute->ReadAsString() : nullptr;
    return value ? value : "";
  };
  return {array.GetName(), array.GetUnit(), read("standard_name"), read("axis"), read("positive")};
}

// GDAL's raster view of a netCDF variable does not say which coordinates its rows and columns follow.
void collect_cf_coordinates(GDALDataset& dataset, const char* variable_name, RasterMetadata& metadata) {
  const GdalErrors ignored("");
  const std::vector<fs::path> files = files_of(dataset);
  const Dataset file(files.empty() ? nullptr : GDALDataset::Open(files[0].c_str(), GDAL_OF_MULTIDIM_RASTER));
  const auto group = file ? file->GetRootGroup() : nullptr;
  const auto array = group ? group->ResolveMDArray(variable_name, "/") : nullptr;
  if (!array || array->GetDimensionCount() < 2) return;
  const auto describe = [](const GDALDimension& dimension) {
    const auto coordinate = dimension.GetIndexingVariable();
    return coordinate ? read_cf_variable(*coordinate) : CfVariable{dimension.GetName()};
  };
  metadata.column_coordinate = describe(*array->GetDimensions().end()[-1]);
  metadata.row_coordinate = describe(*array->GetDimensions().end()[-2]);
}

}  // namespace

RasterMetadata collect_metadata(GDALDataset& dataset, GDALRasterBand& band) {
  RasterMetadata metadata{.rows = static_cast<size_t>(dataset.GetRasterYSize()),
                          .columns = static_cast<size_t>(dataset.GetRasterXSize()),
                          .crs = describe_crs(dataset.GetSpatialRef())};
  // Some drivers report GDAL's default, the identity, as a transform.
  if (GeoTransform transform{};
      dataset.GetGeoTransform(transform.data()) == CE_None && transform != GeoTransform{0, 1, 0, 0, 0, 1})
    metadata.transform = transform;
  const auto read = [&](const char* key) -> std::string {
    const char* value = band.GetMetadataItem(key);
    return value ? value : "";
  };
  metadata.heights = {"", *band.GetUnitType() ? band.GetUnitType() : read("units"), read("standard_name"), "",
                      read("positive")};
  if (const char* name = band.GetMetadataItem("NETCDF_VARNAME");
      name && EQUAL(dataset.GetDriverName(), "netCDF"))
    collect_cf_coordinates(dataset, name, metadata);
  return metadata;
}

}  // namespace tacheo::cli
