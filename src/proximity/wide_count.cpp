#include "proximity/wide_count.hpp"

#include <cmath>
#include <numbers>
#include <vector>

#include "index/row_tree.hpp"
#include "index/strips.hpp"
#include "proximity/radius_kernels.hpp"

namespace tacheo {
namespace {

constexpr size_t kWideCount = 1500;
constexpr size_t kDensitySampleCount = 512;
constexpr size_t kQueriesTogether = 64;
constexpr size_t kTargetsTogether = kMaxLeafItems + 1;  // so no leaf is ever entered

class GatheredPoints {
 public:
  // The columns borrow `rows`.
  PointColumns gather(const LayerView& layer, std::span<const uint32_t> rows) {
    for (Array<double>* column : {&xs_, &ys_}) {
      column->resize(rows.size() + kStripPadding);
      std::fill_n(column->data() + rows.size(), kStripPadding, 0);
    }
    for (size_t i = 0; i < rows.size(); ++i) {
      xs_[i] = layer.coordinates[rows[i]].x;
      ys_[i] = layer.coordinates[rows[i]].y;
    }
    return {xs_.data(), ys_.data(), reinterpret_cast<const int32_t*>(rows.data()), rows.size()};
  }

 private:
  Array<double> xs_;
  Array<double> ys_;
};

// Steps of an irrational share of the rows fall in with no order that the rows may have.
std::vector<uint32_t> sample_rows(size_t rows, double step) {
  std::vector<uint32_t> sample(kDensitySampleCount);
  for (size_t i = 0; i < kDensitySampleCount; ++i)
    sample[i] =
        static_cast<uint32_t>(std::fmod(static_cast<double>(i + 1) * step, 1) * static_cast<double>(rows));
  return sample;
}

Point longest_offset(const Box& a, const Box& b) {
  return {greater(a.max_x - b.min_x, b.max_x - a.min_x), greater(a.max_y - b.min_y, b.max_y - a.min_y)};
}

// Returns how many targets are surely in reach of the whole box, and lists those that may be of some of it.
// Rounding never makes a longer offset pass where a shorter one fails.
int64_t sort_out(const BoxTree& tree, PointColumns targets, const Box& box, const RadiusTest& test,
                 std::vector<PointColumns>& unsure) {
  int64_t sure = 0;
  const auto enter = [&](const Box& node_box, Node node) {
    if (!test(box.gap(node_box), {0, 0})) return false;
    if (test(longest_offset(box, node_box), {0, 0})) {
      sure += node.count;
    } else if (node.count > kTargetsTogether) {
      return true;
    } else {
      unsure.push_back(targets.part(node.first, node.end()));
    }
    return false;
  };
  unsure.clear();
  tree.search(enter, [](Node) { return false; });
  return sure;
}

}  // namespace

bool is_wide_radius(const LayerView& x, const LayerView& y, double dist) {
  if (std::min(x.rows, y.rows) < 8 * kWideCount) return false;
  const std::vector<uint32_t> x_rows = sample_rows(x.rows, std::numbers::phi);
  const std::vector<uint32_t> y_rows = sample_rows(y.rows, std::numbers::sqrt2);
  GatheredPoints of_x;
  GatheredPoints of_y;
  PointColumns queries = of_x.gather(x, x_rows);
  const PointColumns targets = of_y.gather(y, y_rows);
  const std::vector<int32_t> nowhere(kDensitySampleCount);  // only the total is wanted
  queries.rows = nowhere.data();
  int64_t ignored = 0;
  return count_within(queries, {&targets, 1}, RadiusTest::of(dist), &ignored) * y.rows >
         kWideCount * kDensitySampleCount * kDensitySampleCount;
}

void count_in_wide_radius(const IndexedLayer& x, const IndexedLayer& y, double dist, int64_t* counts,
                          Call& call) {
  const RadiusTest test = RadiusTest::of(dist);
  const auto query_tree = RowTree::of(x, call);
  const auto target_tree = RowTree::of(y, call);
  GatheredPoints in_order;
  const PointColumns targets = in_order.gather(y.view, target_tree->order());
  const std::vector<Node> groups = split_tree(query_tree->tree().root, kQueriesTogether);
  std::fill_n(counts, x.view.rows, 0);
  call.next_stage(1);
  call.for_blocks(groups.size(), 16, [&](Block block) {
    GatheredPoints gathered;
    std::vector<PointColumns> unsure;
    for (const Node group : std::span(groups).subspan(block.first, block.size())) {
      Workers::checkpoint();
      const auto rows = std::span(query_tree->order()).subspan(group.first, group.count);
      const int64_t sure =
          sort_out(target_tree->tree(), targets, query_tree->tree().box_of(group), test, unsure);
      count_within(gathered.gather(x.view, rows), unsure, test, counts);
      for (const uint32_t row : rows) counts[row] += sure;
      auto candidates = static_cast<uint64_t>(sure);
      for (const PointColumns& run : unsure) candidates += run.count;
      call.add_candidates(candidates * rows.size());
    }
  });
}

}  // namespace tacheo
