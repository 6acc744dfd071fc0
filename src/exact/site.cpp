#include "exact/site.hpp"

#include "exact/orientation.hpp"

namespace tacheo {
namespace {

// A box around the crossing, from the error bounds on how far each end of `a` lies from `b`.
Box enclose_crossing(const Segment& a, const Segment& b) {
  const Box both = a.box().clipped(b.box());
  const Estimate start = estimate_cross(b.from, b.to, b.from, a.from);
  const Estimate end = estimate_cross(b.from, b.to, b.from, a.to);
  const double span = std::fabs(start.value) + std::fabs(end.value);
  const double error = start.error + end.error;
  if (!(span > 4 * error && span < 0x1p1000)) return both;
  const double along = std::fabs(start.value) / span;
  const double slack = 4 * error / span + 0x1p-48;
  const Point step{a.to.x - a.from.x, a.to.y - a.from.y};
  const Point near{a.from.x + along * step.x, a.from.y + along * step.y};
  const double margin_x = slack * std::fabs(step.x) + 0x1p-50 * std::fabs(near.x) + 0x1p-1000;
  const double margin_y = slack * std::fabs(step.y) + 0x1p-50 * std::fabs(near.y) + 0x1p-1000;
  if (!std::isfinite(margin_x + margin_y)) return both;
  return both.clipped({near.x - margin_x, near.y - margin_y, near.x + margin_x, near.y + margin_y});
}

bool same_ends(const Segment& a, const Segment& b) {
  return (a.from == b.from && a.to == b.to) || (a.from == b.to && a.to == b.from);
}

}  // namespace

CrossingSite::CrossingSite(const Segment& a, const Segment& b) : a_(a), b_(b), box_(enclose_crossing(a, b)) {}

int CrossingSite::side_of(const Segment& segment) const {
  if (same_ends(segment, a_) || same_ends(segment, b_)) return 0;
  // The two corners of the box that lie farthest to either side of the line.
  const bool rises = (segment.to.x > segment.from.x) == (segment.to.y > segment.from.y);
  const ExactOrientation orient;
  const int one = orient(segment.from, segment.to, {box_.min_x, rises ? box_.max_y : box_.min_y});
  const int other = orient(segment.from, segment.to, {box_.max_x, rises ? box_.min_y : box_.max_y});
  return one == other ? one : crossing_side_in_integers(a_, b_, segment);
}

}  // namespace tacheo
