#include "predicates/rowwise.hpp"

#include <numeric>

#include "geometry/filtered_source.hpp"
#include "predicates/relate.hpp"
#include "predicates/simple.hpp"

namespace tacheo {
namespace {

constexpr size_t kLargestBlock = 256;

// The rows of one operand for one block, counted from the block's start.
class BlockRows {
 public:
  // A source's rows that are set in `is_rejected`, if that is given, come out missing.
  void load(const RowOperand& operand, const Block& block, const bool* is_rejected = nullptr) {
    if (operand.source && is_rejected) {
      const FilteredSource filtered(*operand.source,
                                    [&](size_t row) { return is_rejected[row - block.first]; });
      read_block(filtered, block.first, block.last, scratch_);
    } else if (operand.source) {
      read_block(*operand.source, block.first, block.last, scratch_);
    }
    view_ = operand.source ? scratch_.view() : operand.layer;
    const auto rows = std::span(rows_, block.size());
    if (operand.places) {
      std::copy_n(operand.places + block.first, rows.size(), rows_);
    } else if (view_.rows == 1) {
      std::ranges::fill(rows, 0);
    } else {
      std::ranges::iota(rows, static_cast<uint32_t>(operand.source ? 0 : block.first));
    }
  }

  Box box(size_t i) const { return view_.box(rows_[i]); }
  Shape operator[](size_t i) const { return {view_, rows_[i]}; }

 private:
  Layer scratch_;
  LayerView view_;
  uint32_t rows_[kLargestBlock];
};

struct BlockState {
  BlockRows a;
  BlockRows b;
  Star star;
};

void for_each_block(size_t rows, Call& call, FunctionRef<void(const Block&, BlockState&)> body) {
  PerWorker<BlockState> states(call);
  call.next_stage(1);
  call.for_blocks(
      rows, std::clamp<size_t>(rows / 6, 1, std::max<size_t>(16, balanced_grain(4 * rows, kLargestBlock))),
      [&](Block block) { body(block, states[block]); });
}

}  // namespace

std::optional<Box> RowOperand::find_box(size_t row) const {
  if (source) return get_stored_box(*source, source->size() == 1 ? 0 : row);
  const Box box = layer.box(places ? places[row] : layer.rows == 1 ? 0 : row);
  return box.is_empty() ? std::nullopt : std::optional(box);
}

void evaluate_rows(const RowOperand& a, const RowOperand& b, size_t rows, const PairTest& test, bool* out,
                   Call& call) {
  const Predicate predicate = test.predicate();
  const bool inverts = predicate == Predicate::kDisjoint;
  const auto has_cheap_bounds = [](const RowOperand& operand) {
    return operand.source && operand.source->has_cheap_bounds();
  };
  const bool filters_first = test.uses_boxes() && (has_cheap_bounds(a) || has_cheap_bounds(b));
  for_each_block(rows, call, [&](const Block& block, BlockState& state) {
    bool* const answers = out + block.first;
    bool is_rejected[kLargestBlock];
    if (filters_first) {
      for (size_t row = block.first; row < block.last; ++row)
        is_rejected[row - block.first] = is_rejected_by_boxes(a.find_box(row), b.find_box(row), test, row);
      if (!std::ranges::contains(std::span(is_rejected, block.size()), false)) {
        std::fill_n(answers, block.size(), inverts);
        return;
      }
    }
    state.a.load(a, block, filters_first ? is_rejected : nullptr);
    state.b.load(b, block, filters_first ? is_rejected : nullptr);
    uint32_t survivors[kLargestBlock];
    size_t count = 0;
    for (uint32_t i = 0; i < block.size(); ++i) {
      survivors[count] = i;
      count += test.uses_boxes() ? test.boxes_allow(state.a.box(i), state.b.box(i), block.first + i)
                                 : !state.a[i].is_missing() && !state.b[i].is_missing();
    }
    const bool may_hold_apart = inverts || predicate == Predicate::kEquals;
    for (uint32_t i = 0; i < block.size(); ++i)
      answers[i] = may_hold_apart && holds_apart(predicate, state.a[i], state.b[i]);
    for (uint32_t i = 0; filters_first && inverts && i < block.size(); ++i) answers[i] |= is_rejected[i];
    for (const uint32_t i : std::span(survivors, count)) {
      answers[i] = test.holds(state.a[i], state.b[i], block.first + i, state.star) != inverts;
    }
    call.add_candidates(count);
  });
}

void relate_rows(const RowOperand& a, const RowOperand& b, size_t rows, Matrix* out, Call& call) {
  for_each_block(rows, call, [&](const Block& block, BlockState& state) {
    state.a.load(a, block);
    state.b.load(b, block);
    for (size_t i = 0; i < block.size(); ++i)
      out[block.first + i] = matrix_of(state.a[i], state.b[i], state.star);
    call.add_candidates(block.size());
  });
}

}  // namespace tacheo
