// The sign of (b - a) x (d - c), exactly, for all finite doubles, in three tiers:
//   1. floating point with a proven error bound;
//   2. a sum of error-free products, for coordinates of ordinary size;
//   3. big integers, on the host only.
// Collinear is reported as 0: nothing is perturbed. Needs fused multiply-add contraction switched off.
#pragma once

#include <cmath>

#include "tacheo/point.hpp"

namespace tacheo {

inline constexpr int kUnsettled = 2;

// A determinant in floating point, and a bound on its error. Overflow makes the bound infinite or NaN.
struct Estimate {
  double value;
  double error;
};

TACHEO_ITEM Estimate estimate_cross(Point a, Point b, Point c, Point d) {
  const double left = (b.x - a.x) * (d.y - c.y);
  const double right = (b.y - a.y) * (d.x - c.x);
  // Shewchuk's (3 + 16u)u, rounded up; the second term covers products that underflow.
  return {left - right, 3.34e-16 * (std::fabs(left) + std::fabs(right)) + 0x1p-1000};
}

TACHEO_ITEM int cross_sign_filtered(Point a, Point b, Point c, Point d) {
  const Estimate cross = estimate_cross(a, b, c, d);
  if (std::fabs(cross.value) > cross.error) return cross.value > 0 ? 1 : -1;
  // Shared vertices and axis-parallel edges make up nearly all real ties.
  const bool both_products_vanish = (a.x == b.x || c.y == d.y) && (a.y == b.y || c.x == d.x);
  return both_products_vanish || (a == c && b == d) ? 0 : kUnsettled;
}

// A value held without error as high + low.
struct TwoPart {
  double high;
  double low;
};

TACHEO_ITEM TwoPart exact_sum(double a, double b) {
  const double sum = a + b;
  const double b_part = sum - a;
  return {sum, (a - (sum - b_part)) + (b - b_part)};
}

// Non-overlapping terms in rising size, so the last one carries the sign.
class Expansion {
 public:
  TACHEO_ITEM void add_product(TwoPart a, TwoPart b) {
    add_product(a.low, b.low);
    add_product(a.low, b.high);
    add_product(a.high, b.low);
    add_product(a.high, b.high);
  }
  TACHEO_ITEM int sign() const { return size_ == 0 ? 0 : terms_[size_ - 1] > 0 ? 1 : -1; }

 private:
  TACHEO_ITEM void add_product(double a, double b) {
    const double product = a * b;
    if (product == 0) return;
    add(std::fma(a, b, -product));
    add(product);
  }
  TACHEO_ITEM void add(double carry) {
    int kept = 0;
    for (int i = 0; i < size_; ++i) {
      const TwoPart sum = exact_sum(carry, terms_[i]);
      if (sum.low != 0) terms_[kept++] = sum.low;
      carry = sum.high;
    }
    if (carry != 0) terms_[kept++] = carry;
    size_ = kept;
  }

  double terms_[16] = {};
  int size_ = 0;
};

// In this range no product of two differences, nor its rounding error, can overflow or underflow.
TACHEO_ITEM bool has_ordinary_size(double value) {
  const double size = std::fabs(value);
  return size == 0 || (size >= 0x1p-400 && size <= 0x1p400);
}

TACHEO_ITEM bool has_ordinary_size(Point p) { return has_ordinary_size(p.x) && has_ordinary_size(p.y); }

TACHEO_LONG_ITEM int cross_sign_expanded(Point a, Point b, Point c, Point d) {
  if (!(has_ordinary_size(a) && has_ordinary_size(b) && has_ordinary_size(c) && has_ordinary_size(d))) {
    return kUnsettled;
  }
  Expansion cross;
  cross.add_product(exact_sum(b.x, -a.x), exact_sum(d.y, -c.y));
  cross.add_product(exact_sum(a.y, -b.y), exact_sum(d.x, -c.x));
  return cross.sign();
}

int cross_sign_in_integers(Point a, Point b, Point c, Point d);

// Tiers 2 and 3, kept out of the callers' loops.
int cross_sign_near_zero(Point a, Point b, Point c, Point d);

inline int cross_sign(Point a, Point b, Point c, Point d) {
  const int sign = cross_sign_filtered(a, b, c, d);
  return sign != kUnsettled ? sign : cross_sign_near_zero(a, b, c, d);
}

// Per-item code takes one of these two. Each gives +1 if c lies left of the line from a to b.
struct ExactOrientation {
  int operator()(Point a, Point b, Point c) const { return cross_sign(a, b, a, c); }
};

// Tiers 1 and 2 only. Once `unsettled` is set, the item's answer must be recomputed on the host.
struct DeviceOrientation {
  bool unsettled = false;

  TACHEO_ITEM int operator()(Point a, Point b, Point c) {
    int sign = cross_sign_filtered(a, b, a, c);
    if (sign == kUnsettled) sign = cross_sign_expanded(a, b, a, c);
    if (sign != kUnsettled) return sign;
    unsettled = true;
    return 0;
  }
};

}  // namespace tacheo
