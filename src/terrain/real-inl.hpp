// `Real` for one SIMD target, included inside its namespace: two vectors, so that chains of work overlap.

#include "terrain/vector-inl.hpp"

inline constexpr int kLanes = 2 * kWidth;

struct Real {
  Real() = default;
  HWY_INLINE explicit Real(double value) : low(hn::Set(Tag(), value)), high(low) {}
  HWY_INLINE Real(Vector low, Vector high) : low(low), high(high) {}
  HWY_INLINE static Real load(const double* from) {
    return {hn::LoadU(Tag(), from), hn::LoadU(Tag(), from + kWidth)};
  }
  HWY_INLINE void store(double* to) const {
    hn::StoreU(low, Tag(), to);
    hn::StoreU(high, Tag(), to + kWidth);
  }

  Vector low;
  Vector high;
};

struct Truth {
  hn::Mask<Tag> low;
  hn::Mask<Tag> high;
};

HWY_INLINE Real operator+(Real a, Real b) { return {hn::Add(a.low, b.low), hn::Add(a.high, b.high)}; }
HWY_INLINE Real operator-(Real a, Real b) { return {hn::Sub(a.low, b.low), hn::Sub(a.high, b.high)}; }
HWY_INLINE Real operator*(Real a, Real b) { return {hn::Mul(a.low, b.low), hn::Mul(a.high, b.high)}; }
HWY_INLINE Real operator/(Real a, Real b) { return {hn::Div(a.low, b.low), hn::Div(a.high, b.high)}; }
HWY_INLINE Truth operator<(Real a, Real b) { return {hn::Lt(a.low, b.low), hn::Lt(a.high, b.high)}; }
HWY_INLINE Truth operator|(Truth a, Truth b) { return {hn::Or(a.low, b.low), hn::Or(a.high, b.high)}; }
HWY_INLINE Truth is_number(Real a) { return {hn::Eq(a.low, a.low), hn::Eq(a.high, a.high)}; }
HWY_INLINE Real root(Real a) { return {hn::Sqrt(a.low), hn::Sqrt(a.high)}; }
HWY_INLINE Real magnitude(Real a) { return {hn::Abs(a.low), hn::Abs(a.high)}; }
HWY_INLINE Real larger(Real a, Real b) { return {hn::Max(a.low, b.low), hn::Max(a.high, b.high)}; }
HWY_INLINE Real mul_add(Real a, Real b, Real c) {
  return {hn::MulAdd(a.low, b.low, c.low), hn::MulAdd(a.high, b.high, c.high)};
}
HWY_INLINE Real choose(Truth which, Real yes, Real no) {
  return {hn::IfThenElse(which.low, yes.low, no.low), hn::IfThenElse(which.high, yes.high, no.high)};
}
