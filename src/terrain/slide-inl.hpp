// Window moments along one axis. Included once for each number type `Real`: a SIMD target's lanes, or a
// device's double.
//
// No sum is ever taken back. Every window of a block holds the block's pivot cell, and is one running sum
// leading away from the pivot to the left plus one to the right. So the cost does not depend on the width,
// a result depends only on its own window, an invalid cell spoils exactly the windows that hold it, and
// differences from the pivot make level ground exactly level.

// The sums of w z times 1, k, (k² - mean_square) / 2, k³ / 6 and so on, where k counts from the centre.
template <int kOrders>
struct Moments {
  // The two cells `k` either side of the centre, by their sum and difference.
  template <bool kIsFirst>
  TACHEO_REAL void add_pair(Real even, Real odd, int k, const AxisWeights& axis) {
    const double weight = axis.weights[k];
    double power = weight;
    TACHEO_UNROLL
    for (int order = 0; order < kOrders; ++order, power *= k * (1.0 / order)) {
      const Real factor(order == 2 ? power - weight * (axis.mean_square / 2) : power);
      const Real value = order % 2 ? odd : even;
      of[order] = kIsFirst ? factor * value : mul_add(factor, value, of[order]);
    }
  }

  Real of[kOrders];
};

// Running sums of running sums. With j = 1 for the last cell added, 2 for the one before and so on, they are
// the sums of z times 1, j, j (j + 1) / 2 and so on.
template <int kOrders>
struct Cascade {
  TACHEO_REAL static Cascade none() {
    Cascade sums;
    TACHEO_UNROLL
    for (int order = 0; order < kOrders; ++order) sums.of[order] = Real(0.0);
    return sums;
  }

  TACHEO_REAL void add(Real value) {
    TACHEO_UNROLL
    for (int order = 0; order < kOrders; ++order) value = of[order] = of[order] + value;
  }

  Real of[kOrders];
};

// Of the window whose first cell `left` has reached, and whose last cell `right` has.
template <int kOrders>
TACHEO_REAL Moments<kOrders> moments_of(const Cascade<kOrders>& left, const Cascade<kOrders>& right,
                                        const AxisWeights& axis) {
  Moments<kOrders> sums;
  // k is j - half_width - 1 on the left, and its negative on the right. These make k^power / power! of the
  // cascade's polynomials.
  double factors[kOrders];
  TACHEO_UNROLL
  for (int power = 0; power < kOrders; ++power) {
    const auto both = [&](int order) TACHEO_REAL_LAMBDA {
      return power % 2 ? left.of[order] - right.of[order] : left.of[order] + right.of[order];
    };
    factors[power] = 1;
    sums.of[power] = both(power);
    TACHEO_UNROLL
    for (int order = power - 1; order >= 0; --order) {
      const double raised = order > 0 ? order * factors[order - 1] : 0;
      factors[order] = (raised - (axis.half_width + 1 + order) * factors[order]) / power;
      const double constant = power == 2 && order == 0 ? axis.mean_square / 2 : 0;
      sums.of[power] = mul_add(Real(factors[order] - constant), both(order), sums.of[power]);
    }
  }
  return sums;
}

// With kRelative, the sums are of differences from one of the window's cells.
template <bool kRelative>
TACHEO_REAL Real counted_from(Real reference, Real value) {
  return kRelative ? value - reference : value;
}

// For blocks that add up every cell of their windows themselves.
struct NoRuns {
  TACHEO_REAL int cells() const { return 0; }
  template <class Sums>
  TACHEO_REAL void get(Sums& /*left*/, Real /*reference*/) const {}
  template <class Sums>
  TACHEO_REAL void push(const Sums& /*right*/, Real /*reference*/) const {}
};

