// A site is a point that sign tests can be asked about: an input vertex, or the crossing of two segments,
// which is never constructed. Both kinds offer:
//   box()               a box that holds the site
//   compare_x(v), _y    the sign of the site's coordinate minus v
//   side_of(segment)    +1 if the site lies left of the segment's line, 0 if on it
#pragma once

#include "exact/box.hpp"
#include "exact/segment.hpp"

namespace tacheo {

template <class Orientation>
struct VertexSite {
  Point point;
  Orientation& orient;

  TACHEO_ITEM Box box() const { return Box::of(point); }
  TACHEO_ITEM int compare_x(double x) const { return (point.x > x) - (point.x < x); }
  TACHEO_ITEM int compare_y(double y) const { return (point.y > y) - (point.y < y); }
  TACHEO_ITEM bool is_below(double y) const { return point.y < y; }
  TACHEO_ITEM int side_of(const Segment& segment) const { return orient(segment.from, segment.to, point); }
};

class CrossingSite {
 public:
  // The segments must cross at a point inside both.
  CrossingSite(const Segment& a, const Segment& b);

  Box box() const { return box_; }
  int compare_x(double x) const {
    return x < box_.min_x ? 1 : x > box_.max_x ? -1 : side_of({{x, 1}, {x, 0}});
  }
  int compare_y(double y) const {
    return y < box_.min_y ? 1 : y > box_.max_y ? -1 : side_of({{0, y}, {1, y}});
  }
  bool is_below(double y) const { return compare_y(y) < 0; }
  int side_of(const Segment& segment) const;

 private:
  Segment a_;
  Segment b_;
  Box box_;
};

// The last tier of CrossingSite::side_of.
int crossing_side_in_integers(const Segment& a, const Segment& b, const Segment& line);

template <class Site>
TACHEO_ITEM bool is_at(const Site& site, Point p) {
  return site.compare_x(p.x) == 0 && site.compare_y(p.y) == 0;
}

template <class Site>
TACHEO_ITEM bool is_inside(const Site& site, const Box& box) {
  return site.compare_x(box.min_x) >= 0 && site.compare_x(box.max_x) <= 0 && site.compare_y(box.min_y) >= 0 &&
         site.compare_y(box.max_y) <= 0;
}

}  // namespace tacheo
