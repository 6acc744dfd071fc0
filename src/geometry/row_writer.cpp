#include <cmath>
#include <limits>

#include "geometry/layer.hpp"
#include "geometry/scan.hpp"
#include "tacheo/errors.hpp"
#include "tacheo/source.hpp"

namespace tacheo {
namespace {

constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

bool has_members(GeometryType type) {
  return type >= GeometryType::kMultiPoint && type <= GeometryType::kCollection;
}

void add_path(Layer& layer, PathKind kind, size_t vertices) {
  layer.path_kinds.push_back(kind);
  layer.path_starts.push_back(static_cast<uint32_t>(layer.path_starts.back() + vertices));
}

void add_blank_point_row(Layer& layer, GeometryType type) {
  layer.list_types();
  layer.types.push_back(type);
  layer.vertices.push_back({kNaN, kNaN});
}

// A small row costs less to keep than to ask about, and a faulty one stays to be reported.
bool is_last_row_unwanted(const Layer& layer) {
  const Point* const vertices = layer.vertices.data();
  const uint32_t first = layer.path_starts[layer.row_starts.back()];
  const uint32_t count = layer.path_starts.back() - first;
  const std::optional<Box> box = count < 32 ? std::nullopt : box_if_finite(vertices + first, count);
  if (!box || (*layer.wanted)(*box)) return false;
  for (size_t path = layer.row_starts.back(); path < layer.path_kinds.size(); ++path) {
    if (layer.is_open_ring(path, Coordinates::of(vertices))) return false;
  }
  return true;
}

void blank_last_row(Layer& layer) {
  layer.types.back() = GeometryType::kMissing;
  layer.path_kinds.resize(layer.row_starts.back());
  layer.path_starts.resize(layer.row_starts.back() + size_t{1});
  layer.vertices.resize(layer.path_starts.back());
}

}  // namespace

RowWriter::RowWriter(Layer& layer, const std::string& argument, size_t first_row, bool borrows_coordinates)
    : layer_(layer), argument_(argument), row_(first_row), borrows_coordinates_(borrows_coordinates) {
  if (borrows_coordinates) layer.use_paths();
}

void RowWriter::fail(const std::string& problem) const { throw InputError(argument_, row_, problem); }

void RowWriter::end_row() {
  if (!layer_.is_points()) {
    if (layer_.wanted && is_last_row_unwanted(layer_)) blank_last_row(layer_);
    if (layer_.path_kinds.size() == layer_.row_starts.back()) add_path(layer_, PathKind::kClose, 0);
    if (layer_.path_kinds.size() > kMaxCount) require_count(kMaxCount + 1, argument_, "parts and rings");
    layer_.row_starts.push_back(static_cast<uint32_t>(layer_.path_kinds.size()));
  }
  ++layer_.rows;
  ++row_;
}

void RowWriter::missing() {
  if (layer_.is_points()) {
    add_blank_point_row(layer_, GeometryType::kMissing);
  } else {
    layer_.types.push_back(GeometryType::kMissing);
  }
  end_row();
}

void RowWriter::add_point(double x, double y) {
  if (!std::isfinite(x) || !std::isfinite(y)) {
    if (std::isnan(x) && std::isnan(y)) return empty_point();
    fail("has a non-finite coordinate");
  }
  if (layer_.is_points()) {
    layer_.vertices.push_back({x, y});
    if (!layer_.types.empty()) layer_.types.push_back(GeometryType::kPoint);
    ++layer_.rows;
    ++row_;
    return;
  }
  open(GeometryType::kPoint);
  if (Point* vertex = path(1)) *vertex = {x, y};
  close();
}

void RowWriter::empty_point() {
  if (layer_.is_points()) {
    add_blank_point_row(layer_, GeometryType::kPoint);
    end_row();
    return;
  }
  open(GeometryType::kPoint);
  close();
}

void RowWriter::extra_dimensions() {
  if (!layer_.first_row_with_z_or_m) layer_.first_row_with_z_or_m = row_;
}

void RowWriter::open(GeometryType type) {
  if (depth_ == 0) {
    if (layer_.is_points()) layer_.use_paths();
    layer_.types.push_back(type);
  } else if (depth_ == kMaxNesting) {
    fail(format_text("nests geometries more than {} deep, the limit", kMaxNesting));
  } else if (const GeometryType parent = open_[depth_ - 1]; parent != GeometryType::kCollection) {
    const GeometryType member = type == GeometryType::kLinearRing ? GeometryType::kLineString : type;
    if (member != member_type(parent)) {
      fail("is a multi-geometry with a member of another type");
    }
  } else if (has_members(type)) {
    const int offset = std::to_underlying(type) - std::to_underlying(GeometryType::kMultiPoint);
    add_path(layer_, static_cast<PathKind>(std::to_underlying(PathKind::kOpenMultiPoint) + offset), 0);
  }
  open_[depth_++] = type;
  paths_at_open_ = layer_.path_kinds.size();
}

Point* RowWriter::path(size_t vertices) {
  if (vertices > kMaxCount - layer_.path_starts.back()) require_count(kMaxCount + 1, argument_, "vertices");
  const GeometryType type = open_[depth_ - 1];
  const PathKind ring = layer_.path_kinds.size() == paths_at_open_ ? PathKind::kShell : PathKind::kHole;
  add_path(layer_,
           type == GeometryType::kPolygon ? ring
           : type == GeometryType::kPoint ? PathKind::kPoint
                                          : PathKind::kLine,
           vertices);
  return borrows_coordinates_ ? nullptr : layer_.vertices.extend(vertices);
}

void RowWriter::close() {
  if (!has_members(open_[depth_ - 1])) {
    if (layer_.path_kinds.size() == paths_at_open_) path(0);
  } else if (depth_ > 1) {
    add_path(layer_, PathKind::kClose, 0);
  }
  if (--depth_ == 0) end_row();
}

}  // namespace tacheo
