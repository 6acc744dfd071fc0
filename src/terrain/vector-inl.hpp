// One SIMD target's vector of doubles, included inside its namespace.

namespace hn = hwy::HWY_NAMESPACE;

#undef TACHEO_REAL
#undef TACHEO_REAL_LAMBDA
#define TACHEO_REAL HWY_INLINE
#define TACHEO_REAL_LAMBDA HWY_ATTR
// GCC keeps an array of vectors in registers only if the loops over it are unrolled early.
#if HWY_COMPILER_GCC_ACTUAL
#define TACHEO_UNROLL _Pragma("GCC unroll 16")
#else
#define TACHEO_UNROLL
#endif

using Tag = hn::CappedTag<double, kMostLanes / 2>;
using Vector = hn::Vec<Tag>;
inline constexpr int kWidth = static_cast<int>(hn::MaxLanes(Tag()));

// The even or the odd 16-byte blocks of two vectors, in order. Highway 1.0 has no such operation.
template <bool kOdd>
HWY_INLINE Vector every_other_block(Vector first, Vector second) {
#if HWY_TARGET <= HWY_AVX3
  return Vector{_mm512_shuffle_f64x2(first.raw, second.raw, kOdd ? 0xdd : 0x88)};
#elif HWY_TARGET == HWY_AVX2
  return kOdd ? hn::ConcatUpperUpper(Tag(), second, first) : hn::ConcatLowerLower(Tag(), second, first);
#else
  return kOdd ? second : first;
#endif
}

// Stores the transpose of a square of kWidth vectors, which it uses up.
HWY_INLINE void store_transposed(Vector* rows, double* to, size_t stride) {
  const Tag d;
#if HWY_TARGET != HWY_SCALAR
  // The first round deals out values, and the others blocks, into even and odd places.
  TACHEO_UNROLL
  for (int apart = 1; apart < kWidth; apart *= 2) {
    Vector dealt[kWidth];
    TACHEO_UNROLL
    for (int pair = 0; pair < kWidth / 2; ++pair) {
      const Vector upper = rows[2 * pair];
      const Vector lower = rows[2 * pair + 1];
      dealt[pair] =
          apart == 1 ? hn::InterleaveLower(d, upper, lower) : every_other_block<false>(upper, lower);
      dealt[pair + kWidth / 2] =
          apart == 1 ? hn::InterleaveUpper(d, upper, lower) : every_other_block<true>(upper, lower);
    }
    TACHEO_UNROLL
    for (int i = 0; i < kWidth; ++i) rows[i] = dealt[i];
  }
#endif
  TACHEO_UNROLL
  for (int i = 0; i < kWidth; ++i) hn::StoreU(rows[i], d, to + i * stride);
}
