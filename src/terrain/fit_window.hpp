// The fit of one incomplete window, by orthogonalization. It is accurate however the valid cells are
// arranged.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "terrain/items.hpp"

namespace tacheo {

class WindowFit {
 public:
  using Coefficients = std::array<double, kCoefficients>;

  void clear() { cells_.clear(); }
  // Adds a valid cell, by its offset from the centre in columns and rows.
  void add_cell(int x, int y, double height, double weight = 1) { cells_.push_back({x, y, height, weight}); }

  // The weighted least-squares quadratic. If the cells determine only a plane, just kX and kY are numbers; if
  // not even that, none is. Takes time linear in the cell count.
  Coefficients solve(double centre_height);

 private:
  struct Cell {
    int x;
    int y;
    double height;
    double weight;
  };

  // 6 if the cells determine a quadratic, 3 if only a plane, and otherwise 0.
  size_t count_determined_terms() const;

  std::vector<Cell> cells_;
  std::vector<double> matrix_;
};

}  // namespace tacheo
