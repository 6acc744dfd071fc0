#pragma once

#include <memory>
#include <optional>
#include <string>

#include "geometry/shape.hpp"
#include "runtime/workers.hpp"
#include "tacheo/array.hpp"

namespace tacheo {

using WantedBoxes = FunctionRef<bool(const Box&)>;

// The storage behind a LayerView, which explains the columns.
struct Layer {
  size_t rows = 0;
  Array<Point> vertices;
  std::optional<Coordinates> borrowed;  // stands in for `vertices`
  std::shared_ptr<const void> owner;    // of the borrowed coordinates
  Array<GeometryType> types;
  Array<uint32_t> row_starts;
  Array<uint32_t> path_starts;
  Array<PathKind> path_kinds;
  Array<uint32_t> path_shells;

  Array<int8_t> dimensions;
  Array<Box> row_boxes;  // left empty when each row is one path
  Array<Box> path_boxes;
  Array<uint32_t> path_order;
  Array<Box> path_nodes;
  Array<Box> segment_nodes;

  // In the rows that share an earlier one's.
  size_t repeated_paths = 0;
  size_t repeated_vertices = 0;

  std::optional<size_t> first_row_with_z_or_m;
  // While it is set, a row whose box is not wanted may be written as missing.
  const WantedBoxes* wanted = nullptr;

  bool is_points() const { return row_starts.empty(); }
  size_t paths() const { return is_points() ? rows : path_kinds.size(); }
  size_t vertex_count() const { return is_points() ? rows : path_starts.back(); }
  size_t paths_with_repeats() const { return paths() + repeated_paths; }
  size_t vertices_with_repeats() const { return vertex_count() + repeated_vertices; }
  LayerView view() const;
  bool is_open_ring(size_t path, Coordinates coordinates) const {
    const uint32_t first = path_starts[path];
    const uint32_t end = path_starts[path + 1];
    return is_ring(path_kinds[path]) && end > first && coordinates[first] != coordinates[end - 1];
  }

  // Keeps the memory, for reuse block after block.
  void clear();
  // Gives `types` an entry for each row; a layer of plain points has none until then.
  void list_types();
  // Turns a layer of single points into the general form.
  void use_paths();
};

// Computes the boxes and trees of a layer whose rows have been written, and checks its coordinates.
// Rows are named in errors as `first_row` onwards.
void index_rows(Layer& layer, const std::string& argument, size_t first_row);
void index_rows(Layer& layer, const std::string& argument, Workers& workers);

// Reads a whole source, in parallel. The layer may borrow its coordinates.
Layer read_each_row(const RowSource& source, Workers& workers, const WantedBoxes* wanted);

// Reads and indexes rows [first, last) into reused storage.
void read_block(const RowSource& source, size_t first, size_t last, Layer& layer);

Layer borrow_points(Coordinates coordinates, size_t count, const std::string& argument, Workers& workers);

// Throws unless `count` of `what` fit in one layer.
void require_count(size_t count, const std::string& argument, const char* what);

}  // namespace tacheo
