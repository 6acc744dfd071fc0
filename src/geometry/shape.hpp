// Plain views of a layer. Every geometry is a flat list of paths: points, lines and rings.
#pragma once

#include <cstdint>

#include "exact/box.hpp"
#include "exact/segment.hpp"
#include "geometry/box_tree.hpp"
#include "tacheo/source.hpp"

namespace tacheo {

// Inside a collection, markers with no vertices record the nesting. An empty member has no vertices either.
enum class PathKind : uint8_t {
  kPoint,
  kLine,
  kShell,
  kHole,
  kClose,
  kOpenMultiPoint,
  kOpenMultiLineString,
  kOpenMultiPolygon,
  kOpenCollection,
};

TACHEO_ITEM bool is_ring(PathKind kind) { return kind == PathKind::kShell || kind == PathKind::kHole; }

// A layer of single points has `coordinates` alone, with NaN for an empty or missing row, and `types` only
// if there are such rows. In any other layer each row has at least one path.
struct LayerView {
  Coordinates coordinates;
  size_t rows = 0;
  const GeometryType* types = nullptr;
  const int8_t* dimensions = nullptr;  // -1 if empty
  const Box* row_boxes = nullptr;
  const uint32_t* row_starts = nullptr;   // into paths
  const uint32_t* path_starts = nullptr;  // into coordinates
  const PathKind* path_kinds = nullptr;
  const uint32_t* path_shells = nullptr;  // a hole's shell; for any other path, itself
  const Box* path_boxes = nullptr;
  const uint32_t* path_order = nullptr;  // for rows with a tree of paths; a polygon's rings stay together
  const Box* path_nodes = nullptr;
  const Box* segment_nodes = nullptr;
  // Where rows share paths, their ends follow all their starts. Otherwise a row ends where the next starts.
  size_t start_to_end = 1;

  TACHEO_ITEM bool is_points() const { return row_starts == nullptr; }
  TACHEO_ITEM GeometryType type(size_t row) const { return types ? types[row] : GeometryType::kPoint; }
  TACHEO_ITEM Box box(size_t row) const {
    if (!is_points()) return row_boxes[row];
    const Point point = coordinates[row];
    return std::isnan(point.x) ? Box::none() : Box::of(point);
  }
};

struct RowPair {
  uint32_t left;
  uint32_t right;
};

// In a row-wise call, a layer of one row is repeated.
TACHEO_ITEM RowPair pair_of_row(const LayerView& left, const LayerView& right, uint32_t row) {
  return {left.rows == 1 ? 0 : row, right.rows == 1 ? 0 : row};
}

// Segment i runs from vertex i to the next. A path of one vertex has one segment of no length.
struct Path {
  Coordinates coordinates;
  BoxTree segments;
  uint32_t last;   // the last vertex
  uint32_t shell;  // the same for all rings of one polygon
  PathKind kind;

  TACHEO_ITEM uint32_t first() const { return segments.root.first; }
  TACHEO_ITEM bool is_ring() const { return tacheo::is_ring(kind); }
  TACHEO_ITEM Segment segment(uint32_t i) const { return {coordinates[i], coordinates[i + (i < last)]}; }
};

// One row.
struct Shape {
  TACHEO_ITEM Shape(const LayerView& layer, size_t row)
      : layer(layer), row(static_cast<uint32_t>(row)), box(layer.box(row)) {}

  const LayerView& layer;
  uint32_t row;
  Box box;

  TACHEO_ITEM GeometryType type() const { return layer.type(row); }
  TACHEO_ITEM bool is_collection() const { return type() == GeometryType::kCollection; }
  TACHEO_ITEM bool is_missing() const { return type() == GeometryType::kMissing; }
  TACHEO_ITEM bool is_empty() const { return box.is_empty(); }
  TACHEO_ITEM bool is_puntal() const {
    return type() == GeometryType::kPoint || type() == GeometryType::kMultiPoint;
  }
  // A line or ring whose vertices all coincide counts as a point.
  TACHEO_ITEM int dimension() const {
    return layer.is_points() ? (is_empty() ? -1 : 0) : layer.dimensions[row];
  }

  TACHEO_ITEM Node paths() const {
    if (layer.is_points()) return {row, 1};
    return {layer.row_starts[row], layer.row_starts[row + layer.start_to_end] - layer.row_starts[row]};
  }
  TACHEO_ITEM BoxTree path_tree() const { return {layer.path_nodes, paths(), box}; }
  // The path at a position in path_tree().
  TACHEO_ITEM uint32_t path_at(uint32_t position) const {
    return paths().is_leaf() ? position : layer.path_order[position];
  }
  TACHEO_ITEM const Box& path_box(uint32_t path) const {
    return layer.is_points() ? box : layer.path_boxes[path];
  }
  TACHEO_ITEM PathKind path_kind(uint32_t path) const {
    return layer.is_points() ? PathKind::kPoint : layer.path_kinds[path];
  }
  TACHEO_ITEM Node vertices(Node paths) const {
    if (layer.is_points()) return {row, is_empty() ? 0U : 1U};
    return {layer.path_starts[paths.first], layer.path_starts[paths.end()] - layer.path_starts[paths.first]};
  }
  TACHEO_ITEM Node vertices() const { return vertices(paths()); }

  // For a path that has vertices.
  TACHEO_ITEM Path path(uint32_t path) const {
    const Node span = vertices({path, 1});
    const BoxTree segments{layer.segment_nodes, {span.first, span.count - (span.count > 1)}, path_box(path)};
    const PathKind kind = path_kind(path);
    return {layer.coordinates, segments, span.end() - 1,
            kind == PathKind::kHole ? layer.path_shells[path] : path, kind};
  }

  // Calls visit(path) for each path whose box passes `wanted`, until it returns true.
  template <class Wanted, class Visit>
  TACHEO_ITEM bool search_paths(Wanted&& wanted, Visit&& visit) const {
    const auto visit_leaf = [&](Node leaf) {
      for (uint32_t position = leaf.first; position < leaf.end(); ++position) {
        const uint32_t index = path_at(position);
        if (wanted(path_box(index)) && !path_box(index).is_empty() && visit(path(index))) return true;
      }
      return false;
    };
    return path_tree().search([&](const Box& node_box, Node) { return wanted(node_box); }, visit_leaf);
  }

  template <class Visit>
  TACHEO_ITEM bool paths_near(const Box& window, Visit&& visit) const {
    return search_paths([&](const Box& path_box) { return path_box.overlaps(window); }, visit);
  }
};

}  // namespace tacheo
