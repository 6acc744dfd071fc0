#pragma once

#include "common/gdal.hpp"

namespace tacheo::cli {

// Throws if a file of `dataset` is shorter than its header says. For these formats GDAL would read zeros
// instead.
void require_complete_files(GDALDataset& dataset);

}  // namespace tacheo::cli
