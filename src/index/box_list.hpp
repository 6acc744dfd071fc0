#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <limits>

#include "exact/box.hpp"

namespace tacheo {

// A few boxes, which SIMD tests all at once sooner than a tree could be built or searched. They are held as
// floats: rounding keeps the order of coordinates, so no overlap is lost.
class BoxList {
 public:
  static constexpr uint32_t kMostBoxes = 128;
  using Sides = std::array<float, 4>;  // in a Box's order

  template <class BoxOf>
  BoxList(uint32_t count, BoxOf box_of) : padded_((count + kStep - 1) / kStep * kStep) {
    for (uint32_t i = 0; i < count; ++i) whole_ = whole_.merged(box_of(i));
    if (const double scale = 1 / (whole_.width() + whole_.height()); std::isnormal(scale)) {
      origin_ = whole_.centre();
      scale_ = scale;
    }
    for (uint32_t i = 0; i < padded_; ++i) {
      const Box box = i < count ? box_of(i) : Box::none();
      const Sides sides = narrowed(box);
      for (size_t side = 0; side < sides.size(); ++side) sides_[side][i] = sides[side];
      // NaN keeps an empty box from overlapping even an endless window.
      if (box.is_empty()) sides_[0][i] = std::numeric_limits<float>::quiet_NaN();
    }
  }

  // Lists, in ascending order, the boxes that overlap the window, or nearly do. Returns how many.
  uint32_t find(const Box& window, uint32_t* found) const;

 private:
  static constexpr uint32_t kStep = 16;  // the widest vector

  Sides narrowed(const Box& box) const {
    const auto from = [&](double origin, double value) {
      return static_cast<float>((value - origin) * scale_);
    };
    return {from(origin_.x, box.min_x), from(origin_.y, box.min_y), from(origin_.x, box.max_x),
            from(origin_.y, box.max_y)};
  }

  uint32_t padded_;
  Point origin_{0, 0};
  double scale_ = 1;
  Box whole_ = Box::none();
  alignas(64) float sides_[4][kMostBoxes];
};

}  // namespace tacheo
