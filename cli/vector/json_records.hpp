#pragma once

#include <istream>
#include <string>

#include "common/input_file.hpp"

namespace tacheo::cli {

// The text of each feature of a GeoJSON sequence, which GDAL does not keep.
class JsonRecords {
 public:
  explicit JsonRecords(const std::string& path);

  // Empty at the end.
  std::string next();

 private:
  InputFile file_;
  std::istream text_{&file_};
};

}  // namespace tacheo::cli
