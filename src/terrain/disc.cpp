#include "terrain/disc.hpp"

#include <algorithm>
#include <cmath>

namespace tacheo {

Disc::Disc(double radius, double dx, double dy, size_t most_x, size_t most_y) {
  const double reach = radius * (1 + kCellSlack);
  for (size_t row = 0; row <= most_y && static_cast<double>(row) * dy <= reach; ++row) {
    const double height = static_cast<double>(row) * dy;
    const double width = std::sqrt((reach - height) * (reach + height)) / dx;
    half_widths.push_back(static_cast<size_t>(std::min(width, static_cast<double>(most_x))));
  }
  for (size_t row = half_widths.size(); row-- > 0;) half_heights.resize(half_widths[row] + 1, row);
}

}  // namespace tacheo
