#pragma once

#include <memory>
#include <optional>

#include "common/gdal.hpp"
#include "raster/band_reader.hpp"
#include "raster/commands.hpp"
#include "tacheo/array.hpp"
#include "tacheo/georeference.hpp"

namespace tacheo::cli {

struct HeightBuffer {
  Array<uint8_t> values;
  Array<uint8_t> mask;
};

// One band of any raster that GDAL reads.
class Dem {
 public:
  Dem(const std::string& path, const DemArguments& arguments, int threads);

  GDALDataset& dataset() const { return *dataset_; }
  const std::vector<fs::path>& files() const { return files_; }
  // Of the file, or of the member of an archive.
  std::string get_stem() const;
  const Grid& grid() const { return georeference_.grid(); }
  size_t bytes_per_cell() const { return size_of(format_.type); }
  double metres_per_unit() const { return georeference_.metres_per_unit(); }
  // See Georeference::get_z_factor(). Without `given`, --z-factor takes its place.
  double get_z_factor(std::optional<double> given = std::nullopt) const {
    return georeference_.get_z_factor(given ? given : z_factor_);
  }

  // Makes GDAL's cache just large enough for reading bands of this many rows.
  void expect_bands(size_t rows) const;
  Heights read(const Window& window, HeightBuffer& buffer) const;
  // Copies the georeferencing to a raster whose cells are `step` times as large.
  void georeference(GDALDataset& other, double step = 1) const;

 private:
  void describe_values(std::optional<double> nodata);

  std::string path_;
  Dataset dataset_;
  GDALRasterBand* band_;
  std::vector<fs::path> files_;
  std::optional<OGRSpatialReference> crs_override_;
  Georeference georeference_;
  std::optional<double> z_factor_;
  std::unique_ptr<BandReader> reader_;
  Heights format_;
  GDALDataType read_as_ = GDT_Float64;
};

}  // namespace tacheo::cli
