#include "proximity/dense.hpp"

#include "exact/distance.hpp"
#include "exact/orientation.hpp"
#include "tacheo/array.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "proximity/dense.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tacheo::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

#include "proximity/lanes-inl.hpp"

// `checked` redoes, one by one, any vector with a square outside the plain range.
void distances_from(Point from, const double* xs, const double* ys, size_t count, bool checked, double* out) {
  const hn::ScalableTag<double> d;
  const size_t lanes = hn::Lanes(d);
  const auto one_by_one = [&](size_t first, size_t last) {
    for (size_t i = first; i < last; ++i) out[i] = point_distance(from, {xs[i], ys[i]});
  };
  if (count < lanes) return one_by_one(0, count);
  const auto x = hn::Set(d, from.x);
  const auto y = hn::Set(d, from.y);
  for (size_t next = 0; next < count; next += lanes) {
    const size_t i = std::min(next, count - lanes);  // the last vector overlaps the one before
    const auto square = squared_lengths(hn::Sub(x, hn::LoadU(d, xs + i)), hn::Sub(y, hn::LoadU(d, ys + i)));
    hn::StoreU(hn::Sqrt(square), d, out + i);
    if (checked && !hn::AllTrue(d, hn::And(hn::Ge(square, hn::Set(d, kSmallestPlainSquare)),
                                           hn::Le(square, hn::Set(d, kLargestPlainSquare))))) {
      one_by_one(i, i + lanes);
    }
  }
}

}  // namespace tacheo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tacheo {

HWY_EXPORT(distances_from);

void fill_distances(const LayerView& x, const LayerView& y, double* out, Workers& workers) {
  Array<double> xs(y.rows);
  Array<double> ys(y.rows);
  bool y_is_ordinary = true;
  for (size_t i = 0; i < y.rows; ++i) {
    xs[i] = y.coordinates[i].x;
    ys[i] = y.coordinates[i].y;
    y_is_ordinary &= has_ordinary_size(y.coordinates[i]);
  }
  // One huge page a block, so that no two threads wait on the same page fault.
  constexpr size_t kValuesPerBlock = size_t{1} << 18;
  workers.for_blocks(x.rows * y.rows, kValuesPerBlock, [&](Block block) {
    for (size_t at = block.first, row = at / y.rows, column = at % y.rows; at < block.last;
         ++row, column = 0) {
      const size_t count = std::min(y.rows - column, block.last - at);
      const Point from = x.coordinates[row];
      const bool checked = !(y_is_ordinary && has_ordinary_size(from));
      HWY_DYNAMIC_DISPATCH(distances_from)(from, &xs[column], &ys[column], count, checked, out + at);
      at += count;
    }
  });
}

}  // namespace tacheo
#endif
