// Every metric of the fit. Included once for each number type `Real`, as slide-inl.hpp is.

// atan2 to about 1e-12, for a point other than the origin.
TACHEO_REAL Real angle_of(Real y, Real x) {
  constexpr double kPi = std::numbers::pi;
  const auto is_steep = magnitude(x) < magnitude(y);
  const Real small = choose(is_steep, magnitude(x), magnitude(y));
  const Real large = choose(is_steep, magnitude(y), magnitude(x));
  // Turning back by 45 degrees leaves a tangent under 0.42, where the series is quick.
  const auto is_turned = large * Real(std::numbers::sqrt2 - 1) < small;
  const Real tangent = choose(is_turned, small - large, small) / choose(is_turned, small + large, large);
  const Real square = Real(0.0) - tangent * tangent;
  Real series = Real(1.0 / 25);
  for (int power = 23; power > 0; power -= 2) series = mul_add(series, square, Real(1.0 / power));
  Real angle = mul_add(series, tangent, choose(is_turned, Real(kPi / 4), Real(0.0)));
  angle = choose(is_steep, Real(kPi / 2) - angle, angle);
  angle = choose(x < Real(0.0), Real(kPi) - angle, angle);
  return choose(y < Real(0.0), Real(0.0) - angle, angle);
}

TACHEO_REAL Real sign_beyond(Real value, Real threshold) {
  return choose(threshold < value, Real(1.0),
                choose(value < Real(0.0) - threshold, Real(-1.0), value - value));
}

TACHEO_REAL Real shape_class(Real mean, Real spread, Real threshold, Real noise) {
  const Real larger = sign_beyond(mean + spread, threshold);
  const Real smaller = sign_beyond(mean - spread, threshold);
  const Real lean = sign_beyond(mean, noise);
  const Real saddle = choose(magnitude(lean) < Real(0.5), Real(-4.0), Real(-2.0) * lean);
  // The sum of the signs is 2 in a bowl, 1 in a valley and 0 on a plane.
  const Real sum = larger + smaller;
  const Real other = Real(0.0) - choose(Real(1.5) < magnitude(sum), Real(1.5) * sum, sum);
  return choose(larger * smaller < Real(0.0), saddle, other);
}

