// The band along a diagonal of a row's box that holds the whole row. A long slanting row fills little of its
// box, and its slab rules out most of what the box lets through.
#pragma once

#include <cmath>

#include "geometry/shape.hpp"

namespace tacheo {

class Slab {
 public:
  // Also holds all that is within `reach`.
  Slab(const Shape& shape, double reach) {
    const Box& box = shape.box;
    const double size = box.width() + box.height();
    const Point rising{box.height() / size, -box.width() / size};
    const Node vertices = shape.vertices();
    for (const Point normal : {rising, Point{rising.x, -rising.y}}) {
      double low = kInfinity;
      double high = -kInfinity;
      for (uint32_t i = vertices.first; i < vertices.end(); ++i) {
        const double offset =
            normal.x * shape.layer.coordinates[i].x + normal.y * shape.layer.coordinates[i].y;
        low = lesser(low, offset);
        high = greater(high, offset);
      }
      // Far more than the rounding of any offset near the row, or of a distance from it.
      const double margin =
          reach + 0x1p-40 * (reach + size + std::fabs(box.min_x) + std::fabs(box.min_y)) + 0x1p-1000;
      const double share = (high - low + 2 * margin) / (2 * (box.width() * rising.x + reach));
      if (!(low <= high && share < share_)) continue;
      share_ = share;
      normal_ = normal;
      low_ = low - margin;
      high_ = high + margin;
    }
  }

  // Roughly how much of the box it covers.
  double share() const { return share_; }

  // The box must be clipped to near the row's, or its offsets could be rounded by more than the margin.
  bool may_meet(const Box& box) const {
    const double least = normal_.x * box.min_x + normal_.y * (normal_.y < 0 ? box.max_y : box.min_y);
    const double most = normal_.x * box.max_x + normal_.y * (normal_.y < 0 ? box.min_y : box.max_y);
    return !((least > high_) | (most < low_));
  }

 private:
  double share_ = 1;
  Point normal_{0, 0};
  double low_ = -kInfinity;
  double high_ = kInfinity;
};

}  // namespace tacheo
