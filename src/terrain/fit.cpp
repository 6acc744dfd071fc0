// The fit of whole windows, a block of cells at a time: down its columns, and then, turned on its side,
// along its rows. Sums run across SIMD lanes in neither pass, and nothing between the two leaves the cache.
#include "terrain/fit.hpp"

#include <algorithm>
#include <bit>

#include "runtime/memory.hpp"
#include "runtime/workers.hpp"
#include "terrain/lines.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "terrain/fit.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tacheo::HWY_NAMESPACE {
namespace {

#include "terrain/run-inl.hpp"
// After the runs that it sums.
#include "terrain/columns-inl.hpp"

constexpr size_t kBlockPlane = stride_for(kLongRun * kBlockColumns);

// Which coefficients the wanted metrics need.
enum class Detail : uint8_t { kGradient, kBends, kAll };

// Asks for the first kOrders moments of one of the columns' terms.
template <int kOrders, size_t kTerm>
struct Term {};

// The coefficients of one run along the rows. sum(term, store) gives each window's moments to `store`.
template <Detail kDetail, class Sum>
HWY_INLINE void fit_run(const AxisWeights& x, const AxisWeights& y, double* out, Sum sum) {
  constexpr bool kHasBends = kDetail != Detail::kGradient;
  constexpr bool kHasAll = kDetail == Detail::kAll;
  Turner<kBlockColumns> planes[kCoefficients];
  TACHEO_UNROLL
  for (size_t which = 0; which < kCoefficients; ++which) planes[which] = {out + which * kBlockPlane, kWidth};
  sum(Term<2 + kHasBends, 0>(), [&](int column, const auto& sums, Real reference) HWY_ATTR {
    const AxisFit fit = fit_axis(x, sums, reference);
    if (kHasAll) planes[kLevel].put(column, fit.mean);
    planes[kX].put(column, fit.linear);
    if (kHasBends) planes[kXX].put(column, fit.quadratic);
  });
  sum(Term<1 + kHasAll, 1>(), [&](int column, const auto& sums, Real) HWY_ATTR {
    planes[kY].put(column, sums.of[0] * Real(x.per_weight * y.per_linear));
    if constexpr (kHasAll) planes[kXY].put(column, sums.of[1] * Real(x.per_linear * y.per_linear));
  });
  if constexpr (kHasBends) {
    sum(Term<1, 2>(), [&](int column, const auto& sums, Real) HWY_ATTR {
      planes[kYY].put(column, sums.of[0] * Real(x.per_weight * y.per_quadratic));
    });
  }
}

class TileFit {
 public:
  TileFit(const Heights& heights, const FitShape& shape, MetricSet wanted, const Window& tile,
          FitScratch& scratch)
      : heights_(heights),
        shape_(shape),
        tile_(tile),
        scratch_(scratch),
        wanted_(wanted),
        x_(shape.x),
        y_(shape.y),
        columns_(heights, tile, x_, y_, scratch),
        row_runs_(scratch.row_runs.get(y_.run / kWidth * row_queues_size())),
        block_{scratch.block.get(kCoefficients * kBlockPlane), kBlockColumns, kBlockPlane} {}

  void run(TakeBlock take) {
    if (shape_.edges == Edges::kFit) return run_with_refits(take);
    for (size_t top = 0; top < tile_.rows; top += y_.run) fit_band(top, take);
  }

 private:
  // Incomplete windows are refitted in blocks as large as a window, so several whole bands are kept.
  void run_with_refits(TakeBlock take) {
    const size_t step = round_up(std::min(tile_.rows, y_.halo + 1), kMostLanes);
    const size_t stride = stride_for(tile_.columns);
    const CoefficientRows out{scratch_.coefficients.get(step * kCoefficients * stride),
                              kCoefficients * stride, stride};
    for (size_t first = 0; first < tile_.rows; first += step) {
      const Window area{tile_.row + first, tile_.column, std::min(step, tile_.rows - first), tile_.columns};
      for (size_t top = first; top < first + area.rows; top += y_.run) {
        fit_band(top, [&](const Window& block, const CoefficientRows& values) {
          values.copy_to(out.from(block.row - area.row, block.column - area.column), block.rows,
                         round_up(block.columns, kMostLanes));
        });
      }
      fit_partial_windows(heights_, shape_, area, out, scratch_.partial);
      take(area, out);
    }
  }

