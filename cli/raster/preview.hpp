#pragma once

#include <vector>

#include "raster/dem.hpp"

namespace tacheo::cli {

// Every few cells of a layer, gathered while it streams by.
class Thumbnail {
 public:
  explicit Thumbnail(const Grid& grid);

  void take(const Window& window, const float* values);
  // The values at the 2nd and 98th percentiles.
  std::pair<float, float> usual_range() const;
  // A colour PNG with north up, shaded by `hillshade`.
  void draw(const fs::path& path, Metric metric, const Thumbnail& hillshade) const;

 private:
  Grid grid_;
  size_t step_;
  size_t rows_;
  size_t columns_;
  std::vector<float> values_;
};

}  // namespace tacheo::cli
