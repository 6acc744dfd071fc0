#pragma once

#include <string>

#include "common/gdal.hpp"

namespace tacheo::cli {

// The name under which `driver` must create `path`. Several drivers ignore a failed write, or only warn of
// it, so their files go through a GDAL file system that reports each one as an error to the thread's
// GdalErrors.
std::string get_checked_path(GDALDriver& driver, const fs::path& path);

// Throws if a read passes the end of a file, which some drivers answer with zeros.
void read_all_cells_strictly(GDALDriver& driver, const fs::path& path);

}  // namespace tacheo::cli
