// The last tier of every sign test: all doubles are integers times one power of two.
#include <boost/multiprecision/cpp_int.hpp>

#include <climits>
#include <cstdint>
#include <initializer_list>

#include "exact/orientation.hpp"
#include "exact/site.hpp"

namespace tacheo {
namespace {

using Integer =
    boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;

struct Vector {
  Integer x;
  Integer y;
};

Integer cross(const Vector& a, const Vector& b) { return a.x * b.y - a.y * b.x; }

class CommonScale {
 public:
  CommonScale(std::initializer_list<Point> points) {
    for (const Point p : points) {
      for (const double value : {p.x, p.y}) {
        if (value != 0) lowest_exponent_ = std::min(lowest_exponent_, std::ilogb(value));
      }
    }
  }

  Vector between(Point from, Point to) const {
    return {scaled(to.x) - scaled(from.x), scaled(to.y) - scaled(from.y)};
  }

 private:
  Integer scaled(double value) const {
    if (value == 0) return 0;
    const int exponent = std::ilogb(value);
    const Integer digits = static_cast<int64_t>(std::scalbn(std::fabs(value), 52 - exponent));
    const Integer size = digits << static_cast<unsigned>(exponent - lowest_exponent_);
    return value < 0 ? -size : size;
  }

  int lowest_exponent_ = INT_MAX;
};

}  // namespace

int cross_sign_in_integers(Point a, Point b, Point c, Point d) {
  const CommonScale scale{a, b, c, d};
  return cross(scale.between(a, b), scale.between(c, d)).sign();
}

int cross_sign_near_zero(Point a, Point b, Point c, Point d) {
  const int sign = cross_sign_expanded(a, b, c, d);
  return sign != kUnsettled ? sign : cross_sign_in_integers(a, b, c, d);
}

int crossing_side_in_integers(const Segment& a, const Segment& b, const Segment& line) {
  const CommonScale scale{a.from, a.to, b.from, b.to, line.from, line.to};
  const Vector along_a = scale.between(a.from, a.to);
  const Vector along_b = scale.between(b.from, b.to);
  const Vector along_line = scale.between(line.from, line.to);
  // The crossing is a.from + along_a * numerator / denominator.
  const Integer numerator = cross(scale.between(a.from, b.from), along_b);
  const Integer denominator = cross(along_a, along_b);
  const Integer side = cross(along_line, scale.between(line.from, a.from)) * denominator +
                       cross(along_line, along_a) * numerator;
  return side.sign() * denominator.sign();
}

}  // namespace tacheo