  void fit_band(size_t top, TakeBlock take) {
    if (tile_.columns > kBlockColumns) Workers::checkpoint();
    band_rows_ = std::min(y_.run, tile_.rows - top);
    slot_ = 0;
    columns_.begin_band(top);
    for (size_t left = 0; left < tile_.columns; left += kBlockColumns) {
      const size_t columns = std::min(kBlockColumns, tile_.columns - left);
      fit_block(left, columns);
      take({tile_.row + top, tile_.column + left, band_rows_, columns}, block_);
    }
  }

  void fit_block(size_t left, size_t columns) {
    columns_.fit_up_to(left + columns + x_.halo);
    with_summing(x_.summing, [&](auto summing) HWY_ATTR {
      if (wanted_ & (kWithTwist | kWithLevel)) return fit_along_rows<summing, Detail::kAll>(left, columns);
      if (wanted_ & kSecondOrder) return fit_along_rows<summing, Detail::kBends>(left, columns);
      fit_along_rows<summing, Detail::kGradient>(left, columns);
    });
    for (size_t row = 0; wanted_ & kWithLevel && row < band_rows_; ++row) {
      for (size_t column = 0; column < columns; column += kWidth) {
        const auto get = [&](Coefficient which)
                             HWY_ATTR { return Real::load(block_.at(row, which) + column); };
        level_of(get(kLevel), get(kXX), get(kYY), x_.weights.mean_square, y_.weights.mean_square)
            .store(block_.at(row, kLevel) + column);
      }
    }
  }

  size_t row_queues_size() const { return size_t{3} * (x_.runs + 1) * kSlotValues; }

  template <Summing kSumming, Detail kDetail>
  HWY_NOINLINE HWY_FLATTEN void fit_along_rows(size_t left, size_t columns) {
    const AxisWeights x = x_.weights;
    const AxisWeights y = y_.weights;
    const size_t mask = columns_.ring_mask();
    const int runs = x_.runs;
    int slot = 0;
    for (size_t group = 0; group * kWidth < band_rows_; ++group) {
      const double* const ring = columns_.ring(group);
      double* const queues = row_runs_ + group * row_queues_size();
      double* out = block_.at(group * kWidth, 0);
      slot = slot_;
      for (size_t first = left; first < left + columns; first += run_of(kSumming), out += run_of(kSumming)) {
        const auto sum = [&]<int kOrders, size_t kTerm>(Term<kOrders, kTerm>, auto store) HWY_ATTR {
          const RunQueue<kOrders, kTerm == 0> queue{queues + kTerm * kSlotValues, 3 * kSlotValues, runs,
                                                    slot};
          const auto load = [=](int column, int further) HWY_ATTR {
            return Real::load(ring + (((first + column) & mask) + further) * kRingColumn + kTerm * kWidth);
          };
          sum_run<kSumming>(x, first == 0, queue, load, store);
        };
        fit_run<kDetail>(x, y, out, sum);
        slot = slot + 1 < runs ? slot + 1 : 0;
      }
    }
    slot_ = slot;
  }

  const Heights& heights_;
  const FitShape& shape_;
  const Window& tile_;
  FitScratch& scratch_;
  MetricSet wanted_;
  AxisRuns x_;
  AxisRuns y_;
  ColumnFits columns_;
  double* row_runs_;
  CoefficientRows block_;

  size_t band_rows_ = 0;
  int slot_ = 0;  // of the rows' queues
};

void fit_whole_tile(const Heights& heights, const FitShape& shape, MetricSet wanted, const Window& tile,
                    FitScratch& scratch, TakeBlock take) {
  TileFit(heights, shape, wanted, tile, scratch).run(take);
}

}  // namespace
}  // namespace tacheo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tacheo {

HWY_EXPORT(fit_whole_tile);

void fit_tile(const Heights& heights, const FitShape& shape, MetricSet wanted, const Window& tile,
              FitScratch& scratch, TakeBlock take) {
  HWY_DYNAMIC_DISPATCH(fit_whole_tile)(heights, shape, wanted, tile, scratch, take);
}

}  // namespace tacheo
#endif
