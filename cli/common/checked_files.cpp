#include "common/checked_files.hpp"

#include <gdal_alg.h>

#include <cerrno>
#include <cstring>
#include <mutex>

namespace tacheo::cli {
namespace {

constexpr const char* kCheckedPrefix = "/vsitacheo/";

thread_local bool reports_short_reads = false;

VSILFILE* to_file(void* handle) { return static_cast<VSILFILE*>(handle); }

int report_if_failed(int status) {
  if (status != 0) CPLError(CE_Failure, CPLE_FileIO, "%s", std::strerror(errno));
  return status;
}

void install_checked_file_system() {
  const std::unique_ptr<VSIFilesystemPluginCallbacksStruct, decltype(&VSIFreeFilesystemPluginCallbacksStruct)>
      callbacks(VSIAllocFilesystemPluginCallbacksStruct(), VSIFreeFilesystemPluginCallbacksStruct);
  callbacks->stat = [](void*, const char* path, VSIStatBufL* status, int flags) {
    return VSIStatExL(path, status, flags);
  };
  callbacks->unlink = [](void*, const char* path) { return VSIUnlink(path); };
  callbacks->rename = [](void*, const char* from, const char* to) { return VSIRename(from, to); };
  callbacks->read_dir = [](void*, const char* path, int max_count) { return VSIReadDirEx(path, max_count); };
  callbacks->open = [](void*, const char* path, const char* access) -> void* {
    VSILFILE* file = VSIFOpenL(path, access);
    report_if_failed(!file && access[0] != 'r');
    return file;
  };
  callbacks->tell = [](void* file) { return VSIFTellL(to_file(file)); };
  callbacks->eof = [](void* file) { return VSIFEofL(to_file(file)); };
  callbacks->read = [](void* file, void* data, size_t size, size_t count) {
    const size_t read = VSIFReadL(data, size, count, to_file(file));
    if (reports_short_reads && size > 0 && read < count)
      CPLError(CE_Failure, CPLE_FileIO, "a file ends before its cells do");
    return read;
  };
  // Seeking and closing write the buffer too.
  callbacks->seek = [](void* file, vsi_l_offset offset, int whence) {
    return report_if_failed(VSIFSeekL(to_file(file), offset, whence));
  };
  callbacks->write = [](void* file, const void* data, size_t size, size_t count) {
    const size_t written = VSIFWriteL(data, size, count, to_file(file));
    report_if_failed(size > 0 && written < count);
    return written;
  };
  callbacks->flush = [](void* file) { return report_if_failed(VSIFFlushL(to_file(file))); };
  callbacks->truncate = [](void* file, vsi_l_offset size) {
    return report_if_failed(VSIFTruncateL(to_file(file), size));
  };
  callbacks->close = [](void* file) { return report_if_failed(VSIFCloseL(to_file(file))); };
  VSIInstallPluginHandler(kCheckedPrefix, callbacks.get());
}

}  // namespace

std::string get_checked_path(GDALDriver& driver, const fs::path& path) {
  // SQLite and netCDF do their own I/O, and report its failures.
  const std::string_view name = driver.GetDescription();
  if (name == "GPKG" || name == "netCDF" || !driver.GetMetadataItem(GDAL_DCAP_VIRTUALIO))
    return path.string();
  static std::once_flag is_installed;
  std::call_once(is_installed, install_checked_file_system);
  return kCheckedPrefix + fs::absolute(path).string();
}

void read_all_cells_strictly(GDALDriver& driver, const fs::path& path) {
  const Dataset dataset = open_dataset(get_checked_path(driver, path), GDAL_OF_RASTER);
  const GdalErrors errors(path.string() + " is truncated");
  reports_short_reads = true;
  for (GDALRasterBand* band : dataset->GetBands())
    GDALChecksumImage(band, 0, 0, band->GetXSize(), band->GetYSize());
  reports_short_reads = false;
  errors.check();
}

}  // namespace tacheo::cli