// Calls out.put(metric, value) or out.put_root(metric, square) for each wanted metric. coefficient(which) is
// read only where it is needed. Metrics outside kPossible are compiled out.
template <MetricSet kPossible, class Read, class Out>
TACHEO_REAL void compute_metrics(const MetricRequest& request, const RowScale& scale, Read coefficient,
                                 const Out& out) {
  using M = Metric;
  constexpr double kDegrees = 180 / std::numbers::pi;
  const MetricSet wanted = request.wanted & kPossible;
  const auto wants = [wanted](M first, M last) { return (wanted & set_of(first, last)) != 0; };
#define TACHEO_PUT(metric, value) \
  if (wanted & set_of(M::metric)) out.put(M::metric, value)

  const Real zero(0.0);
  const Real one(1.0);
  const Real half(0.5);
  const Real p = mul_add(coefficient(kX), Real(scale.x), zero);
  // The coefficients of y may be numbers even where the window is not whole.
  const Real zero_if_whole = coefficient(kX) - coefficient(kX);
  const Real q = mul_add(coefficient(kY), Real(scale.y), zero_if_whole);
  const Real gradient = mul_add(p, p, q * q);
  const auto unless_flat = [&](Real value) TACHEO_REAL_LAMBDA {
    return choose(Real(request.flat_square) < gradient, value, Real(kNoData));
  };
  TACHEO_PUT(kFittedSurface, coefficient(kLevel) * Real(scale.z));
  TACHEO_PUT(kDzDx, p);
  TACHEO_PUT(kDzDy, q);
  if (wanted & set_of(M::kSlope)) out.put_root(M::kSlope, gradient);
  TACHEO_PUT(kSlopeDegrees, angle_of(root(gradient), one) * Real(kDegrees));
  if (wants(M::kAspectRadians, M::kAspectDegrees)) {
    const Real angle = angle_of(zero - p, zero - q);
    const Real aspect = unless_flat(choose(angle < zero, angle + Real(2 * std::numbers::pi), angle));
    TACHEO_PUT(kAspectRadians, aspect);
    TACHEO_PUT(kAspectDegrees, aspect * Real(kDegrees));
  }
  if (!(wanted & kSecondOrder)) return;

  const Real r = coefficient(kXX) * Real(scale.xx);
  const Real t = mul_add(coefficient(kYY), Real(scale.yy), zero_if_whole);
  TACHEO_PUT(kD2zDx2, r);
  TACHEO_PUT(kD2zDy2, t);
  TACHEO_PUT(kLaplacian, r + t);
  if (!(wanted & kWithTwist)) return;

  const Real s = mul_add(coefficient(kXY), Real(scale.xy), zero_if_whole);
  const Real hessian = r * t - s * s;
  TACHEO_PUT(kD2zDxDy, s);
  TACHEO_PUT(kHessianDeterminant, hessian);
  TACHEO_PUT(kA, half * r);
  TACHEO_PUT(kB, half * t);
  TACHEO_PUT(kC, s);
  TACHEO_PUT(kD, p);
  TACHEO_PUT(kE, q);
  TACHEO_PUT(kF, coefficient(kLevel) * Real(scale.z));
  if (!(wanted & (set_of(M::kMeanCurvature, M::kRotor) | kShapeLayers))) return;

  const Real per_w = one / (one + gradient);
  const Real per_root_w = root(per_w);
  const Real pq = p * q;
  const Real across = q * q * r - (pq + pq) * s + p * p * t;
  const Real mean = half * (across + r + t) * per_w * per_root_w;
  TACHEO_PUT(kMeanCurvature, mean);
  TACHEO_PUT(kGaussianCurvature, hessian * per_w * per_w);

  Real spread = zero;
  if (wants(M::kMaximumCurvature, M::kShapeIndex) ||
      wants(M::kHorizontalExcessCurvature, M::kVerticalExcessCurvature) || (wanted & kShapeLayers)) {
    // sqrt(H² - K) as a sum of squares, which keeps its digits where the principal curvatures are alike.
    const Real per_stretch = one / (one + p * p);
    const Real along_x = r * per_stretch * per_root_w - mean;
    const Real shear = (s - pq * r * per_stretch) * per_w;
    spread = root(along_x * along_x + shear * shear);
    TACHEO_PUT(kMaximumCurvature, mean + spread);
    TACHEO_PUT(kMinimumCurvature, mean - spread);
    TACHEO_PUT(kCurvedness, root(mean * mean + spread * spread));
  }
  if (wants(M::kShapeIndex, M::kShapeIndex) || (wanted & kShapeLayers)) {
    const Real noise(request.noise);
    const auto is_curved = (noise < magnitude(coefficient(kXX) + coefficient(kXX))) |
                           (noise < magnitude(coefficient(kYY) + coefficient(kYY))) |
                           (noise < magnitude(coefficient(kXY)));
    TACHEO_PUT(kShapeIndex,
               choose(is_curved, angle_of(zero - mean, spread) * Real(2 / std::numbers::pi), Real(kNoData)));
    const double finest = std::fmax(std::fabs(scale.xx), std::fabs(scale.yy)) / 2;
    const Real floor = Real(request.noise * finest) * per_root_w;
    const Real threshold =
        choose(floor < Real(request.shape_threshold), Real(request.shape_threshold), floor);
    TACHEO_PUT(kShapeClass, choose(is_curved, shape_class(mean, spread, threshold, floor), mean - mean));
    const auto apply_threshold = [&](Real curvature) TACHEO_REAL_LAMBDA {
      return choose(is_curved, choose(threshold < magnitude(curvature), curvature, zero), mean - mean);
    };
    if (wants(M::kShapeGaussianCurvature, M::kShapeMeanCurvature)) {
      // The last term is NaN where the fit has no second derivatives.
      const Real maximum = apply_threshold(mean + spread) + (mean - mean);
      const Real minimum = apply_threshold(mean - spread);
      TACHEO_PUT(kShapeGaussianCurvature, maximum * minimum + zero);
      TACHEO_PUT(kShapeMeanCurvature, half * (maximum + minimum));
    }
  }
  if (!wants(M::kProfileCurvature, M::kRotor)) return;

  const Real per_gradient = unless_flat(one / gradient);
  const Real profile = (p * p * r + (pq + pq) * s + q * q * t) * per_gradient * per_w * per_root_w;
  const Real tangential = across * per_gradient * per_root_w;
  const Real twist = ((p * p - q * q) * s - pq * (r - t)) * per_gradient;
  TACHEO_PUT(kProfileCurvature, profile);
  TACHEO_PUT(kTangentialCurvature, tangential);
  TACHEO_PUT(kDifferenceCurvature, half * (profile - tangential));
  TACHEO_PUT(kHorizontalExcessCurvature, tangential - (mean - spread));
  TACHEO_PUT(kVerticalExcessCurvature, profile - (mean - spread));
  TACHEO_PUT(kAccumulationCurvature, tangential * profile);
  TACHEO_PUT(kRingCurvature, twist * twist * per_w * per_w);
  if (wants(M::kPlanCurvature, M::kPlanCurvature) || wants(M::kRotor, M::kRotor)) {
    const Real per_slope = root(per_gradient);
    TACHEO_PUT(kPlanCurvature, across * per_gradient * per_slope);
    TACHEO_PUT(kRotor, twist * per_slope);
  }
#undef TACHEO_PUT
}
