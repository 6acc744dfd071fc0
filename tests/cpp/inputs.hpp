// Seeded inputs for the C++ tests and the GPU check.
#pragma once

#include <functional>
#include <random>
#include <vector>

#include "tacheo/tacheo.hpp"

namespace tacheo::testing {

using Points = std::vector<Point>;
using Random = std::mt19937_64;

Geometries points_of(const Points& points);
// Row i is whatever write(i, writer) writes.
Geometries rows_of(size_t count, const std::function<void(size_t, RowWriter&)>& write);
// With one path for a line, and the rings for a polygon.
void write_paths(RowWriter& writer, GeometryType type, const std::vector<Points>& paths);
Geometries single(GeometryType type, const std::vector<Points>& paths);

Points uniform_points(size_t count, Random& random, double size = 1, double offset = 0);
Points lattice_points(size_t count, Random& random, int size);
// Every type, invalid polygons, collections, empty and missing rows, on a small lattice.
Geometries mixed_rows(size_t count, uint64_t seed, int size, bool with_collections = true);

}  // namespace tacheo::testing
