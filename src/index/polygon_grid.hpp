// A grid over a layer of polygons, in which most points are settled by one look-up. The number of points
// decides how fine it is, and a cell that is crowded, or that many points fall in, gets a grid of its own.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "index/grid_band.hpp"
#include "index/indexed_layer.hpp"
#include "runtime/workers.hpp"

namespace tacheo {

class PolygonGrid {
 public:
  // The layer's grid for these points, or small rows. Null where one would not pay, or cannot cover the
  // layer.
  static std::shared_ptr<const PolygonGrid> of(const IndexedLayer& polygons, const LayerView& queries,
                                               Workers& workers);

  PolygonGrid(const GridAxes& axes, size_t queries);

  const GridAxes& axes() const { return axes_; }
  const GridCell* cells() const { return cells_.data(); }

  const PolygonGrid& child_of(GridCell cell) const { return *children_[cell.value()]; }
  // Of a kEntries cell in this row of the grid.
  const GridEntry* entries_of(GridCell cell, int row) const {
    return bands_[row >> band_shift_].data() + cell.value();
  }

  // Follows child grids down. Returns the entries of a kEntries cell, else null.
  const GridEntry* resolve(Point point, GridCell& cell) const {
    const PolygonGrid* grid = this;
    while (cell.kind() == GridCell::kChild) {
      grid = &grid->child_of(cell);
      cell =
          grid->axes_.window().contains(point) ? grid->cells_[grid->axes_.index_inside(point)] : GridCell{0};
    }
    if (cell.kind() != GridCell::kEntries) return nullptr;
    return grid->entries_of(cell, grid->axes_.y.cell_inside(point.y));
  }

 private:
  class Builder;

  GridAxes axes_;
  size_t queries_;
  int band_shift_ = 0;
  Array<GridCell> cells_;
  std::vector<Array<GridEntry>> bands_;
  std::vector<std::unique_ptr<PolygonGrid>> children_;
};

}  // namespace tacheo
