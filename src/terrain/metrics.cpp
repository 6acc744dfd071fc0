#include "terrain/metrics.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "terrain/metrics.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tacheo::HWY_NAMESPACE {

#include "terrain/real-inl.hpp"
// After the number type that they are written in.
#include "terrain/formulas-inl.hpp"

// Calls use(tag, floats, first_lane) for the fewest vectors that hold the rounded lanes.
template <class Use>
HWY_INLINE void as_floats(Real value, Use use) {
  const hn::Rebind<float, Tag> half;
#if HWY_TARGET == HWY_SCALAR
  use(half, hn::DemoteTo(half, value.low), 0);
  use(half, hn::DemoteTo(half, value.high), kWidth);
#else
  const hn::Repartition<float, Tag> whole;
  use(whole, hn::Combine(whole, hn::DemoteTo(half, value.high), hn::DemoteTo(half, value.low)), 0);
#endif
}

struct PlaneWriter {
  template <class D>
  HWY_INLINE void store(hn::Vec<D> values, D d, hn::TFromD<D>* to) const {
    bypasses_cache ? hn::Stream(values, d, to) : hn::StoreU(values, d, to);
  }

  HWY_INLINE void put(Metric metric, Real value) const {
    const MetricPlane plane = planes[std::to_underlying(metric)];
    if (plane.is_double) {
      store(value.low, Tag(), static_cast<double*>(plane.data) + at);
      return store(value.high, Tag(), static_cast<double*>(plane.data) + at + kWidth);
    }
    as_floats(value, [&](auto d, auto floats, int lane)
                         HWY_ATTR { store(floats, d, static_cast<float*>(plane.data) + at + lane); });
  }

  // A float's root is several times quicker, and as good for a float if the square is in range.
  HWY_INLINE void put_root(Metric metric, Real square) const {
    const MetricPlane plane = planes[std::to_underlying(metric)];
    if (plane.is_double) return put(metric, root(square));
    bool in_range = true;
    as_floats(square, [&](auto d, auto floats, int lane) HWY_ATTR {
      store(hn::Sqrt(floats), d, static_cast<float*>(plane.data) + at + lane);
      in_range &=
          hn::AllFalse(d, hn::Or(hn::Lt(floats, hn::Set(d, 1e-36F)), hn::Gt(floats, hn::Set(d, 1e36F))));
    });
    if (HWY_LIKELY(in_range)) return;
    const Real unless_level = choose(Real(0.0) < square, square, Real(1.0));
    const Truth is_extreme = (unless_level < Real(1e-36)) | (Real(1e36) < square);
    if (hn::AllFalse(Tag(), hn::Or(is_extreme.low, is_extreme.high))) return;
    double roots[kLanes];
    choose(is_extreme, root(square), Real(0.0)).store(roots);
    for (int lane = 0; lane < kLanes; ++lane) {
      if (roots[lane] > 0) static_cast<float*>(plane.data)[at + lane] = static_cast<float>(roots[lane]);
    }
  }

  const MetricPlane* HWY_RESTRICT planes;
  size_t at;
  bool bypasses_cache;
};

template <MetricSet kPossible>
HWY_NOINLINE void compute_cells(const MetricRequest& given, const RowScale* scales,
                                const CoefficientRows& block, size_t rows, size_t columns,
                                const MetricPlanes& planes) {
  // Copies, which no store can change.
  const MetricRequest request = given;
  const CoefficientRows coefficients = block;
  const size_t first = planes.first;
  const size_t stride = planes.stride;
  const bool bypasses_cache = planes.bypasses_cache;
  for (size_t row = 0; row < rows; ++row) {
    for (size_t i = 0; i < columns; i += kLanes) {
      const auto read = [&](Coefficient which)
                            HWY_ATTR { return Real::load(coefficients.at(row, which) + i); };
      compute_metrics<kPossible>(request, scales[row], read,
                                 PlaneWriter{planes.of.data(), first + row * stride + i, bypasses_cache});
    }
  }
}

// The commonest metrics cost less than asking whether each of the others is wanted.
void compute_block(const MetricRequest& request, const RowScale* scales, const CoefficientRows& coefficients,
                   size_t rows, size_t columns, const MetricPlanes& planes) {
  constexpr MetricSet kCommon = set_of(Metric::kSlope) | set_of(Metric::kLaplacian);
  const auto compute = request.wanted & ~kCommon ? compute_cells<kFromFit> : compute_cells<kCommon>;
  compute(request, scales, coefficients, rows, columns, planes);
}

}  // namespace tacheo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tacheo {

HWY_EXPORT(compute_block);

void metrics_of_block(const MetricRequest& request, const RowScale* scales,
                      const CoefficientRows& coefficients, size_t rows, size_t columns,
                      const MetricPlanes& planes) {
  HWY_DYNAMIC_DISPATCH(compute_block)(request, scales, coefficients, rows, columns, planes);
}

}  // namespace tacheo
#endif
