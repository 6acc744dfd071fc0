#include "common/geopackage.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <stdexcept>

namespace tacheo::cli {
namespace {

// SQLite locks a range at 1 GiB during a transaction, and for as long as a database with a write-ahead log is
// open.
bool has_sqlite_lock(const fs::path& path) {
  struct flock range = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = off_t{1} << 30, .l_len = 512};
  const int descriptor = open(path.c_str(), O_RDONLY);
  const bool is_locked = fcntl(descriptor, F_GETLK, &range) == 0 && range.l_type != F_UNLCK;
  close(descriptor);
  return is_locked;
}

}  // namespace

void require_replaceable_geopackage(const fs::path& path) {
  if (fs::file_size(path) == 0) return;
  if (has_sqlite_lock(path))
    throw std::runtime_error(format_text(
        "{} is locked by another program; close it there, or choose another file", path.string()));
  const GdalErrors errors(format_text(
      "cannot inspect {}, so it is not replaced; delete it, or choose another file", path.string()));
  const std::array<const char*, 2> drivers{"GPKG", nullptr};
  const Dataset dataset(GDALDataset::Open(
      path.c_str(), GDAL_OF_VECTOR | GDAL_OF_RASTER | GDAL_OF_VERBOSE_ERROR, drivers.data()));
  errors.check(dataset != nullptr);
  const std::vector<std::string> tables =
      query_column(*dataset, "SELECT name FROM sqlite_master WHERE type IN ('table', 'view')");
  errors.check(!tables.empty());
  for (const std::string& table : tables) {
    const bool is_internal = table.starts_with("gpkg_") || table.starts_with("rtree_") ||
                             table.starts_with("sqlite_") || table == "ogr_empty_table";
    if (is_internal || table == path.stem()) continue;
    throw std::runtime_error(
        format_text("writing {} would delete its layer {}; choose another file", path.string(), table));
  }
}

}  // namespace tacheo::cli
