// Vectorised passes over coordinates.
#pragma once

#include <cstddef>
#include <optional>

#include "geometry/box_tree.hpp"
#include "tacheo/point.hpp"

namespace tacheo {

// Returns `count` if all are finite.
size_t first_non_finite(Coordinates coordinates, size_t count);

// For at least one vertex.
std::optional<Box> box_if_finite(const Point* vertices, size_t count);

// Builds the segment tree of each path in [first, last) and stores its box. Returns the first path with a
// non-finite coordinate, or `last`.
size_t box_paths(Coordinates coordinates, const uint32_t* path_starts, size_t first, size_t last,
                 Box* segment_nodes, Box* path_boxes);

}  // namespace tacheo
