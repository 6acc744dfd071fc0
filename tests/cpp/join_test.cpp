#include <numbers>

#include "index/indexed_layer.hpp"
#include "index/polygon_grid.hpp"
#include "support.hpp"

namespace tacheo::testing {
namespace {

constexpr std::array kNamed{Predicate::kIntersects,       Predicate::kWithin,  Predicate::kContains,
                            Predicate::kContainsProperly, Predicate::kCovers,  Predicate::kCoveredBy,
                            Predicate::kTouches,          Predicate::kCrosses, Predicate::kOverlaps,
                            Predicate::kEquals,           Predicate::kBoxes};

Points star(Point centre, double size, size_t vertices, Random& random) {
  Points ring;
  for (size_t i = 0; i < vertices; ++i) {
    const double angle = 2 * std::numbers::pi * static_cast<double>(i) / static_cast<double>(vertices);
    const double radius = size * std::uniform_real_distribution<double>(0.6, 1)(random);
    ring.push_back({centre.x + radius * std::cos(angle), centre.y + radius * std::sin(angle)});
  }
  ring.push_back(ring[0]);
  return ring;
}

// Pattern matching has no grid and no box stage, so it is an independent route.
Rows located(const Geometries& points, const Geometries& polygons, const char* pattern) {
  return join_by_rows(points, polygons, {.predicate = Predicate::kPattern, .pattern = pattern});
}

TEST(Join, EqualsRowWiseCallsForEveryTypeAndPredicate) {
  const Geometries left = mixed_rows(120, 1, 16);
  const Geometries right = mixed_rows(70, 2, 16);
  for (const Predicate predicate : kNamed) {
    SCOPED_TRACE(name_of(predicate));
    const Rows expected = join_by_rows(left, right, {predicate});
    EXPECT_TRUE(rows_in(join(left, right, {predicate})) == expected);
    EXPECT_TRUE(rows_in(join(right, left, {predicate})) == join_by_rows(right, left, {predicate}));
    EXPECT_TRUE(rows_in(join(right, right, {predicate})) == join_by_rows(right, right, {predicate}));
    const Array<int64_t> counts = count(left, right, {predicate});
    for (size_t row = 0; row < left.size(); ++row)
      EXPECT_EQ(static_cast<size_t>(counts[row]), expected[row].size());
  }
}

TEST(Join, TakesADistanceForEachLeftRow) {
  for (const size_t rows : {40, 300}) {
    const Geometries left = mixed_rows(rows, 3, 60);
    const Geometries right = mixed_rows(100, 4, 60);
    std::vector<double> distances(rows);
    for (size_t row = 0; row < rows; ++row) distances[row] = static_cast<double>(row % 7);
    const Condition condition{Predicate::kDWithin, distances};
    EXPECT_TRUE(rows_in(join(left, right, condition)) == join_by_rows(left, right, condition));
  }
}

TEST(Join, GivesTheSameFromTwoTreesAsFromOne) {
  const Geometries many = mixed_rows(40000, 5, 700);
  const Geometries few = mixed_rows(300, 6, 700);
  const double reach = 2;
  const Condition near{Predicate::kDWithin, {&reach, 1}};
  const Rows probed = rows_in(join(few, many, near));
  ASSERT_FALSE(many.data().row_tree.get());
  EXPECT_TRUE(rows_in(join(few, many, near)) == probed);
  EXPECT_TRUE(many.data().row_tree.get());
}

TEST(PointJoin, EqualsRowWiseCallsOnInvalidAndMixedLayers) {
  Points lattice;
  for (int x = -4; x < 100; ++x) {
    for (int y = -2; y < 50; ++y) lattice.push_back({x * 0.25, y * 0.5});
  }
  const Geometries points = points_of(lattice);
  const Geometries others = mixed_rows(20, 7, 24);
  const WkbColumn wkb = to_wkb(others);
  const auto layer = [&] {
    return rows_of(60, [&](size_t row, RowWriter& writer) {
      if (row < 20 && wkb.offsets[row] < wkb.offsets[row + 1]) {
        return writer.wkb({wkb.bytes.data() + wkb.offsets[row], wkb.bytes.data() + wkb.offsets[row + 1]});
      }
      Random random(row);
      Points ring = lattice_points(row == 30 ? 1 : 3 + row % 20, random, row % 3 ? 6 : 24);
      if (row != 30) ring.push_back(ring[0]);
      write_paths(writer, GeometryType::kPolygon, {ring});
    });
  };
  const Rows inside = located(points, layer(), "0********");
  const Rows on_boundary = located(points, layer(), "*0*******");
  on_every_target([&](const Options& options) {
    const Geometries polygons = layer();
    EXPECT_TRUE(rows_in(join(points, polygons, {Predicate::kWithin}, options)) == inside);
    EXPECT_TRUE(rows_in(join(points, polygons, {Predicate::kTouches}, options)) == on_boundary);
    EXPECT_TRUE(polygons.data().polygon_grid.get());
  });
}

TEST(PointJoin, IsExactOnVerticesUnderAFarOutlierAndAtAnyScale) {
  for (const double scale : {1.0, 1e-60, 1e200}) {
    Random random(8);
    std::vector<Points> rings{star({1e9 * scale, 1e9 * scale}, scale, 5, random),
                              star({0, 0}, 9 * scale, 700, random)};
    for (const Point centre : uniform_points(25, random, 10 * scale))
      rings.push_back(star(centre, scale, 90, random));
    Points points = uniform_points(6000, random, 12 * scale, -scale);
    for (const Points& ring : rings) {
      for (const Point vertex : ring)
        points.insert(points.end(), {vertex, {std::nextafter(vertex.x, 0), vertex.y}});
    }
    if (scale > 1) points.resize(600), points.insert(points.end(), rings[2].begin(), rings[2].end());
    const Geometries polygons = rows_of(rings.size(), [&](size_t row, RowWriter& writer) {
      write_paths(writer, GeometryType::kPolygon, {rings[row]});
    });
    const Geometries queries = points_of(points);
    EXPECT_TRUE(rows_in(join(queries, polygons, {Predicate::kWithin})) ==
                located(queries, polygons, "0********"));
    EXPECT_TRUE(rows_in(join(queries, polygons, {Predicate::kTouches})) ==
                located(queries, polygons, "*0*******"));
  }
}

TEST(Join, FindsAgainThePairsThatItCouldNotKeep) {
  Random random(9);
  const Geometries points = points_of(uniform_points(20000, random));
  const Geometries covers = rows_of(200, [](size_t, RowWriter& writer) {
    write_paths(writer, GeometryType::kPolygon, {{{-1, -1}, {4, -1}, {-1, 4}, {-1, -1}}});
  });
  for (const Matches& all : {join(points, covers), join(covers, points)}) {
    ASSERT_EQ(all.indices.size(), 4000000U);
    size_t misplaced = 0;
    for (size_t i = 0; i < all.indices.size(); ++i)
      misplaced += static_cast<size_t>(all.indices[i]) != i % all.columns;
    EXPECT_EQ(misplaced, 0U);
  }
  EXPECT_HAS(error_of([&] { join(points, covers, {}, {.max_output_bytes = 1 << 20}); }), "needs at least");
}

}  // namespace
}  // namespace tacheo::testing
