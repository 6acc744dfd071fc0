#pragma once

#include <span>

#include "index/nearest_tree.hpp"

namespace tacheo {

// Beyond this, keeping the neighbours in order costs more than sorting them does.
inline constexpr size_t kMostVectorNeighbours = 48;

struct PointQuery {
  size_t k;
  double max_distance;
  bool skips_own_row;
};

// Writes k neighbours of each of `rows`, which lie close together, at row * k; -1 and infinity where there
// are too few. All coordinates must be of ordinary size. Returns how many distances it took.
uint64_t nearest_points(const NearestTree& targets, Coordinates queries, std::span<const uint32_t> rows,
                        const PointQuery& query, int64_t* indices, double* distances);

}  // namespace tacheo
