#include "tacheo/proximity.hpp"

#include "api/near_pairs.hpp"
#include "proximity/dense.hpp"
#include "proximity/nearest.hpp"
#include "proximity/paired.hpp"
#include "proximity/points.hpp"
#include "runtime/memory.hpp"
#include "tacheo/errors.hpp"

namespace tacheo {
namespace {

void require_surface(const Geometries& x, const Geometries& y, const Surface& surface,
                     const std::string& x_name = "x", const std::string& y_name = "y") {
  if (!surface) return;
  require_places(x.data().layer, x_name);
  require_places(y.data().layer, y_name);
}

OutputLimit require_request(const Geometries& x, const Geometries& y, const Options& options,
                            const Surface& surface, uint64_t least_tile_bytes,
                            uint64_t bytes_per_match = sizeof(int32_t)) {
  require_plain_points(x.data().layer, "x");
  require_plain_points(y.data().layer, "y");
  require_surface(x, y, surface);
  require_tile_bytes(options, least_tile_bytes);
  return OutputLimit(options.max_output_bytes.value_or(kDefaultMaxOutputBytes), bytes_per_match);
}

template <class Find>
auto find_nearest(const Geometries& x, const Geometries& y, const NearestRequest& request,
                  const Options& options, Find find) {
  if (request.k == 0) throw InputError("k must be at least 1");
  if (request.max_distance && !(*request.max_distance >= 0))
    throw InputError("max_distance is negative or not a number");
  require_surface(x, y, request.surface, request.x_name, request.y_name);
  Call call("nearest", options, x.size());
  stay_on_cpu(call);
  NearestSearch search(x.data(), y.data(), request, call);
  auto found = find(search);
  call.finish();
  return found;
}

}  // namespace

void distance(const Geometries& x, const Geometries& y, const std::function<double*(size_t)>& allocate,
              Order order, const Options& options, const Surface& surface) {
  require_request(x, y, options, surface, kMinDistanceTileBytes)
      .require_matrix(x.size(), y.size(), sizeof(double));
  Call call("distance", options, x.size());
  const size_t pairs = x.size() * y.size();
  double* const out = allocate(pairs);
  advise_huge_pages(out, pairs * sizeof(double));
  // Every distance is the same both ways round.
  const LayerView& from = (order == Order::kRows ? x : y).data().view;
  const LayerView& to = (order == Order::kRows ? y : x).data().view;
  call.next_stage(1);
  const auto on_device = [&](Device& device) { fill_distances_on(device, from, to, out, call); };
  if (!run_on_device(call, surface ? Kernel::kNone : Kernel::kDistances, pairs, on_device)) {
    call.add_candidates(pairs);
    surface ? fill_distances(Globe(*surface), from, to, out, call) : fill_distances(from, to, out, call);
  }
  call.finish();
}

Array<double> distance(const Geometries& x, const Geometries& y, const Options& options,
                       const Surface& surface) {
  Array<double> distances;
  const auto allocate = [&](size_t values) { return distances.extend(values); };
  distance(x, y, allocate, Order::kRows, options, surface);
  return distances;
}

Matches within_distance(const Geometries& x, const Geometries& y, double dist, const Options& options,
                        const Surface& surface, bool return_distances) {
  require_distance(dist, "dist");
  const OutputLimit limit = require_request(x, y, options, surface, kMinSearchTileBytes,
                                            sizeof(int32_t) + (return_distances ? sizeof(double) : 0));
  limit.require_matches(x.size(), 0);
  Call call("within_distance", options, x.size());
  Matches matches;
  if (surface) {
    stay_on_cpu(call);
    with_near_places(x.data(), y.data(), {&dist, 1}, *surface, call, [&](const PairStream& pairs) {
      matches = list_pairs(pairs, x.size(), y.size(), limit, call);
    });
  } else {
    matches = list_near_pairs(x.data(), y.data(), dist, limit, call);
  }
  if (return_distances) measure_matches(x.data().view, y.data().view, surface, matches, call);
  call.finish();
  return matches;
}

Neighbours nearest(const Geometries& x, const Geometries& y, const NearestRequest& request,
                   const Options& options) {
  OutputLimit(options.max_output_bytes).require_matrix(x.size(), request.k, sizeof(int64_t) + sizeof(double));
  return find_nearest(x, y, request, options, [&](NearestSearch& search) { return search.find(request.k); });
}

TiedNeighbours nearest_with_ties(const Geometries& x, const Geometries& y, const NearestRequest& request,
                                 const Options& options) {
  return find_nearest(x, y, request, options, [&](NearestSearch& search) {
    return search.find_with_ties(OutputLimit(options.max_output_bytes));
  });
}

}  // namespace tacheo
