#include "common/gdal.hpp"

#include <ogrsf_frmts.h>

#include <stdexcept>
#include <thread>

#include "common/console.hpp"

namespace tacheo::cli {

void start_gdal() {
  // PROJ opens its database once for all threads, and takes as long over it as GDAL does over its drivers.
  std::thread([] {
    const GdalErrors ignored("");
    OGRSpatialReference().importFromEPSG(4326);
  }).detach();
  CPLSetConfigOption("GDAL_ERROR_ON_LIBJPEG_WARNING",
                     "TRUE");  // a truncated JPEG is otherwise only a warning
  GDALAllRegister();
}

GdalErrors::GdalErrors(std::string doing) : doing_(std::move(doing)) {
  const auto collect = [](CPLErr level, CPLErrorNum, const char* message) {
    auto& errors = *static_cast<GdalErrors*>(CPLGetErrorHandlerUserData());
    if (level >= CE_Failure && errors.failure_.empty()) errors.failure_ = message;
    if (level == CE_Warning && errors.warnings_.size() < 8) errors.warnings_.emplace_back(message);
  };
  CPLPushErrorHandlerEx(collect, this);
}

GdalErrors::~GdalErrors() { CPLPopErrorHandler(); }

void GdalErrors::check(bool succeeded) const {
  throw_if_stopped();
  if (!succeeded || !failure_.empty())
    throw std::runtime_error(doing_ + (failure_.empty() ? "" : ": " + failure_));
}

Dataset open_dataset(const std::string& path, unsigned kind, CSLConstList options) {
  const GdalErrors errors("cannot open " + path);
  Dataset dataset(
      GDALDataset::Open(path.c_str(), kind | GDAL_OF_READONLY | GDAL_OF_VERBOSE_ERROR, nullptr, options));
  if (!dataset) errors.check(false);
  return dataset;
}

GDALDriver& driver_named(const char* name) {
  GDALDriver* driver = GetGDALDriverManager()->GetDriverByName(name);
  if (!driver) throw std::runtime_error(std::string("this GDAL has no ") + name + " driver");
  return *driver;
}

std::vector<fs::path> files_of(GDALDataset& dataset) {
  const CPLStringList names(dataset.GetFileList());
  return {names.List(), names.List() + names.size()};
}

std::vector<std::string> query_column(GDALDataset& dataset, const std::string& sql) {
  std::vector<std::string> values;
  if (OGRLayer* rows = dataset.ExecuteSQL(sql.c_str(), nullptr, nullptr)) {
    for (const auto& row : *rows) values.emplace_back(row->GetFieldAsString(0));
    dataset.ReleaseResultSet(rows);
  }
  return values;
}

int CPL_STDCALL keep_going(double fraction, const char* /*message*/, void* bar) {
  if (bar) static_cast<ProgressBar*>(bar)->show(fraction);
  return stop_signal() == 0;
}

}  // namespace tacheo::cli
