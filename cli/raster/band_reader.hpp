#pragma once

#include <string>
#include <vector>

#include "common/gdal.hpp"
#include "tacheo/terrain.hpp"

namespace tacheo::cli {

// Reads windows of one band. A compressed GeoTIFF is decoded on several threads, each with a dataset of its
// own: GDAL's threaded reader can crash or deadlock before version 3.7.3.
class BandReader {
 public:
  BandReader(GDALRasterBand& band, std::string path, size_t threads);

  void read(const Window& window, GDALDataType type, void* cells);

 private:
  std::vector<std::vector<Window>> share_out(const Window& window) const;

  GDALRasterBand& band_;
  std::string path_;
  std::vector<Dataset> others_;  // opened when first needed
};

}  // namespace tacheo::cli
