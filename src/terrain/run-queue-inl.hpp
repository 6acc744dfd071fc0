// What a wide window keeps from one run of kLongRun windows to the next. Included after slide-inl.hpp.

inline constexpr int kLongRun = 16;

// How many earlier runs of cells lie in all the windows of a run.
inline int shared_runs(const AxisWeights& axis) {
  return axis.weights ? 0 : std::max(0, (2 * axis.half_width + 1) / kLongRun - 1);
}

// Up to three sums, and their reference.
inline constexpr size_t kSlotValues = size_t{4} * kWidth;

// The sums of the shared runs, as a queue that only ever adds. The older runs are held as totals up to the
// end of their round, and the newer ones as one total since. Each total is a cascade that runs leftward.
template <int kOrders, bool kRelative>
struct RunQueue {
  using Sums = Cascade<kOrders>;

  // Pushes the runs that come before the first pivot.
  template <class Load>
  static HWY_NOINLINE void prime(RunQueue queue, int pivot, Load load) {
    for (; queue.slot < queue.runs; ++queue.slot) {
      const int first = pivot - (queue.runs - queue.slot) * kLongRun;
      const Real reference = load(first, 0);
      Sums sums = Sums::none();
      for (int i = 0; i < kLongRun; ++i) sums.add(counted_from<kRelative>(reference, load(first, i)));
      queue.push(sums, reference);
    }
  }

  HWY_INLINE int cells() const { return runs * kLongRun; }

  HWY_INLINE void get(Sums& left, Real reference) const {
    left = counted_anew(slot, runs - slot, reference);
    if (slot > 0) append(left, runs - slot, counted_anew(runs, slot, reference));
  }

  HWY_INLINE void push(const Sums& right, Real reference) const {
    const Sums sums = reversed(right);
    put(slot, sums, reference);
    if (slot + 1 == runs) {
      for (int later = slot; later > 0; --later) extend(later - 1, 1, later, runs - later);
    } else if (slot == 0) {
      put(runs, sums, reference);
    } else {
      extend(runs, slot, slot, 1);
    }
  }

  double* values;  // runs + 1 slots
  size_t slot_stride;
  int runs;
  int slot;  // how many runs have been pushed, modulo `runs`

 private:
  // One run's sums, had its cells come in the other order.
  HWY_INLINE static Sums reversed(Sums sums) {
    constexpr double kEnd = kLongRun + 1;
    if constexpr (kOrders > 2) {
      sums.of[2] =
          mul_add(Real(kEnd * (kEnd + 1) / 2), sums.of[0], mul_add(Real(-kEnd - 1), sums.of[1], sums.of[2]));
    }
    if constexpr (kOrders > 1) sums.of[1] = Real(kEnd) * sums.of[0] - sums.of[1];
    return sums;
  }

  // Extends a total over `length` runs by the one that follows it.
  HWY_INLINE static void append(Sums& sums, int length, const Sums& next) {
    const double cells = length * kLongRun;
    const double factors[3] = {1, cells, cells * (cells + 1) / 2};
    TACHEO_UNROLL
    for (int order = 0; order < kOrders; ++order) {
      TACHEO_UNROLL
      for (int lower = 0; lower <= order; ++lower)
        sums.of[order] = mul_add(Real(factors[order - lower]), next.of[lower], sums.of[order]);
    }
  }

  HWY_INLINE double* at(int place, int value) const {
    return values + place * slot_stride + ptrdiff_t{value} * kWidth;
  }
  HWY_INLINE Real reference_at(int place) const { return Real::load(at(place, kOrders)); }

  HWY_INLINE Sums sums_at(int place) const {
    Sums sums;
    TACHEO_UNROLL
    for (int order = 0; order < kOrders; ++order) sums.of[order] = Real::load(at(place, order));
    return sums;
  }

  HWY_INLINE void put(int place, const Sums& sums, Real reference) const {
    TACHEO_UNROLL
    for (int order = 0; order < kOrders; ++order) sums.of[order].store(at(place, order));
    if (kRelative) reference.store(at(place, kOrders));
  }

  // A total over `length` runs, with its differences taken from another reference.
  HWY_INLINE Sums counted_anew(int place, int length, Real reference) const {
    Sums sums = sums_at(place);
    if (kRelative) {
      const double cells = length * kLongRun;
      const double of_ones[3] = {cells, cells * (cells + 1) / 2, cells * (cells + 1) * (cells + 2) / 6};
      const Real rise = reference_at(place) - reference;
      TACHEO_UNROLL
      for (int order = 0; order < kOrders; ++order)
        sums.of[order] = mul_add(Real(of_ones[order]), rise, sums.of[order]);
    }
    return sums;
  }

  HWY_INLINE void extend(int place, int length, int other, int other_length) const {
    const Real reference = kRelative ? reference_at(place) : Real(0.0);
    Sums sums = sums_at(place);
    append(sums, length, counted_anew(other, other_length, reference));
    put(place, sums, reference);
  }
};
