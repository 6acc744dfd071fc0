#include "cuda/launch.hpp"

namespace tacheo::cuda {

// The number type of the shared terrain code, one cell at a time.
using Real = double;
#define TACHEO_REAL TACHEO_ITEM
#define TACHEO_REAL_LAMBDA
#define TACHEO_UNROLL

TACHEO_ITEM Real mul_add(Real a, Real b, Real c) { return std::fma(a, b, c); }
TACHEO_ITEM Real root(Real a) { return std::sqrt(a); }
TACHEO_ITEM Real magnitude(Real a) { return std::fabs(a); }
TACHEO_ITEM Real choose(bool which, Real yes, Real no) { return which ? yes : no; }

#include "terrain/formulas-inl.hpp"
#include "terrain/slide-inl.hpp"

// The planes that one line of windows writes, by order. Until then they hold slide()'s running sums.
struct Results {
  double* planes[3];
  size_t step;
  int first;

  TACHEO_KERNEL double& at(int order, int index) const {
    return planes[order][static_cast<size_t>(index) * step];
  }
  template <int kOrders>
  TACHEO_KERNEL void put(int index, const Cascade<kOrders>& sums) const {
    for (int order = 0; order < kOrders; ++order) at(order, first + index) = sums.of[order];
  }
  template <int kOrders>
  TACHEO_KERNEL void get(int index, Cascade<kOrders>& sums) const {
    for (int order = 0; order < kOrders; ++order) sums.of[order] = at(order, first + index);
  }
};

// A thread takes one window, or one block where sums slide.
TACHEO_ITEM uint32_t windows_per_thread(const AxisWeights& axis) {
  return axis.weights ? 1 : 2 * axis.half_width + 1;
}

TACHEO_ITEM uint32_t threads_along(const AxisWeights& axis, uint32_t windows) {
  return (windows + windows_per_thread(axis) - 1) / windows_per_thread(axis);
}

template <int kOrders, bool kRelative>
TACHEO_ITEM void fit_line(const AxisWeights& axis, const double* values, const Results& out, int last) {
  slide<kOrders, kRelative>(
      axis, out.first, last,
      [&](int cell, int step) { return values[static_cast<size_t>(cell + step) * out.step]; }, out,
      [&](int i, const Moments<kOrders>& sums, Real reference) {
        const AxisFit fit = fit_axis(axis, sums, reference);
        out.at(0, i) = fit.mean;
        if (kOrders > 1) out.at(1, i) = fit.linear;
        if (kOrders > 2) out.at(2, i) = fit.quadratic;
      });
}

void run(int lane, FitArguments& arguments) {
  FitArguments in = arguments;
  resolve(in.heights, in.by_column, in.coefficients, in.x.weights, in.y.weights);
  const uint32_t wide = in.columns + 2 * in.x.half_width;
  const size_t plane = size_t{in.rows} * wide;
  for_each_item(lane, uint64_t{threads_along(in.y, in.rows)} * wide, [=] TACHEO_KERNEL(uint32_t i) {
    const uint32_t first = i / wide * windows_per_thread(in.y);
    double* const out = in.by_column + i % wide;
    fit_line<3, true>(in.y, in.heights + i % wide,
                      {{out, out + plane, out + 2 * plane}, wide, static_cast<int>(first)},
                      static_cast<int>(std::min(first + windows_per_thread(in.y), in.rows)));
  });
  const uint32_t across = threads_along(in.x, in.columns);
  for_each_item(lane, uint64_t{across} * in.rows, [=] TACHEO_KERNEL(uint32_t i) {
    const size_t row = i / across;
    const int first = static_cast<int>(i % across * windows_per_thread(in.x));
    const int last = static_cast<int>(std::min(first + windows_per_thread(in.x), in.columns));
    const double* const values = in.by_column + row * wide;
    const auto out = [&](Coefficient which) {
      return in.coefficients + (size_t{which} * in.rows + row) * in.columns;
    };
    fit_line<3, true>(in.x, values, {{out(kLevel), out(kX), out(kXX)}, 1, first}, last);
    fit_line<2, false>(in.x, values + plane, {{out(kY), out(kXY), nullptr}, 1, first}, last);
    fit_line<1, false>(in.x, values + 2 * plane, {{out(kYY), nullptr, nullptr}, 1, first}, last);
    for (int at = first; at < last; ++at) {
      out(kLevel)[at] =
          level_of(out(kLevel)[at], out(kXX)[at], out(kYY)[at], in.x.mean_square, in.y.mean_square);
    }
  });
}

struct CellWriter {
  const MetricArguments& in;
  uint32_t cell;

  TACHEO_KERNEL void put(Metric /*metric*/, Real value) const {
    if (in.is_double) {
      static_cast<double*>(in.out)[cell] = in.finish.apply<double>(value);
    } else {
      static_cast<float*>(in.out)[cell] = in.finish.apply<float>(value);
    }
  }
  TACHEO_KERNEL void put_root(Metric metric, Real square) const { put(metric, root(square)); }
};

void run(int lane, MetricArguments& arguments) {
  MetricArguments in = arguments;
  resolve(in.coefficients, in.scales, in.out);
  const size_t cells = size_t{in.rows} * in.columns;
  for_each_item(lane, cells, [=] TACHEO_KERNEL(uint32_t i) {
    compute_metrics<kFromFit>(
        in.request, in.scales[i / in.columns],
        [&](Coefficient which) { return in.coefficients[which * cells + i]; }, CellWriter{in, i});
  });
}

}  // namespace tacheo::cuda
