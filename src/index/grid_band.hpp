// The cells of a polygon grid, and how one band of its rows is drawn.
//
// A cell lists the chains of segments that may pass through it. A ray from a point in the cell also crosses
// chains farther right, but those crossings cancel except at the chains' ends: ends in other rows of cells
// give a parity that holds for the whole cell, and ends in the same row are also ends of listed chains.
// So a cell answers exactly, and drawing it takes no sign test.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "geometry/shape.hpp"
#include "index/grid_axes.hpp"
#include "tacheo/array.hpp"

namespace tacheo {

struct GridEntry {
  enum Flag : uint32_t {
    kOdd = 1,           // the parity that holds for the whole cell
    kStartIsRight = 2,  // the chain starts in this row of cells, right of this one
    kEndIsRight = 4,
    kEndsPolygon = 8,
    kEndsRow = 16,
    kEndsCell = 32,
    kUnlisted = 64,  // not a polygon: only its box is drawn
  };
  static constexpr uint32_t kMostSegments = (1U << 24) - 1;

  uint32_t row;
  uint32_t first;
  uint32_t segments : 24;
  uint32_t flags : 8;

  Node chain() const { return {first, segments}; }
};

// Two bits of kind over a row, a place in the band's entries, or a child grid.
struct GridCell {
  enum Kind : uint32_t { kOutside, kInside, kEntries, kChild };
  static constexpr uint32_t kMostValue = (1U << 30) - 1;

  uint32_t bits;

  static GridCell of(Kind kind, size_t value) { return {kind << 30 | static_cast<uint32_t>(value)}; }
  Kind kind() const { return static_cast<Kind>(bits >> 30); }
  uint32_t value() const { return bits & kMostValue; }
};

inline bool is_polygonal(const Shape& shape) {
  return (shape.type() == GeometryType::kPolygon || shape.type() == GeometryType::kMultiPolygon) &&
         shape.dimension() == 2;
}

// Reusable scratch for drawing bands.
class BandPainter {
 public:
  // Draws `rows`, which ascend, into the grid rows [first, last), whose cells start at `cells`. Each entry
  // is taken from `budget`; returns false if that runs out.
  bool paint(const LayerView& layer, std::span<const uint32_t> rows, const GridAxes& axes, int first,
             int last, std::atomic<int64_t>& budget, GridCell* cells, Array<GridEntry>& entries);

 private:
  struct Span {
    int first_column;
    int last_column;
    int first_row;
    int last_row;
  };
  struct Mark {
    GridEntry entry;
    uint32_t cell;
  };
  struct Spot {
    int column;
    int row;
  };

  Span span_of(const Box& box) const;
  Span within_band(Span span) const;
  Spot spot_of(uint32_t vertex) const;
  size_t index(int column, int row) const;
  bool spend();

  void draw_row(const Shape& shape);
  void draw_ring(const Path& ring);
  void draw_chain(Node chain, const Span& span);
  void draw_run(Node run);
  void draw_long_segment(uint32_t segment, const Span& span);
  void list_in_row(Node chain, Spot start, Spot end, int row, int first_column, int last_column);
  void add_mark(size_t cell, GridEntry entry);
  void end_polygon();
  void assemble(Array<GridEntry>& entries);

  const GridAxes* axes_ = nullptr;
  Coordinates coordinates_;
  int first_ = 0;
  int last_ = 0;
  GridCell* cells_ = nullptr;
  std::atomic<int64_t>* budget_ = nullptr;
  size_t paid_ = 0;
  size_t cells_swept_ = 0;
  bool overspent_ = false;

  uint32_t row_ = 0;
  Box polygon_box_ = Box::none();
  size_t polygon_start_ = 0;  // into `marks_`
  Array<Mark> marks_;
  Array<uint32_t> last_marks_;  // for each cell, one past its latest mark
  Array<uint8_t> flips_;        // the parity flips for this cell and all left of it
};

}  // namespace tacheo
