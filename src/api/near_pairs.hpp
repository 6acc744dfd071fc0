#pragma once

#include "device/dispatch.hpp"
#include "device/proximity.hpp"
#include "proximity/radius.hpp"

namespace tacheo {

// Radius search on whichever back end the call takes; within_distance and the joins of points share it.
inline Matches list_near_pairs(const IndexedLayer& x, const IndexedLayer& y, double dist,
                               const OutputLimit& limit, Call& call) {
  Matches matches;
  const auto list = [&](const PairStream& pairs) {
    matches = list_pairs(pairs, x.view.rows, y.view.rows, limit, call);
  };
  if (run_on_device(call, Kernel::kFilterPoints, x.view.rows,
                    [&](Device& device) { with_near_pairs_on(device, x, y, dist, call, list); })) {
    return matches;
  }
  return RadiusSearch(x, y, dist, call).list(limit);
}

}  // namespace tacheo
