#pragma once

#include "common/gdal.hpp"
#include "tacheo/georeference.hpp"

namespace tacheo::cli {

// Only collects; Georeference interprets.
RasterMetadata collect_metadata(GDALDataset& dataset, GDALRasterBand& band);

}  // namespace tacheo::cli
