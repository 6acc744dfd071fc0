#include "index/grid_cover.hpp"

namespace tacheo {

bool GridCover::add_row(uint32_t row, bool holds_cell) {
  size_t at = 0;
  while (at < count_ && rows_[at].row != row) ++at;
  if (at == kMostRows) return false;
  if (at == count_) rows_[count_++] = {row, 0};
  rows_[at].cells_held += holds_cell;
  return true;
}

bool GridCover::add_entries(const GridEntry* entry) {
  for (bool holds_cell = true;; ++entry) {
    holds_cell &= entry->segments == 0 && !(entry->flags & GridEntry::kUnlisted);
    if (!(entry->flags & GridEntry::kEndsRow)) continue;
    if (!add_row(entry->row, std::exchange(holds_cell, true))) return false;
    if (entry->flags & GridEntry::kEndsCell) return true;
  }
}

bool GridCover::add_cells(const PolygonGrid& grid, const Box& window) {
  const GridAxes& axes = grid.axes();
  // All that lies beyond the grid counts as one cell, which no row holds.
  cells_ += !axes.window().contains(window);
  if (!axes.window().overlaps(window)) return true;
  const Box inside = window.clipped(axes.window());
  const int left = axes.x.cell_inside(inside.min_x);
  const int right = axes.x.cell_inside(inside.max_x);
  const int bottom = axes.y.cell_inside(inside.min_y);
  const int top = axes.y.cell_inside(inside.max_y);
  if (cells_ + (right - left + 1) * (top - bottom + 1) > kMostCells) return false;
  for (int row = bottom; row <= top; ++row) {
    for (int index = row * axes.x.cells + left; index <= row * axes.x.cells + right; ++index) {
      const GridCell cell = grid.cells()[index];
      cells_ += cell.kind() != GridCell::kChild;
      const bool has_room = cell.kind() == GridCell::kOutside  ? true
                            : cell.kind() == GridCell::kInside ? add_row(cell.value(), true)
                            : cell.kind() == GridCell::kEntries
                                ? add_entries(grid.entries_of(cell, row))
                                : add_cells(grid.child_of(cell), window.clipped(axes.around_cell(index)));
      if (!has_room) return false;
    }
  }
  return true;
}

}  // namespace tacheo
