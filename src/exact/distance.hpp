// The distance formulas. Needs fused multiply-add contraction switched off.
#pragma once

#include <cmath>

#include "exact/box.hpp"
#include "exact/segment.hpp"

namespace tacheo {

// Between these, a sum of two squares has lost nothing to overflow or underflow.
inline constexpr double kSmallestPlainSquare = 0x1p-900;
inline constexpr double kLargestPlainSquare = 0x1p1020;
inline constexpr double kScaleUp = 0x1p600;
inline constexpr double kScaleDown = 0x1p-600;

TACHEO_ITEM double squared_length(double dx, double dy) { return dx * dx + dy * dy; }

TACHEO_ITEM double length(Point offset) {
  const double square = squared_length(offset.x, offset.y);
  if (square >= kSmallestPlainSquare && square <= kLargestPlainSquare) return std::sqrt(square);
  const bool is_small = square < 1;
  const double scale = is_small ? kScaleUp : kScaleDown;
  return std::sqrt(squared_length(offset.x * scale, offset.y * scale)) * (is_small ? kScaleDown : kScaleUp);
}

TACHEO_ITEM double point_distance(Point a, Point b) { return length({a.x - b.x, a.y - b.y}); }

TACHEO_ITEM double diagonal_of(const Box& box) { return length({box.width(), box.height()}); }

// Never more than the distance computed for anything inside the two boxes.
TACHEO_ITEM double box_distance(const Box& a, const Box& b) { return length(a.gap(b)); }

// `offset` and `step` lead from a segment's start to a point and to the segment's end.
// Returns infinity if the point's foot misses the segment.
TACHEO_ITEM double height_over_segment(Point offset, Point step) {
  const double along = offset.x * step.x + offset.y * step.y;
  const double square = squared_length(step.x, step.y);
  if (!(along > 0 && along < square)) return kInfinity;
  return std::fabs(offset.x * step.y - offset.y * step.x) / std::sqrt(square);
}

TACHEO_LONG_ITEM double segment_distance(Point p, const Segment& segment) {
  // Ordering the ends makes the rounding independent of the segment's direction.
  const bool is_reversed = segment.to.x < segment.from.x;
  const Point a = is_reversed ? segment.to : segment.from;
  const Point b = is_reversed ? segment.from : segment.to;
  const double to_box = box_distance(Box::of(p), segment.box());
  if (a.x == b.x || a.y == b.y) return to_box;
  const double size = std::max(std::fabs(b.x - a.x), std::fabs(b.y - a.y));
  const double scale = size > 0x1p300 ? kScaleDown : size < 0x1p-300 ? kScaleUp : 1;
  // Scaling down comes before the subtraction, which could overflow; scaling up comes after it.
  const double before = std::min(scale, 1.0);
  const double after = std::max(scale, 1.0);
  const auto from_a = [&](Point q) {
    return Point{(q.x * before - a.x * before) * after, (q.y * before - a.y * before) * after};
  };
  const double height = height_over_segment(from_a(p), from_a(b)) / scale;
  return std::max(to_box, std::min(height, std::min(point_distance(p, a), point_distance(p, b))));
}

// For segments that do not cross.
TACHEO_ITEM double segment_distance(const Segment& a, const Segment& b) {
  if (a.from == a.to) return segment_distance(a.from, b);
  if (b.from == b.to) return segment_distance(b.from, a);
  return std::min(std::min(segment_distance(a.from, b), segment_distance(a.to, b)),
                  std::min(segment_distance(b.from, a), segment_distance(b.to, a)));
}

// Decides point_distance(a, b) <= dist with no square root.
struct RadiusTest {
  double dist;
  double scale;           // applied to the offsets when dist is tiny or huge
  double largest_square;  // the largest scaled square whose distance is <= dist

  static RadiusTest of(double dist);

  TACHEO_ITEM bool operator()(Point a, Point b) const {
    return squared_length((a.x - b.x) * scale, (a.y - b.y) * scale) <= largest_square;
  }
};

}  // namespace tacheo
