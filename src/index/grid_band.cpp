#include "index/grid_band.hpp"

#include <utility>

namespace tacheo {
namespace {

constexpr size_t kMarksPerPayment = 1024;

}  // namespace

BandPainter::Span BandPainter::span_of(const Box& box) const {
  return {axes_->x.cell(box.min_x), axes_->x.cell(box.max_x), axes_->y.cell(box.min_y),
          axes_->y.cell(box.max_y)};
}

BandPainter::Span BandPainter::within_band(Span span) const {
  return {std::max(span.first_column, 0), std::min(span.last_column, axes_->x.cells - 1),
          std::max(span.first_row, first_), std::min(span.last_row, last_ - 1)};
}

BandPainter::Spot BandPainter::spot_of(uint32_t vertex) const {
  return {axes_->x.cell(coordinates_[vertex].x), axes_->y.cell(coordinates_[vertex].y)};
}

size_t BandPainter::index(int column, int row) const {
  return static_cast<size_t>(row - first_) * static_cast<size_t>(axes_->x.cells) +
         static_cast<size_t>(column);
}

bool BandPainter::spend() {
  const size_t owed = marks_.size() + cells_swept_ / 16 - paid_;
  if (owed >= kMarksPerPayment) {
    paid_ += owed;
    overspent_ = (*budget_ -= static_cast<int64_t>(owed)) < 0;
  }
  return !overspent_;
}

void BandPainter::add_mark(size_t cell, GridEntry entry) {
  const auto at = static_cast<uint32_t>(cell);
  if (cells_[cell].kind() == GridCell::kInside) {
    marks_.push_back({{cells_[cell].value(), 0, 0, GridEntry::kOdd | GridEntry::kEndsPolygon}, at});
    cells_[cell] = GridCell::of(GridCell::kEntries, 1);
  }
  // Until the band is assembled, the cell's value counts its marks.
  cells_[cell] = GridCell::of(GridCell::kEntries, cells_[cell].value() + 1);
  marks_.push_back({entry, at});
  last_marks_[cell] = static_cast<uint32_t>(marks_.size());
}

void BandPainter::list_in_row(Node chain, Spot start, Spot end, int row, int first_column, int last_column) {
  if (first_column > 0) flips_[index(first_column - 1, row)] ^= (start.row > row) != (end.row > row);
  for (int column = first_column; column <= last_column; ++column) {
    const size_t cell = index(column, row);
    const uint32_t end_flag = end.row == row && end.column > column ? GridEntry::kEndIsRight : 0U;
    if (last_marks_[cell] > polygon_start_) {
      // The next ring starts one vertex later, so only chains of one ring join up.
      GridEntry& before = marks_[last_marks_[cell] - 1].entry;
      if (before.chain().end() == chain.first && before.segments + chain.count <= kMaxLeafItems) {
        before.segments += chain.count;
        before.flags = (before.flags & GridEntry::kStartIsRight) | end_flag;
        continue;
      }
    }
    const uint32_t start_flag = start.row == row && start.column > column ? GridEntry::kStartIsRight : 0U;
    add_mark(cell, {row_, chain.first, chain.count, start_flag | end_flag});
  }
}

void BandPainter::draw_chain(Node chain, const Span& span) {
  const Span inside = within_band(span);
  const Spot start = spot_of(chain.first);
  const Spot end = spot_of(chain.end());
  for (int row = inside.first_row; row <= inside.last_row; ++row) {
    list_in_row(chain, start, end, row, inside.first_column, inside.last_column);
  }
}

// In each row of cells, lists a slanting segment only where it passes, give or take rounding.
void BandPainter::draw_long_segment(uint32_t segment, const Span& span) {
  const auto position = [&](uint32_t vertex) {
    return Point{axes_->x.position(coordinates_[vertex].x), axes_->y.position(coordinates_[vertex].y)};
  };
  const Point from = position(segment);
  const Point to = position(segment + 1);
  const double margin =
      0x1p-40 * (1 + std::fabs(from.x) + std::fabs(from.y) + std::fabs(to.x) + std::fabs(to.y));
  if (!(margin < 0.25)) return draw_chain({segment, 1}, span);
  const auto x_at = [&](double y) {
    return from.x + std::clamp((y - from.y) / (to.y - from.y), 0.0, 1.0) * (to.x - from.x);
  };
  const auto column_at = [&](double x) {
    return static_cast<int>(std::clamp(x, -1.0, 1.0 * axes_->x.cells) + 1) - 1;
  };
  const Span inside = within_band(span);
  const Spot start = spot_of(segment);
  const Spot end = spot_of(segment + 1);
  for (int row = inside.first_row; row <= inside.last_row; ++row) {
    const double one = x_at(row - margin);
    const double other = x_at(row + 1 + margin);
    list_in_row({segment, 1}, start, end, row,
                std::max(inside.first_column, column_at(std::min(one, other) - margin)),
                std::min(inside.last_column, column_at(std::max(one, other) + margin)));
  }
}

// Draws a leaf as the longest chains that each stay within two cells.
void BandPainter::draw_run(Node run) {
  const auto point_span = [&](uint32_t vertex) {
    const Spot spot = spot_of(vertex);
    return Span{spot.column, spot.column, spot.row, spot.row};
  };
  const auto joined = [](const Span& a, const Span& b) {
    return Span{std::min(a.first_column, b.first_column), std::max(a.last_column, b.last_column),
                std::min(a.first_row, b.first_row), std::max(a.last_row, b.last_row)};
  };
  const auto size = [](const Span& span) {
    return span.last_column - span.first_column + span.last_row - span.first_row;
  };
  const auto draw = [&](Node chain, const Span& span) {
    if (span.last_column < 0) return;
    const bool slants =
        size(span) > 2 && span.last_column > span.first_column && span.last_row > span.first_row;
    slants ? draw_long_segment(chain.first, span) : draw_chain(chain, span);
  };
  uint32_t first = run.first;
  Span previous = point_span(first);
  Span chain = previous;
  for (uint32_t vertex = first + 1; vertex <= run.end(); ++vertex) {
    const Span next = point_span(vertex);
    if (vertex > first + 1 && size(joined(chain, next)) > 1) {
      draw({first, vertex - 1 - first}, chain);
      first = vertex - 1;
      chain = previous;
    }
    chain = joined(chain, next);
    previous = next;
  }
  draw({first, run.end() - first}, chain);
}

void BandPainter::draw_ring(const Path& ring) {
  polygon_box_ = polygon_box_.merged(ring.segments.box);
  if (ring.last == ring.first()) {
    // A ring of one vertex has no segment to list, so its row is tested in full.
    const Spot spot = spot_of(ring.last);
    return add_mark(index(spot.column, spot.row), {row_, 0, 0, GridEntry::kUnlisted});
  }
  ring.segments.search(
      [&](const Box& box, Node chain) {
        const Span span = span_of(box);
        if (span.last_row < first_ || span.first_row >= last_ || span.last_column < 0) return false;
        const int columns = span.last_column - span.first_column;
        const int rows = span.last_row - span.first_row;
        const bool is_small = chain.is_leaf() ? columns <= 1 && rows <= 1 : columns + rows <= 1;
        if (!(is_small || span.first_column == axes_->x.cells) || chain.count > GridEntry::kMostSegments)
          return true;
        draw_chain(chain, span);
        return false;
      },
      [&](Node run) {
        draw_run(run);
        return !spend();
      });
}

// Sweeps the polygon's cells from the right, carrying the parity.
void BandPainter::end_polygon() {
  if (polygon_box_.is_empty()) return;
  const Span span = within_band(span_of(std::exchange(polygon_box_, Box::none())));
  for (int row = span.first_row; row <= span.last_row; ++row) {
    const size_t first = index(span.first_column, row);
    uint8_t odd = 0;
    for (size_t cell = index(span.last_column, row) + 1; cell-- > first;) {
      odd ^= std::exchange(flips_[cell], 0);
      if (last_marks_[cell] > polygon_start_) {
        marks_[last_marks_[cell] - 1].entry.flags |= GridEntry::kEndsPolygon | odd;
      } else if (odd && cells_[cell].kind() == GridCell::kOutside) {
        cells_[cell] = GridCell::of(GridCell::kInside, row_);
      } else if (odd) {
        add_mark(cell, {row_, 0, 0, GridEntry::kOdd | GridEntry::kEndsPolygon});
      }
    }
    if (span.first_column > 0) flips_[first - 1] = 0;
    cells_swept_ += static_cast<size_t>(span.last_column - span.first_column + 1);
  }
  polygon_start_ = marks_.size();
}

void BandPainter::draw_row(const Shape& shape) {
  row_ = shape.row;
  if (!is_polygonal(shape)) {
    const Span span = within_band(span_of(shape.box));
    for (int row = span.first_row; row <= span.last_row; ++row) {
      for (int column = span.first_column; column <= span.last_column; ++column) {
        add_mark(index(column, row), {row_, 0, 0, GridEntry::kUnlisted});
      }
    }
    polygon_start_ = marks_.size();
    return;
  }
  const auto reaches_band = [&](const Box& box) {
    return box.overlaps(axes_->window()) && axes_->y.cell(box.max_y) >= first_ &&
           axes_->y.cell(box.min_y) < last_;
  };
  uint32_t shell = 0;
  shape.search_paths(reaches_band, [&](const Path& ring) {
    if (std::exchange(shell, ring.shell) != ring.shell) end_polygon();
    draw_ring(ring);
    return !spend();
  });
  end_polygon();
}

// Sorts the marks by cell, keeping their order, so each cell's rows still ascend.
void BandPainter::assemble(Array<GridEntry>& entries) {
  entries.resize(marks_.size());
  uint32_t end = 0;
  for (size_t cell = 0; cell < last_marks_.size(); ++cell) {
    const bool is_listed = cells_[cell].kind() == GridCell::kEntries;
    end += is_listed ? cells_[cell].value() : 0;
    last_marks_[cell] = end;
    cells_[cell] = is_listed ? GridCell::of(GridCell::kEntries, end) : cells_[cell];
  }
  for (size_t i = marks_.size(); i-- > 0;) {
    GridEntry entry = marks_[i].entry;
    const uint32_t after = cells_[marks_[i].cell].value();
    if (after == last_marks_[marks_[i].cell]) {
      entry.flags |= GridEntry::kEndsRow | GridEntry::kEndsCell;
    } else if (entries[after].row != entry.row) {
      entry.flags |= GridEntry::kEndsRow;
    }
    entries[after - 1] = entry;
    --cells_[marks_[i].cell].bits;
  }
}

bool BandPainter::paint(const LayerView& layer, std::span<const uint32_t> rows, const GridAxes& axes,
                        int first, int last, std::atomic<int64_t>& budget, GridCell* cells,
                        Array<GridEntry>& entries) {
  axes_ = &axes;
  coordinates_ = layer.coordinates;
  first_ = first;
  last_ = last;
  cells_ = cells;
  budget_ = &budget;
  paid_ = cells_swept_ = polygon_start_ = 0;
  overspent_ = budget < 0;
  marks_.clear();
  const size_t count = index(0, last);
  last_marks_.resize(count);
  flips_.resize(count);
  std::fill_n(cells, count, GridCell{0});
  std::fill_n(last_marks_.data(), count, 0);
  std::fill_n(flips_.data(), count, 0);
  for (const uint32_t row : rows) {
    if (!spend()) return false;
    draw_row(Shape(layer, row));
  }
  if (!spend()) return false;
  assemble(entries);
  return true;
}

}  // namespace tacheo
