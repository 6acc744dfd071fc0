// The planar distance is sqrt(dx*dx + dy*dy) with each operation rounded once, rescaled by a power of two
// where a square would overflow or underflow. Pass the same object twice to compare a layer with itself.
#pragma once

#include <functional>

#include "tacheo/array.hpp"
#include "tacheo/crs.hpp"
#include "tacheo/geometries.hpp"
#include "tacheo/matches.hpp"
#include "tacheo/runtime.hpp"

namespace tacheo {

inline constexpr uint64_t kDefaultMaxOutputBytes = uint64_t{1} << 30;

// All distances between two layers of non-empty XY points, one row for each point of x.
Array<double> distance(const Geometries& x, const Geometries& y, const Options& options = {},
                       const Surface& surface = {});

enum class Order : uint8_t { kRows, kColumns };

// The same, into the caller's memory. `allocate` runs once the request has passed every check.
void distance(const Geometries& x, const Geometries& y, const std::function<double*(size_t values)>& allocate,
              Order order, const Options& options = {}, const Surface& surface = {});

// For each point of x, the points of y whose distance is <= dist. With `return_distances`, `values` holds
// each match's distance, and a match counts 12 bytes towards max_output_bytes instead of 4.
Matches within_distance(const Geometries& x, const Geometries& y, double dist, const Options& options = {},
                        const Surface& surface = {}, bool return_distances = false);

struct NearestRequest {
  size_t k = 1;
  std::optional<double> max_distance;  // inclusive
  bool skip_own_row = false;           // for a layer against itself
  bool skip_equal = false;             // passes over geometries that equal the query
  Surface surface;
  std::string x_name = "x";  // in errors
  std::string y_name = "y";
};

// k to a row, by distance and then by index; -1 and infinity where there are too few.
struct Neighbours {
  Array<int64_t> indices;
  Array<double> distances;
};

// By row of x, then distance, then index. `pairs` holds all the rows of x, and then all those of y.
struct TiedNeighbours {
  Array<int64_t> pairs;
  Array<double> distances;
};

// For every geometry type in the plane, and for points on an ellipsoid. Empty and missing rows have no
// neighbours and are nobody's. max_output_bytes defaults to the memory available.
Neighbours nearest(const Geometries& x, const Geometries& y, const NearestRequest& request = {},
                   const Options& options = {});

// Also every other row as near as the k-th, which is GeoPandas' rule.
TiedNeighbours nearest_with_ties(const Geometries& x, const Geometries& y, const NearestRequest& request = {},
                                 const Options& options = {});

}  // namespace tacheo
