#include <numeric>

#include "exact/distance.hpp"
#include "support.hpp"

namespace tacheo::testing {
namespace {

// The volatiles keep a compiler from fusing the operations, so a fused kernel would differ.
double rounded_at_each_step(Point a, Point b) {
  const volatile double across = (a.x - b.x) * (a.x - b.x);
  const volatile double up = (a.y - b.y) * (a.y - b.y);
  return std::sqrt(across + up);
}

Rows within_by_brute_force(const Points& x, const Points& y, double dist) {
  Rows rows(x.size());
  for (size_t i = 0; i < x.size(); ++i) {
    for (size_t j = 0; j < y.size(); ++j) {
      if (point_distance(x[i], y[j]) <= dist) rows[i].push_back(static_cast<int32_t>(j));
    }
  }
  return rows;
}

TEST(Distance, RoundsEachOperationOnceOnEveryTarget) {
  Random random(1);
  for (const size_t columns : {0, 1, 7, 37, 1003}) {
    const Points x = uniform_points(300, random, 1000, 5e6);
    const Points y = uniform_points(columns, random, 1000, 5e6);
    std::vector<double> expected;
    for (const Point from : x) {
      for (const Point to : y) expected.push_back(rounded_at_each_step(from, to));
    }
    on_every_target([&](const Options& options) {
      const Array<double> all = distance(points_of(x), points_of(y), options);
      EXPECT_TRUE(std::equal(all.begin(), all.end(), expected.begin(), expected.end()));
    });
  }
}

TEST(Distance, RescalesExtremes) {
  Points y(11, Point{0, 0});
  y[1] = {0x3p700, 0x4p700};
  y[5] = {0x3p-700, 0x4p-700};
  y[9] = {0x3p-1074, 0x4p-1074};
  y[10] = {1.5e308, 1.5e308};
  on_every_target([&](const Options& options) {
    const Array<double> all = distance(points_of({{0, 0}}), points_of(y), options);
    EXPECT_EQ(std::vector(all.begin(), all.end()),
              (std::vector<double>{0, 0x5p700, 0, 0, 0, 0x5p-700, 0, 0, 0, 0x5p-1074, kInfinity}));
  });
}

TEST(WithinDistance, EqualsBruteForceOnEveryTarget) {
  Random random(2);
  Points clustered = uniform_points(1500, random, 1e-3, 5e6);
  clustered.push_back({-1e300, 1e300});
  Points upright = uniform_points(900, random);
  for (Point& point : upright) point.x = random() % 2 ? 0.0 : -0.0;
  const std::vector<std::pair<Points, double>> cases{{uniform_points(2500, random), 0.04},
                                                     {uniform_points(400, random), 0.7},
                                                     {lattice_points(1200, random, 30), 5},
                                                     {lattice_points(1200, random, 10), 0},
                                                     {clustered, 3e-5},
                                                     {upright, 0.01},
                                                     {uniform_points(500, random, 1e-320), 1e-321},
                                                     {uniform_points(500, random, 1.7e308, -8e307), 3e307}};
  for (const auto& [points, radius] : cases) {
    const Points& x = points;
    const double dist = radius;
    const Points y(x.begin() + 100, x.begin() + 170);
    const Rows itself = within_by_brute_force(x, x, dist);
    const Rows forwards = within_by_brute_force(x, y, dist);
    const Rows backwards = within_by_brute_force(y, x, dist);
    on_every_target([&](const Options& options) {
      const Geometries many = points_of(x);
      EXPECT_TRUE(rows_in(within_distance(many, many, dist, options)) == itself) << dist;
      EXPECT_TRUE(rows_in(within_distance(many, points_of(y), dist, options)) == forwards) << dist;
      EXPECT_TRUE(rows_in(within_distance(points_of(y), many, dist, options)) == backwards) << dist;
    });
  }
}

TEST(Nearest, EqualsBruteForceOnEveryTarget) {
  Random random(3);
  const Points x = lattice_points(203, random, 40);
  const Points y = lattice_points(700, random, 20);
  for (const size_t k : {1, 5}) {
    std::vector<int64_t> expected;
    for (const Point from : x) {
      std::vector<int64_t> order(y.size());
      std::iota(order.begin(), order.end(), 0);
      std::ranges::stable_sort(order, {}, [&](int64_t j) { return point_distance(from, y[j]); });
      expected.insert(expected.end(), order.begin(), order.begin() + static_cast<ptrdiff_t>(k));
    }
    on_every_target([&](const Options& options) {
      EXPECT_TRUE(std::ranges::equal(nearest(points_of(x), points_of(y), {k}, options).indices, expected));
    });
  }
}

TEST(Limits, AreInclusive) {
  const Geometries two = points_of({{0, 0}, {3, 4}});
  const Geometries one = points_of({{0, 0}});
  EXPECT_EQ(distance(two, two, {.max_output_bytes = 32, .tile_bytes = 40})[1], 5);
  EXPECT_HAS(error_of([&] { distance(two, two, {.max_output_bytes = 31}); }), "needs 32 bytes");
  EXPECT_HAS(error_of([&] { distance(two, two, {.tile_bytes = 39}); }), "tile_bytes must be at least 40");
  EXPECT_EQ(within_distance(one, two, 5, {.max_output_bytes = 16, .tile_bytes = 49}).indices.size(), 2U);
  EXPECT_HAS(error_of([&] { within_distance(one, two, 5, {.max_output_bytes = 15}); }), "max_output_bytes");
  EXPECT_HAS(error_of([&] { within_distance(one, two, 5, {.tile_bytes = 48}); }), "at least 49");
}

}  // namespace
}  // namespace tacheo::testing
