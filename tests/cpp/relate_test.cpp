#include <set>

#include "exact/distance.hpp"
#include "exact/orientation.hpp"
#include "index/indexed_layer.hpp"
#include "predicates/space_partition.hpp"
#include "support.hpp"

namespace tacheo::testing {
namespace {

std::string text_of(const Matrix& matrix) { return {matrix.begin(), matrix.end()}; }

// Long slanting teeth, whose boxes all overlap.
Points zigzag(int teeth, double lift) {
  Points line;
  for (int i = 0; i < teeth; ++i) line.insert(line.end(), {{4.0 * i, lift}, {4.0 * i + 1e6, 1e6 + lift}});
  return line;
}

TEST(Relate, TransposesWhenTheOperandsSwapEvenIfInvalid) {
  const Geometries a = mixed_rows(4000, 1, 5);
  const Geometries b = mixed_rows(4000, 2, 5);
  const Array<Matrix> forwards = relate(a, b);
  const Array<Matrix> backwards = relate(b, a);
  const Array<bool> meet = evaluate(a, b, {Predicate::kIntersects});
  const Array<bool> apart = evaluate(a, b, {.predicate = Predicate::kPattern, .pattern = "FF*FF****"});
  for (size_t row = 0; row < a.size(); ++row) {
    Matrix transposed;
    for (size_t cell = 0; cell < 9; ++cell) transposed[cell] = backwards[row][cell % 3 * 3 + cell / 3];
    ASSERT_EQ(text_of(forwards[row]), text_of(transposed)) << row;
    ASSERT_EQ(meet[row] || apart[row], forwards[row][0] != 0) << row;
    ASSERT_FALSE(meet[row] && apart[row]) << row;
  }
}

TEST(SpacePartition, VisitsEveryPairWithinReach) {
  Random random(3);
  const ExactOrientation orient;
  for (const double reach : {0.0, 1.0}) {
    std::array<Points, 2> lines{lattice_points(400, random, 4), lattice_points(400, random, 4)};
    for (Points& line : lines) {
      for (size_t i = 0; i < line.size(); ++i)
        line[i] = {line[i].x + static_cast<double>(i), line[i].y + (i % 2 ? 3 : 0)};
    }
    const Geometries a = single(GeometryType::kLineString, {lines[0]});
    const Geometries b = single(GeometryType::kLineString, {lines[1]});
    std::set<std::pair<uint32_t, uint32_t>> visited;
    partition_space(Shape(a.data().view, 0), Shape(b.data().view, 0), reach,
                    [&](const Path&, uint32_t i, const Path&, uint32_t j) {
                      visited.emplace(i, j);
                      return false;
                    });
    for (uint32_t i = 0; i + 1 < 400; ++i) {
      for (uint32_t j = 0; j + 1 < 400; ++j) {
        const Segment of_a{lines[0][i], lines[0][i + 1]};
        const Segment of_b{lines[1][j], lines[1][j + 1]};
        const bool meet = of_a.box().overlaps(of_b.box()) && segments_meet(of_a, of_b, orient);
        ASSERT_TRUE(!(meet || (reach > 0 && segment_distance(of_a, of_b) <= reach)) ||
                    visited.contains({i, j}));
      }
    }
  }
}

TEST(SpacePartition, SparesInterleavedCombsTheProductOfTheirSizes) {
  const Geometries a = single(GeometryType::kLineString, {zigzag(3000, 0)});
  Points shifted = zigzag(3000, 0);
  for (Point& vertex : shifted) vertex = {vertex.x + 0.5, vertex.y + 0.5 + 1e-6};
  const Geometries b = single(GeometryType::kLineString, {shifted});
  size_t visits = 0;
  search_segment_pairs(Shape(a.data().view, 0), Shape(b.data().view, 0), Overlapping(), AllPaths(),
                       [&](const Path&, uint32_t, const Path&, uint32_t) { return ++visits == 0; });
  EXPECT_LT(visits, 6000U * 6000 / 20);
  EXPECT_EQ(text_of(relate(a, a)[0]), "1FFF0FFF2");
}

TEST(BoxTree, HoldsTheBoxOfEveryNodeAtEverySize) {
  for (uint32_t count = 1; count < 300; ++count) {
    const Node root{count % 11, count};
    std::vector<Box> nodes(tree_slots(root.end()));
    const auto box_of = [](Node node) { return Box{1.0 * node.first, 0, 1.0 * node.end(), 0}; };
    const BoxTree tree{nodes.data(), root, build_tree(nodes.data(), root, box_of)};
    uint32_t next = root.first;
    tree.search(
        [&](const Box& box, Node node) { return box.contains(box_of(node)) && box_of(node).contains(box); },
        [&](Node leaf) { return std::exchange(next, leaf.end()) != leaf.first; });
    EXPECT_EQ(next, root.end());
  }
}

}  // namespace
}  // namespace tacheo::testing