// Windows first to first + count - 1, where count is at most the window's width. Window i covers the
// cells i to i + 2 half_width, and load(cell, step) reads the cell that is `step` further on. `kept` holds
// `count` cascades for a while. `runs` may already have the sums of some cells left of the pivot.
template <int kOrders, bool kRelative, class Load, class Kept, class Store, class Runs = NoRuns>
TACHEO_REAL void slide_block(const AxisWeights& axis, int first, int count, Load& load, Kept& kept,
                             Store& store, const Runs& runs = {}) {
  const int pivot = first + 2 * axis.half_width;
  const Real reference = load(pivot, 0);
  const auto value = [&](int cell, int step)
                         TACHEO_REAL_LAMBDA { return counted_from<kRelative>(reference, load(cell, step)); };
  auto left = Cascade<kOrders>::none();
  runs.get(left, reference);
  for (int step = pivot - first - 1 - runs.cells(); step >= count - 1; --step) left.add(value(first, step));
  kept.put(count - 1, left);
  TACHEO_UNROLL
  for (int step = count - 2; step >= 0; --step) {
    left.add(value(first, step));
    kept.put(step, left);
  }
  auto right = Cascade<kOrders>::none();
  TACHEO_UNROLL
  for (int step = 0; step < count; ++step) {
    if (step > 0 || !kRelative) right.add(value(pivot, step));  // the pivot's own difference is 0
    kept.get(step, left);
    store(first + step, moments_of(left, right, axis), kRelative ? reference : Real(0.0));
  }
  runs.push(right, reference);
}

// Windows first to first + kCount - 1 under any symmetric weights, at a cost that grows with the width.
template <int kOrders, bool kRelative, int kCount, class Load, class Store>
TACHEO_REAL void convolve(const AxisWeights& axis, int first, Load& load, Store& store) {
  const int middle = first + axis.half_width;
  Moments<kOrders> sums[kCount];
  Real twice_centre[kCount];
  const auto add_pairs = [&](auto is_first, int k) TACHEO_REAL_LAMBDA {
    TACHEO_UNROLL
    for (int i = 0; i < kCount; ++i) {
      const Real after = load(middle + k, i);
      const Real before = load(middle - k, i);
      sums[i].template add_pair<is_first>(counted_from<kRelative>(twice_centre[i], after + before),
                                          after - before, k, axis);
    }
  };
  TACHEO_UNROLL
  for (int i = 0; i < kCount; ++i) twice_centre[i] = load(middle, i) + load(middle, i);
  add_pairs(std::true_type(), 1);
  for (int k = 2; k <= axis.half_width; ++k) add_pairs(std::false_type(), k);
  TACHEO_UNROLL
  for (int i = 0; i < kCount; ++i) {
    const Real centre = load(middle, i);
    if (!kRelative) sums[i].of[0] = sums[i].of[0] + centre;
    if constexpr (!kRelative && kOrders > 2)
      sums[i].of[2] = mul_add(Real(-axis.mean_square / 2), centre, sums[i].of[2]);
    store(first + i, sums[i], kRelative ? centre : Real(0.0));
  }
}

// Calls store(window, sums, reference) for the windows first to last - 1, for each of which `kept` has room.
// Blocks start at `first`.
template <int kOrders, bool kRelative, class Load, class Kept, class Store>
TACHEO_REAL void slide(const AxisWeights axis, int first, int last, Load load, Kept kept, Store store) {
  for (; axis.weights && first < last; ++first) convolve<kOrders, kRelative, 1>(axis, first, load, store);
  for (const int width = 2 * axis.half_width + 1; first < last; first += width) {
    slide_block<kOrders, kRelative>(axis, first, last - first < width ? last - first : width, load, kept,
                                    store);
  }
}

// One axis's share of the fit: z is about mean + linear k + quadratic (k² - mean_square).
struct AxisFit {
  Real mean;
  Real linear;
  Real quadratic;
};

// The fitted height at the centre, from the window's mean.
TACHEO_REAL Real level_of(Real mean, Real xx, Real yy, double mean_square_x, double mean_square_y) {
  return mul_add(Real(-mean_square_x), xx, mul_add(Real(-mean_square_y), yy, mean));
}

template <int kOrders>
TACHEO_REAL AxisFit fit_axis(const AxisWeights& axis, const Moments<kOrders>& sums, Real reference) {
  // The plain sum is finite only if every cell is, so this is 0 for a whole window and NaN for any other.
  const Real zero = sums.of[0] - sums.of[0];
  AxisFit fit{mul_add(sums.of[0], Real(axis.per_weight), reference), zero, zero};
  if constexpr (kOrders > 1) fit.linear = mul_add(sums.of[1], Real(axis.per_linear), zero);
  if constexpr (kOrders > 2) fit.quadratic = mul_add(sums.of[2], Real(axis.per_quadratic), zero);
  return fit;
}
