#pragma once

#include <span>

#include "index/polygon_grid.hpp"

namespace tacheo {

// The rows of a polygon grid that may meet a small window, and which of them hold it in their interior.
class GridCover {
 public:
  struct Row {
    uint32_t row;
    int cells_held;
  };

  // False if the window spans too many cells or rows.
  bool gather(const PolygonGrid& grid, const Box& window) {
    cells_ = 0;
    count_ = 0;
    return add_cells(grid, window);
  }

  std::span<const Row> rows() const { return {rows_, count_}; }
  bool holds_window(const Row& row) const { return row.cells_held == cells_; }

 private:
  static constexpr int kMostCells = 64;
  static constexpr size_t kMostRows = 64;

  bool add_cells(const PolygonGrid& grid, const Box& window);
  bool add_entries(const GridEntry* entry);
  bool add_row(uint32_t row, bool holds_cell);

  int cells_ = 0;
  size_t count_ = 0;
  Row rows_[kMostRows];
};

}  // namespace tacheo
