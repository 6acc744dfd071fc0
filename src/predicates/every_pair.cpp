#include "predicates/every_pair.hpp"

#include "predicates/relate.hpp"
#include "predicates/simple.hpp"
#include "predicates/tree_join.hpp"

namespace tacheo {
namespace {

std::vector<uint32_t> empty_rows(const LayerView& layer) {
  std::vector<uint32_t> rows;
  for (uint32_t row = 0; row < layer.rows; ++row) {
    if (layer.box(row).is_empty()) rows.push_back(row);
  }
  return rows;
}

bool holds_row_wise(const PairTest& test, const Shape& a, const Shape& b, Star& star) {
  if (!test.uses_boxes()) return !a.is_missing() && !b.is_missing() && test.holds(a, b, a.row, star);
  if (!test.boxes_allow(a.box, b.box, a.row)) return holds_apart(test.predicate(), a, b);
  return test.holds(a, b, a.row, star) != (test.predicate() == Predicate::kDisjoint);
}

}  // namespace

void with_every_pair(const IndexedLayer& left, const IndexedLayer& right, const PairTest& test, Call& call,
                     FunctionRef<void(const PairStream&)> use) {
  PerWorker<Star> stars(call);
  const auto offer = [&](const Block& block, RowPair pair, PairSink& sink) {
    if (holds_row_wise(test, Shape(left.view, pair.left), Shape(right.view, pair.right), stars[block]))
      sink.push(pair);
  };
  if (test.can_hold_apart()) {
    const auto produce = [&](const Block& block, PairSink& sink) {
      for (auto i = static_cast<uint32_t>(block.first); i < block.last; ++i) {
        for (uint32_t j = 0; j < right.view.rows; ++j) offer(block, {i, j}, sink);
        Workers::checkpoint();
      }
      call.add_candidates(block.size() * right.view.rows);
    };
    return use({left.view.rows, balanced_grain(left.view.rows, 256), produce, true, true});
  }
  // One block more than the tree's holds the pairs of empty rows.
  TreeJoin join(left, right, test, call);
  const size_t blocks = block_count(join.tasks(), join.grain());
  const auto produce = [&](const Block& block, PairSink& sink) {
    if (block.index < blocks)
      return join.produce({block.first, std::min(block.last, join.tasks()), block.index, block.worker}, sink);
    const std::vector<uint32_t> right_rows = empty_rows(right.view);
    for (const uint32_t i : empty_rows(left.view)) {
      for (const uint32_t j : right_rows) offer(block, {i, j}, sink);
    }
  };
  use({blocks * join.grain() + 1, join.grain(), produce, false, false});
}

void relate_every_pair(const LayerView& left, const LayerView& right, Matrix* out, Call& call) {
  PerWorker<Star> stars(call);
  call.next_stage(1);
  call.for_blocks(left.rows * right.rows, 256, [&](Block block) {
    for (size_t at = block.first; at < block.last; ++at)
      out[at] = matrix_of(Shape(left, at / right.rows), Shape(right, at % right.rows), stars[block]);
    call.add_candidates(block.size());
  });
}

}  // namespace tacheo
