// The search for segment pairs that takes over where boxes fail. It splits the plane along the segments
// themselves, which separates combs, stars and spirals at any angle.
#pragma once

#include "geometry/shape.hpp"
#include "predicates/segment_pairs.hpp"
#include "runtime/function_ref.hpp"

namespace tacheo {

using SegmentPairVisit = FunctionRef<bool(const Path&, uint32_t, const Path&, uint32_t)>;

// Visits, perhaps more than once, every pair of segments within `reach`, which `visit` may lower, and some
// others whose boxes are that near. Returns true if `visit` did.
bool partition_space(const Shape& a, const Shape& b, const double& reach, SegmentPairVisit visit);

// descend_together(), finished by partition_space() if it gives up.
template <class Near, class Wanted, class Visit>
bool search_segment_pairs(const Shape& a, const Shape& b, const Near& near, Wanted&& wanted, Visit&& visit) {
  const Search search = descend_together(a, b, near, wanted, visit);
  if (search != Search::kGaveUp) return search == Search::kStopped;
  return partition_space(a, b, near.reach,
                         [&](const Path& path_a, uint32_t i, const Path& path_b, uint32_t j) {
                           return wanted(path_a, path_b) && visit(path_a, i, path_b, j);
                         });
}

}  // namespace tacheo
