// Included once for each SIMD target, inside that target's namespace.

// squared_length() in vectors. A template from outside the target's namespace could not use its instructions.
template <class V>
HWY_INLINE V squared_lengths(V dx, V dy) {
  return hn::Add(hn::Mul(dx, dx), hn::Mul(dy, dy));
}
