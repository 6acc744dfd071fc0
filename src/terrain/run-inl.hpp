// The sums of a run of windows along one axis, in each lane. A run has a fixed length, so that its loops
// unroll and its sums stay in registers. Included inside a SIMD target's namespace.

#include "terrain/vector-inl.hpp"

struct Real {
  Real() = default;
  HWY_INLINE explicit Real(double value) : lanes(hn::Set(Tag(), value)) {}
  HWY_INLINE explicit Real(Vector lanes) : lanes(lanes) {}
  HWY_INLINE static Real load(const double* from) { return Real(hn::LoadU(Tag(), from)); }
  HWY_INLINE void store(double* to) const { hn::StoreU(lanes, Tag(), to); }

  Vector lanes;
};

HWY_INLINE Real operator+(Real a, Real b) { return Real(hn::Add(a.lanes, b.lanes)); }
HWY_INLINE Real operator-(Real a, Real b) { return Real(hn::Sub(a.lanes, b.lanes)); }
HWY_INLINE Real operator*(Real a, Real b) { return Real(hn::Mul(a.lanes, b.lanes)); }
HWY_INLINE Real mul_add(Real a, Real b, Real c) { return Real(hn::MulAdd(a.lanes, b.lanes, c.lanes)); }

#include "terrain/slide-inl.hpp"
// After the moments that it stores.
#include "terrain/run-queue-inl.hpp"

inline constexpr int kShortRun = 8;

// A block of windows that slide together can be no longer than one window.
enum class Summing : uint8_t { kThreeCells, kWeighted, kHalfRuns, kShortRuns, kLongRuns, kQueuedRuns };

inline Summing summing_for(const AxisWeights& axis) {
  using enum Summing;
  if (axis.weights) return axis.is_three_cells() ? kThreeCells : kWeighted;
  if (2 * axis.half_width < kLongRun) return 2 * axis.half_width < kShortRun ? kHalfRuns : kShortRuns;
  return shared_runs(axis) == 0 ? kLongRuns : kQueuedRuns;
}

constexpr size_t run_of(Summing summing) { return summing < Summing::kLongRuns ? kShortRun : kLongRun; }

struct AxisRuns {
  explicit AxisRuns(const FitAxis& axis) : weights(axis.weights()) {}

  AxisWeights weights;
  Summing summing = summing_for(weights);
  size_t run = run_of(summing);
  size_t halo = size_t{2} * weights.half_width;
  int runs = shared_runs(weights);
};

// Calls use(summing) with a constant.
template <Summing kCandidate = Summing::kThreeCells, class Use>
HWY_INLINE void with_summing(Summing summing, Use use) {
  if (summing == kCandidate) return use(std::integral_constant<Summing, kCandidate>());
  if constexpr (kCandidate != Summing::kQueuedRuns)
    with_summing<static_cast<Summing>(static_cast<int>(kCandidate) + 1)>(summing, use);
}

template <int kOrders>
struct HeldSums {
  HWY_INLINE void put(int index, const Cascade<kOrders>& sums) { held[index] = sums; }
  HWY_INLINE void get(int index, Cascade<kOrders>& sums) const { sums = held[index]; }

  Cascade<kOrders> held[kLongRun];
};

// Calls store(window, sums, reference) for each window of a run in turn.
template <Summing kSumming, int kOrders, bool kRelative, class Load, class Store>
HWY_INLINE void sum_run(const AxisWeights& axis, bool is_first, const RunQueue<kOrders, kRelative>& queue,
                        Load load, Store store) {
  constexpr int kHalfRun = kShortRun / 2;
  HeldSums<kOrders> kept;
  if constexpr (kSumming == Summing::kThreeCells) {
    constexpr double kOnes[] = {1, 1};
    convolve<kOrders, kRelative, kShortRun>({1, kOnes, 2.0 / 3}, 0, load, store);
  } else if constexpr (kSumming == Summing::kWeighted) {
    convolve<kOrders, kRelative, kHalfRun>(axis, 0, load, store);
    convolve<kOrders, kRelative, kHalfRun>(axis, kHalfRun, load, store);
  } else if constexpr (kSumming == Summing::kHalfRuns) {
    slide_block<kOrders, kRelative>(axis, 0, kHalfRun, load, kept, store);
    slide_block<kOrders, kRelative>(axis, kHalfRun, kHalfRun, load, kept, store);
  } else if constexpr (kSumming == Summing::kQueuedRuns) {
    if (is_first) RunQueue<kOrders, kRelative>::prime(queue, 2 * axis.half_width, load);
    slide_block<kOrders, kRelative>(axis, 0, kLongRun, load, kept, store, queue);
  } else {
    slide_block<kOrders, kRelative>(axis, 0, run_of(kSumming), load, kept, store);
  }
}

// Takes a value for each window of a run, and stores each square of them transposed: a row for each lane.
template <size_t kStride>
struct Turner {
  HWY_INLINE void put(int window, Real value) {
    square[window % kWidth] = value.lanes;
    if (window % kWidth == kWidth - 1) store_transposed(square, to + window / kWidth * square_step, kStride);
  }

  double* to;
  size_t square_step;
  Vector square[kWidth];
};
