#pragma once

#include <ogrsf_frmts.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/gdal.hpp"
#include "tacheo/tacheo.hpp"

namespace tacheo::cli {

using Feature = OGRFeatureUniquePtr;

// For GDAL's reference-counted objects.
struct Releaser {
  template <class T>
  void operator()(T* object) const {
    object->Release();
  }
};

struct InputArguments {
  std::string path;
  std::optional<std::string> layer;
  std::optional<std::string> encoding;  // overrides the one that the file declares
};

// For the inputs that do not state these things themselves.
struct ReadArguments {
  std::optional<std::string> crs;    // of a CSV file
  std::vector<std::string> columns;  // likewise: x and y, or the WKT
  std::string encoding = "UTF-8";
};

struct Batch {
  size_t first_row = 0;
  std::vector<Feature> features;
};

// One layer of a vector file, read once from start to end.
class VectorInput {
 public:
  static std::unique_ptr<VectorInput> open(const InputArguments& input, const ReadArguments& arguments);
  virtual ~VectorInput() = default;

  const std::string& path() const { return path_; }
  const std::vector<fs::path>& files() const { return files_; }
  OGRFeatureDefn& definition() const { return *definition_; }
  // In UTF-8, which the name in definition() may not be.
  virtual std::string get_field_name(int index) const {
    return definition_->GetFieldDefn(index)->GetNameRef();
  }
  // Null if unknown.
  OGRSpatialReference* crs() const { return crs_.get(); }
  virtual OGRwkbGeometryType geometry_type() const = 0;
  // Whether the geometry also stands among the fields, as in a CSV file.
  virtual bool has_geometry_in_fields() const = 0;

  // Whether it is a CSV file with the columns that the user named.
  virtual bool has_named_columns() const { return false; }
  // The name of the layer's primary key, if that is a column of the user's own; else null.
  virtual const char* key_column() const { return nullptr; }

  // Empty at the end.
  Batch read(size_t most_rows);
  double fraction_read() const;
  // Warns of the rows that had no geometry, since a join passes over them.
  void report_blank_rows() const;

  Geometries geometries_of(const Batch& batch, const Options& options) const;
  // Rethrows an error about a row of `batch` with that row's place in the file.
  [[noreturn]] void blame(const InputError& error, const Batch& batch) const;

 protected:
  explicit VectorInput(std::string path) : path_(std::move(path)) {}

  // Null at the end.
  virtual Feature next() = 0;
  virtual double fraction_after(size_t rows) const = 0;
  virtual std::string place_of(const OGRFeature& feature, size_t row) const = 0;

  std::string path_;
  std::vector<fs::path> files_;
  OGRFeatureDefn* definition_ = nullptr;
  std::unique_ptr<OGRSpatialReference, Releaser> crs_;

 private:
  size_t rows_read_ = 0;
  size_t blank_rows_ = 0;
  bool is_finished_ = false;
};

// `location` is the input's name for GDAL, which may lie inside an archive.
std::unique_ptr<VectorInput> open_csv(const InputArguments& input, const std::string& location,
                                      const ReadArguments& arguments);
std::unique_ptr<VectorInput> open_with_gdal(const InputArguments& input, const std::string& location,
                                            const ReadArguments& arguments);

}  // namespace tacheo::cli
