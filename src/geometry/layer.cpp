#include "geometry/layer.hpp"

#include "tacheo/errors.hpp"

namespace tacheo {
namespace {

template <class T>
const T* data_or_null(const Array<T>& array) {
  return array.empty() ? nullptr : array.data();
}

}  // namespace

const char* name_of(GeometryType type) {
  static constexpr std::array kNames{"missing",    "Point",           "LineString",   "Polygon",
                                     "MultiPoint", "MultiLineString", "MultiPolygon", "GeometryCollection",
                                     "LinearRing"};
  return kNames[std::to_underlying(type)];
}

LayerView Layer::view() const {
  return {borrowed ? *borrowed : Coordinates::of(vertices.data()),
          rows,
          data_or_null(types),
          dimensions.data(),
          row_boxes.empty() ? path_boxes.data() : row_boxes.data(),
          data_or_null(row_starts),
          path_starts.data(),
          path_kinds.data(),
          path_shells.data(),
          path_boxes.data(),
          path_order.data(),
          path_nodes.data(),
          segment_nodes.data(),
          row_starts.size() > rows + 1 ? rows : 1};
}

void Layer::clear() {
  rows = 0;
  vertices.clear();
  types.clear();
  row_starts.clear();
  path_starts.clear();
  path_kinds.clear();
  borrowed.reset();
  first_row_with_z_or_m.reset();
}

void Layer::list_types() {
  const size_t unlisted = rows - types.size();
  std::fill_n(types.extend(unlisted), unlisted, GeometryType::kPoint);
}

void Layer::use_paths() {
  if (!is_points()) return;
  list_types();
  std::fill_n(path_kinds.extend(rows), rows, PathKind::kPoint);
  row_starts.resize(rows + 1);
  path_starts.resize(rows + 1);
  uint32_t kept = 0;
  for (uint32_t row = 0; row <= rows; ++row) {
    row_starts[row] = row;
    path_starts[row] = kept;
    if (row < rows && !std::isnan(vertices[row].x)) vertices[kept++] = vertices[row];
  }
  vertices.resize(kept);
}

void require_count(size_t count, const std::string& argument, const char* what) {
  if (count <= kMaxCount) return;
  throw InputError(
      format_text("{} has more than {} {}, the limit for one layer; split it", argument, kMaxCount, what));
}

}  // namespace tacheo
