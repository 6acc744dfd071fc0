#include "predicates/rowwise.hpp"

#include <optional>

#include "device/dispatch.hpp"
#include "device/predicates.hpp"
#include "geometry/repeats.hpp"
#include "index/indexed_layer.hpp"
#include "predicates/join.hpp"
#include "proximity/globe.hpp"
#include "proximity/paired.hpp"
#include "tacheo/errors.hpp"
#include "tacheo/predicates.hpp"

namespace tacheo {
namespace {

// From here on, points against one polygon are quicker as a join, through the polygon's grid.
constexpr size_t kRowsForGrid = 4096;

using Source = std::shared_ptr<const RowSource>;

size_t size_of(const Operand& operand) {
  const auto* source = std::get_if<Source>(&operand);
  return source ? (*source)->size() : std::get<Geometries>(operand).size();
}

size_t paired_rows(const Operand& a, const Operand& b) {
  const size_t rows_a = size_of(a);
  const size_t rows_b = size_of(b);
  if (rows_a != rows_b && rows_a != 1 && rows_b != 1) {
    throw InputError(
        format_text("a has {} rows and b has {}; they must be equally long, or one must be a single geometry",
                    rows_a, rows_b));
  }
  return rows_a == 1 ? rows_b : rows_a;
}

// An operand, read whole only where that pays.
class Side {
 public:
  Side(const Operand& operand, const Options& options) : options_(options) {
    if (const auto* source = std::get_if<Source>(&operand)) {
      source_ = *source;
      if (source_->shared_coordinates() || (source_->size() == 1 && !source_->has_cheap_bounds())) whole();
    } else {
      geometries_ = std::get<Geometries>(operand);
    }
  }

  const IndexedLayer& whole() {
    if (!geometries_) geometries_ = Geometries::read(source_, options_);
    return geometries_->data();
  }
  // Reads nothing more.
  RowOperand peek_rows() const {
    return geometries_ ? RowOperand{geometries_->data().view} : RowOperand{.source = source_.get()};
  }
  bool is_single_unread_row() const { return !geometries_ && source_->size() == 1; }
  RowOperand rows(Workers& workers) {
    if (geometries_ || source_->size() == 1) return {whole().view};
    if (!has_large_repeats(*source_)) return {.source = source_.get()};
    repeats_ = read_repeats(*source_, workers);
    return {repeats_.distinct.view(), repeats_.places.data()};
  }
  bool is_one_area() {
    return (geometries_ ? geometries_->size() : source_->size()) == 1 &&
           Shape(whole().view, 0).dimension() == 2;
  }
  bool is_points() {
    Layer first_rows;
    if (!geometries_) read_block(*source_, 0, std::min<size_t>(source_->size(), 16), first_rows);
    return first_rows.is_points() && whole().view.is_points();
  }

 private:
  const Options& options_;
  Source source_;
  std::optional<Geometries> geometries_;
  Repeats repeats_;
};

void evaluate_as_join(const IndexedLayer& a, const IndexedLayer& b, const PairTest& test,
                      Array<bool>& answers, Call& call) {
  const bool points_are_left = a.view.is_points();
  const bool inverts = test.predicate() == Predicate::kDisjoint;
  const LayerView& points = (points_are_left ? a : b).view;
  for (size_t row = 0; row < points.rows; ++row)
    answers[row] = inverts && points.type(row) != GeometryType::kMissing;
  with_pairs(a, b, test, call, [&](const PairStream& pairs) {
    visit_pairs(pairs, call, [&](std::span<const RowPair> found) {
      for (const RowPair pair : found) answers[points_are_left ? pair.left : pair.right] = !inverts;
    });
  });
}

// Whether the one large row of `single` need not be read, because the boxes reject it for every row of
// `other`.
bool is_single_row_rejected(const Side& single, const Side& other, size_t row_count, const PairTest& test) {
  if (!single.is_single_unread_row() || !test.uses_boxes() || row_count > kRowsForGrid) return false;
  const std::optional<Box> box = single.peek_rows().find_box(0);
  const RowOperand other_rows = other.peek_rows();
  return std::ranges::all_of(std::views::iota(size_t{0}, row_count), [&](size_t row) {
    return is_rejected_by_boxes(box, other_rows.find_box(row), test, row);
  });
}

void evaluate_on_cpu(Side& a, Side& b, const PairTest& test, Array<bool>& answers, Call& call) {
  if (is_single_row_rejected(a, b, answers.size(), test) ||
      is_single_row_rejected(b, a, answers.size(), test)) {
    std::ranges::fill(answers, test.predicate() == Predicate::kDisjoint);
  } else if (answers.size() >= kRowsForGrid && test.uses_boxes() && test.predicate() != Predicate::kDWithin &&
             ((a.is_one_area() && b.is_points()) || (b.is_one_area() && a.is_points()))) {
    evaluate_as_join(a.whole(), b.whole(), test, answers, call);
  } else {
    const RowOperand of_a = a.rows(call);
    evaluate_rows(of_a, b.rows(call), answers.size(), test, answers.data(), call);
  }
}

}  // namespace

Array<bool> evaluate(const Operand& a, const Operand& b, const Condition& condition, const Options& options) {
  const size_t rows = paired_rows(a, b);
  const PairTest test(condition, rows);
  Call call(name_of(condition.predicate), options, rows);
  Side first(a, options);
  Side second(b, options);
  Array<bool> answers(rows);
  const auto on_device = [&](Device& device) {
    evaluate_rows_on(device, first.whole(), second.whole(), rows, test, answers.data(), call);
  };
  if (condition.surface) {
    require_places(first.whole().layer, "a");
    require_places(second.whole().layer, "b");
    stay_on_cpu(call);
    evaluate_geodesic_dwithin(first.whole().view, second.whole().view, test, *condition.surface, answers,
                              call);
  } else if (!run_on_device(call, test.predicate() == Predicate::kPattern ? Kernel::kNone : Kernel::kTestRows,
                            rows, on_device)) {
    evaluate_on_cpu(first, second, test, answers, call);
  }
  call.finish();
  return answers;
}

Array<Matrix> relate(const Operand& a, const Operand& b, const Options& options) {
  const size_t rows = paired_rows(a, b);
  Call call("relate", options, rows);
  stay_on_cpu(call);
  Array<Matrix> matrices(rows);
  Side first(a, options);
  Side second(b, options);
  const RowOperand of_a = first.rows(call);
  relate_rows(of_a, second.rows(call), rows, matrices.data(), call);
  call.finish();
  return matrices;
}

}  // namespace tacheo
