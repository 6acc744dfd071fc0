#pragma once

#include <cstddef>
#include <vector>

namespace tacheo {

// Cell sizes such as 0.1 are rounded, so a length this close to a number of cells counts as that number.
inline constexpr double kCellSlack = 1e-9;

// The cells whose centres lie within a radius of one cell's centre.
struct Disc {
  // It reaches no farther than `most_x` and `most_y` cells.
  Disc(double radius, double dx, double dy, size_t most_x, size_t most_y);

  size_t reach_x() const { return half_widths[0]; }
  size_t reach_y() const { return half_widths.size() - 1; }

  std::vector<size_t> half_widths;   // by the distance in rows
  std::vector<size_t> half_heights;  // by the distance in columns
};

}  // namespace tacheo
