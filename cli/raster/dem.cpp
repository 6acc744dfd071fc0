#include "raster/dem.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "common/crs.hpp"
#include "common/dataset_paths.hpp"
#include "common/text.hpp"
#include "common/truncation.hpp"
#include "raster/metadata.hpp"

namespace tacheo::cli {
namespace {

Dataset open_raster(const std::string& path) {
  CPLSetConfigOption("GTIFF_DIRECT_IO", "YES");
  CPLSetConfigOption("GTIFF_REPORT_COMPD_CS", "YES");  // for the unit of the heights
  CPLSetConfigOption("AAIGRID_DATATYPE", "Float64");   // or the text's digits are rounded to float32
  return open_dataset(path, GDAL_OF_RASTER);
}

GDALRasterBand* select_band(GDALDataset& dataset, int band) {
  if (band >= 1 && band <= dataset.GetRasterCount()) {
    const GdalErrors errors(
        format_text("cannot read the mask of {}, which may be truncated", dataset.GetDescription()));
    errors.check(dataset.GetRasterBand(band)->GetMaskBand() != nullptr);
    return dataset.GetRasterBand(band);
  }
  const char* subdataset = dataset.GetMetadataItem("SUBDATASET_1_NAME", "SUBDATASETS");
  throw std::runtime_error(format_text("{} has no band {}{}{}", dataset.GetDescription(), band,
                                       subdataset ? "; name one of its subdatasets, such as " : "",
                                       subdataset ? subdataset : ""));
}

// Lists every file behind a dataset, through any depth of VRTs, and refuses a truncated one.
std::vector<fs::path> gather_files(GDALDataset& dataset, std::vector<fs::path> visited_vrts = {}) {
  require_complete_files(dataset);
  std::vector<fs::path> files = list_dataset_files(dataset);
  if (!EQUAL(dataset.GetDriverName(), "VRT")) return files;
  visited_vrts.emplace_back(dataset.GetDescription());
  for (const fs::path& name : files_of(dataset)) {
    if (std::ranges::contains(visited_vrts, name) || visited_vrts.size() > 32) continue;
    const GdalErrors ignored("");
    // A TIFF is the usual source, holds no other dataset, and reports its own truncation.
    if (get_extension(name).starts_with(".tif")) continue;
    if (const Dataset source{GDALDataset::Open(name.string().c_str(), GDAL_OF_RASTER)})
      files.append_range(gather_files(*source, visited_vrts));
  }
  return files;
}

Georeference make_georeference(GDALDataset& dataset, GDALRasterBand& band,
                               const std::optional<OGRSpatialReference>& crs,
                               std::optional<double> cell_size) {
  RasterOverrides overrides{.syntax = OptionSyntax::kCommandLine};
  if (crs) overrides.crs = describe_crs(&*crs);
  if (cell_size) overrides.cell_size = Point{*cell_size, *cell_size};
  return {collect_metadata(dataset, band), overrides};
}

}  // namespace

Dem::Dem(const std::string& path, const DemArguments& arguments, int threads)
    : path_(resolve_archive(path, GDAL_OF_RASTER)),
      dataset_(open_raster(path_)),
      band_(select_band(*dataset_, arguments.band)),
      files_(gather_files(*dataset_)),
      crs_override_(arguments.crs.transform(parse_crs_option)),
      georeference_(make_georeference(*dataset_, *band_, crs_override_, arguments.cell_size)),
      z_factor_(arguments.z_factor),
      reader_(std::make_unique<BandReader>(*band_, path_, threads)) {
  describe_values(arguments.nodata);
}

std::string Dem::get_stem() const {
  const fs::path path = path_;
  return (get_extension(path) == ".gz" ? path.stem() : path).stem().string();
}

void Dem::describe_values(std::optional<double> nodata) {
  constexpr std::array<std::pair<GDALDataType, ValueType>, 6> kTypes{{{GDT_Byte, ValueType::kUint8},
                                                                      {GDT_Int16, ValueType::kInt16},
                                                                      {GDT_UInt16, ValueType::kUint16},
                                                                      {GDT_Int32, ValueType::kInt32},
                                                                      {GDT_UInt32, ValueType::kUint32},
                                                                      {GDT_Float32, ValueType::kFloat32}}};
  const GDALDataType stored = band_->GetRasterDataType();
  if (GDALDataTypeIsComplex(stored)) throw std::runtime_error(path_ + " holds complex numbers, not heights");
  format_.type = ValueType::kFloat64;
  for (const auto& [gdal_type, type] : kTypes) {
    if (gdal_type == stored) std::tie(read_as_, format_.type) = std::pair(gdal_type, type);
  }
  const char* pixel_type = band_->GetMetadataItem("PIXELTYPE", "IMAGE_STRUCTURE");
  if (stored == GDT_Byte && pixel_type && EQUAL(pixel_type, "SIGNEDBYTE")) format_.type = ValueType::kInt8;
  int has_nodata = 0;
  const double tag = band_->GetNoDataValue(&has_nodata);
  format_.nodata = has_nodata ? tag : nodata;
  if (has_nodata && nodata) format_.further_nodata = {*nodata};
  format_.scale = band_->GetScale();
  format_.offset = band_->GetOffset();
}

void Dem::expect_bands(size_t rows) const {
  int block_columns = 0;
  int block_rows = 0;
  band_->GetBlockSize(&block_columns, &block_rows);
  const size_t bytes = (rows + 2 * static_cast<size_t>(block_rows)) * grid().columns * bytes_per_cell();
  GDALSetCacheMax64(
      static_cast<GIntBig>(std::clamp<size_t>(bytes + bytes / 8, size_t{16} << 20, size_t{160} << 20)));
}

Heights Dem::read(const Window& window, HeightBuffer& buffer) const {
  const auto read_band = [&](BandReader& reader, GDALDataType type, Array<uint8_t>& into) {
    into.clear();
    into.resize(window.rows * window.columns * GDALGetDataTypeSizeBytes(type));
    reader.read(window, type, into.data());
    return Plane{into.data(), static_cast<ptrdiff_t>(window.columns), 1};
  };
  Heights heights = format_;
  heights.window = window;
  heights.values = read_band(*reader_, read_as_, buffer.values);
  if (band_->GetMaskFlags() != GMF_ALL_VALID && band_->GetMaskFlags() != GMF_NODATA) {
    BandReader mask_reader(*band_->GetMaskBand(), path_, 1);
    heights.mask = read_band(mask_reader, GDT_Byte, buffer.mask);
    for (uint8_t& cell : buffer.mask) cell = cell == 0;
  }
  return heights;
}

void Dem::georeference(GDALDataset& other, double step) const {
  if (auto transform = georeference_.transform()) {
    (*transform)[1] *= step;
    (*transform)[5] *= step;
    other.SetGeoTransform(transform->data());
  }
  const OGRSpatialReference* crs = crs_override_ ? &*crs_override_ : dataset_->GetSpatialRef();
  if (crs || georeference_.is_lonlat()) {
    OGRSpatialReference horizontal =
        crs ? *crs : parse_crs_option("EPSG:4326");  // a slope has no vertical datum
    if (horizontal.IsCompound()) horizontal.StripVertical();
    other.SetSpatialRef(&horizontal);
  }
  if (const char* anchor = dataset_->GetMetadataItem(GDALMD_AREA_OR_POINT))
    other.SetMetadataItem(GDALMD_AREA_OR_POINT, anchor);
}

}  // namespace tacheo::cli
