#pragma once

#include <gdal_priv.h>

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "tacheo/format.hpp"

namespace tacheo::cli {

namespace fs = std::filesystem;
using Dataset = GDALDatasetUniquePtr;

struct GdalFree {
  void operator()(char* text) const { VSIFree(text); }
};
using GdalString = std::unique_ptr<char, GdalFree>;

void start_gdal();

// Collects GDAL's errors on this thread. Some drivers report a failure and still return success.
class GdalErrors {
 public:
  // `doing` begins the message: "cannot read x".
  explicit GdalErrors(std::string doing);
  GdalErrors(const GdalErrors&) = delete;
  GdalErrors& operator=(const GdalErrors&) = delete;
  ~GdalErrors();

  // Throws if `succeeded` is false or GDAL has reported a failure.
  void check(bool succeeded = true) const;
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  std::string doing_;
  std::string failure_;
  std::vector<std::string> warnings_;
};

Dataset open_dataset(const std::string& path, unsigned kind, CSLConstList options = nullptr);
GDALDriver& driver_named(const char* name);
std::vector<fs::path> files_of(GDALDataset& dataset);
// Runs a statement, and returns the first column of its result.
std::vector<std::string> query_column(GDALDataset& dataset, const std::string& sql);

// A GDALProgressFunc that stops at Ctrl-C, and moves the ProgressBar that it is given, if any.
int CPL_STDCALL keep_going(double fraction, const char* message, void* bar);

// Closing an unfinished file would fill in its missing parts, so unless close() is reached it is left open.
class OpenOutput {
 public:
  OpenOutput() = default;
  explicit OpenOutput(GDALDataset* dataset) : dataset_(dataset) {}

  GDALDataset* operator->() const { return dataset_; }
  GDALDataset* get() const { return dataset_; }
  void close() { GDALClose(std::exchange(dataset_, nullptr)); }

 private:
  GDALDataset* dataset_ = nullptr;
};

}  // namespace tacheo::cli
