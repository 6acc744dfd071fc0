#pragma once

#include "exact/box.hpp"
#include "tacheo/point.hpp"

namespace tacheo {

// Closed at both ends, which may coincide.
struct Segment {
  Point from;
  Point to;

  TACHEO_ITEM Box box() const { return Box::of(from, to); }
};

// Whether two segments whose boxes overlap share a point.
template <class Orientation>
TACHEO_ITEM bool segments_meet(const Segment& a, const Segment& b, Orientation& orient) {
  return orient(a.from, a.to, b.from) * orient(a.from, a.to, b.to) <= 0 &&
         orient(b.from, b.to, a.from) * orient(b.from, b.to, a.to) <= 0;
}

}  // namespace tacheo
