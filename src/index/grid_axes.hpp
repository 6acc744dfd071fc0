#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "exact/box.hpp"

namespace tacheo {

// Equal cells along one axis. cell() never falls as its argument rises, and that alone keeps a grid exact.
struct GridAxis {
  GridAxis(double low, double high, int cells)
      : low(low), high(high), scale(cells / (high - low)), cells(cells) {}

  double low;
  double high;
  double scale;
  int cells;

  double position(double value) const { return (value - low) * scale; }
  int cell_inside(double value) const { return std::min(static_cast<int>(position(value)), cells - 1); }
  // -1 before the axis, and `cells` past it.
  int cell(double value) const { return value < low ? -1 : value > high ? cells : cell_inside(value); }
  // A little before the start of a cell (`side` -1) or after it (+1), beyond any rounding.
  double edge(int cell, int side) const {
    const double at = low + cell / scale;
    return at + side * 0x1p-49 * (high - low + std::fabs(at));
  }
};

struct GridAxes {
  // About `cells` cells, as square as they can be.
  static GridAxes over(const Box& window, size_t cells) {
    const auto total = static_cast<double>(cells);
    const double columns = std::clamp(std::sqrt(total * window.width() / window.height()), 1.0, total);
    return {{window.min_x, window.max_x, static_cast<int>(columns)},
            {window.min_y, window.max_y, static_cast<int>(total / columns)}};
  }
  static bool can_cover(const Box& window) {
    const auto is_moderate = [](double size) { return size > 1e-100 && size < 1e100; };
    return is_moderate(window.width()) && is_moderate(window.height());
  }

  GridAxis x;
  GridAxis y;

  Box window() const { return {x.low, y.low, x.high, y.high}; }
  size_t size() const { return static_cast<size_t>(x.cells) * static_cast<size_t>(y.cells); }
  int index_inside(Point p) const { return y.cell_inside(p.y) * x.cells + x.cell_inside(p.x); }
  Box around_cell(int index) const {
    const int column = index % x.cells;
    const int row = index / x.cells;
    return {x.edge(column, -1), y.edge(row, -1), x.edge(column + 1, 1), y.edge(row + 1, 1)};
  }
};

}  // namespace tacheo
