#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <bit>
#include <boost/multiprecision/cpp_int.hpp>

#include "exact/distance.hpp"
#include "exact/orientation.hpp"
#include "exact/site.hpp"
#include "support.hpp"

namespace tacheo::testing {
namespace {

using Rational = boost::multiprecision::number<boost::multiprecision::cpp_rational::backend_type,
                                               boost::multiprecision::et_off>;

struct ExactPoint {
  ExactPoint(Point p) : x(p.x), y(p.y) {}
  ExactPoint(Rational x, Rational y) : x(std::move(x)), y(std::move(y)) {}
  Rational x;
  Rational y;
};

Rational area(const ExactPoint& a, const ExactPoint& b, const ExactPoint& c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

double nudged(double value, Random& random) {
  for (uint64_t steps = random() % 3; steps > 0; --steps)
    value = std::nextafter(value, random() % 2 ? 1e308 : -1e308);
  return value;
}

Point near_line(Point a, Point b, Random& random) {
  const double t = static_cast<double>(random() % 9) / 8;
  return {nudged(a.x * (1 - t) + b.x * t, random), nudged(a.y * (1 - t) + b.y * t, random)};
}

TEST(Orientation, EqualsRationalArithmeticOverTheWholeExponentRange) {
  EXPECT_TRUE(rc::check([](uint64_t seed) {
    Random random(seed);
    const int exponent = *rc::gen::resize(100, rc::gen::inRange(-1080, 1023));
    const int spread = *rc::gen::element(1, 4, 60, 2000);
    const auto value = [&] {
      return std::ldexp(std::uniform_real_distribution<double>(-1, 1)(random),
                        exponent - static_cast<int>(random() % spread));
    };
    const Point a{value(), value()};
    const Point b{value(), value()};
    const Point c = random() % 4 ? near_line(a, b, random) : Point{value(), value()};
    RC_ASSERT(ExactOrientation()(a, b, c) == area(a, b, c).sign());
    RC_ASSERT(cross_sign_in_integers(a, b, a, c) == area(a, b, c).sign());
  }));
}

TEST(Orientation, ReachesEachTier) {
  EXPECT_EQ(cross_sign_filtered({0, 0}, {1, 0}, {0, 0}, {0, 1}), 1);
  for (const double scale : {1.0, 0x1p600, 0x1p-600}) {
    const Point a{0.5 * scale, std::nextafter(0.5, 1) * scale};
    const Point b{12 * scale, 12 * scale};
    const Point c{24 * scale, 24 * scale};
    EXPECT_EQ(cross_sign_filtered(a, b, a, c), kUnsettled);
    EXPECT_EQ(cross_sign_expanded(a, b, a, c), scale == 1 ? 1 : kUnsettled);
    EXPECT_EQ(cross_sign(a, b, a, c), 1);
    DeviceOrientation on_device;
    on_device(a, b, c);
    EXPECT_EQ(on_device.unsettled, scale != 1);
  }
}

TEST(CrossingSite, ComparesAsTheRationalCrossingDoes) {
  Random random(1);
  const ExactOrientation orient;
  for (int crossings = 0; crossings < 600;) {
    Points ends = crossings % 2 ? lattice_points(5, random, 6) : uniform_points(5, random);
    const int exponent = crossings % 3 ? 0 : static_cast<int>(random() % 2000) - 1000;
    for (Point& end : ends) end = {std::ldexp(end.x, exponent), std::ldexp(end.y, exponent)};
    const Segment a{ends[0], ends[1]};
    const Segment b{ends[2], ends[3]};
    if (orient(a.from, a.to, b.from) * orient(a.from, a.to, b.to) >= 0) continue;
    if (orient(b.from, b.to, a.from) * orient(b.from, b.to, a.to) >= 0) continue;
    ++crossings;
    const Rational t = area(b.from, b.to, a.from) / (area(b.from, b.to, a.from) - area(b.from, b.to, a.to));
    const ExactPoint exact{(1 - t) * Rational(a.from.x) + t * Rational(a.to.x),
                           (1 - t) * Rational(a.from.y) + t * Rational(a.to.y)};
    const Point rounded{nudged(exact.x.convert_to<double>(), random),
                        nudged(exact.y.convert_to<double>(), random)};
    const CrossingSite site(a, b);
    EXPECT_EQ(site.compare_x(rounded.x), (exact.x - Rational(rounded.x)).sign());
    EXPECT_EQ(site.compare_y(rounded.y), (exact.y - Rational(rounded.y)).sign());
    EXPECT_EQ(site.side_of({ends[4], rounded}), area(ends[4], rounded, exact).sign());
  }
}

TEST(RadiusTest, AgreesWithTheDistanceOnTheBoundary) {
  EXPECT_TRUE(rc::check([](uint64_t seed) {
    Random random(seed);
    const Points pair =
        uniform_points(2, random, std::ldexp(1, *rc::gen::resize(100, rc::gen::inRange(-1074, 1022))));
    const double dist = point_distance(pair[0], pair[1]);
    RC_ASSERT(RadiusTest::of(dist)(pair[0], pair[1]));
    RC_ASSERT(dist == 0 || !RadiusTest::of(std::nextafter(dist, 0))(pair[0], pair[1]));
  }));
}

TEST(SegmentDistance, ScalesWithItsInput) {
  for (const double s : {1.0, 0x1p700, 0x1p-700}) {
    EXPECT_EQ(segment_distance(Point{-1 * s, 7 * s}, Segment{{0, 0}, {6 * s, 8 * s}}), 5 * s);
    EXPECT_EQ(segment_distance(Point{9 * s, 12 * s}, Segment{{0, 0}, {6 * s, 8 * s}}), 5 * s);
  }
}

}  // namespace
}  // namespace tacheo::testing
