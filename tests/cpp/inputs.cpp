#include "inputs.hpp"

#include <cmath>

namespace tacheo::testing {
namespace {

void write_random(RowWriter& writer, GeometryType type, Random& random, int size, Point corner) {
  const auto path = [&](size_t vertices, bool closed) {
    Points points = lattice_points(vertices, random, std::min(size, 8));
    for (Point& point : points) point = {point.x + corner.x, point.y + corner.y};
    if (closed) points.push_back(points[0]);
    return points;
  };
  const size_t vertices = random() % 8 == 0 ? 20 + random() % 20 : 3 + random() % 3;
  if (type == GeometryType::kPoint)
    return random() % 16 ? writer.point(path(1, false)[0]) : writer.empty_point();
  if (type == GeometryType::kLineString) return write_paths(writer, type, {path(vertices - 1, false)});
  if (type == GeometryType::kPolygon) {
    std::vector<Points> rings{path(vertices, true)};
    if (random() % 4 == 0) rings.push_back(path(3, true));
    return write_paths(writer, type, rings);
  }
  writer.open(type);
  for (size_t members = random() % 16 == 0 ? 20 : random() % 4; members > 0; --members) {
    const auto any = static_cast<GeometryType>(1 + random() % 4);
    write_random(writer, type == GeometryType::kCollection ? any : member_type(type), random, size, corner);
  }
  writer.close();
}

}  // namespace

Geometries points_of(const Points& points) {
  const auto copy = std::make_shared<Points>(points);
  return Geometries::points(Coordinates::of(copy->data()), copy->size(), copy);
}

Geometries rows_of(size_t count, const std::function<void(size_t, RowWriter&)>& write) {
  return Geometries::read(row_source("rows", count, write));
}

void write_paths(RowWriter& writer, GeometryType type, const std::vector<Points>& paths) {
  writer.open(type);
  for (const Points& path : paths) std::copy(path.begin(), path.end(), writer.path(path.size()));
  writer.close();
}

Geometries single(GeometryType type, const std::vector<Points>& paths) {
  return rows_of(1, [&](size_t, RowWriter& writer) { write_paths(writer, type, paths); });
}

Points uniform_points(size_t count, Random& random, double size, double offset) {
  std::uniform_real_distribution<double> unit;
  Points points(count);
  for (Point& point : points) point = {offset + size * unit(random), offset + size * unit(random)};
  return points;
}

Points lattice_points(size_t count, Random& random, int size) {
  Points points = uniform_points(count, random, size);
  for (Point& point : points) point = {std::floor(point.x), std::floor(point.y)};
  return points;
}

Geometries mixed_rows(size_t count, uint64_t seed, int size, bool with_collections) {
  return rows_of(count, [=](size_t row, RowWriter& writer) {
    Random random(seed * count + row);
    if (random() % 20 == 0) return writer.missing();
    const Point corner = lattice_points(1, random, std::max(1, size - 8))[0];
    write_random(writer, static_cast<GeometryType>(1 + random() % (with_collections ? 7 : 6)), random, size,
                 corner);
  });
}

}  // namespace tacheo::testing
