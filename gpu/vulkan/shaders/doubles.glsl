// IEEE doubles as 64-bit integers, rounded to nearest even. Metal has no doubles, and shader compilers
// simplify away the error terms of float pairs.
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

layout(local_size_x = 64) in;

struct Point {
  uint64_t x;
  uint64_t y;
};

const uint64_t kSign = 0x8000000000000000ul;
const uint64_t kHidden = 0x0010000000000000ul;
const uint64_t kInfinity = 0x7FF0000000000000ul;

uint64_t magnitude(uint64_t value) { return value & ~kSign; }

int exponent_of(uint64_t value) { return max(int(magnitude(value) >> 52), 1); }

uint64_t digits_of(uint64_t value) { return (value & (kHidden - 1ul)) | (magnitude(value) >= kHidden ? kHidden : 0ul); }

// Integers in the order of the doubles; both zeros get the same key.
uint64_t key_of(uint64_t value) { return value >= kSign ? kSign - magnitude(value) : kSign + value; }

// The lowest bit remembers whether anything was shifted out.
uint64_t shifted_down(uint64_t digits, int places) {
  if (places > 62) return digits != 0ul ? 1ul : 0ul;
  return digits >> places | ((digits & ((1ul << places) - 1ul)) != 0ul ? 1ul : 0ul);
}

// The double nearest to digits / 2^61, scaled by the biased exponent. `digits` is not 0.
uint64_t rounded(int exponent, uint64_t digits) {
  uint high = uint(digits >> 32);
  int top = high != 0u ? 32 + findMSB(high) : findMSB(uint(digits));
  int shift = min(61 - top, exponent - 1);
  digits = shift < 0 ? shifted_down(digits, -shift) : digits << shift;
  uint64_t bits = (uint64_t(exponent - shift - 1) << 52) + ((digits + 0xFFul + (digits >> 9 & 1ul)) >> 9);
  return bits < kInfinity ? bits : kInfinity;
}

// At most one may be infinite.
uint64_t sum(uint64_t a, uint64_t b) {
  uint64_t large = magnitude(a) < magnitude(b) ? b : a;
  uint64_t small = magnitude(a) < magnitude(b) ? a : b;
  if (magnitude(large) == kInfinity) return large;
  uint64_t aligned = shifted_down(digits_of(small) << 9, exponent_of(large) - exponent_of(small));
  uint64_t digits = (a ^ b) >= kSign ? (digits_of(large) << 9) - aligned : (digits_of(large) << 9) + aligned;
  return digits == 0ul ? 0ul : (large & kSign) | rounded(exponent_of(large), digits);
}

uint64_t difference(uint64_t a, uint64_t b) { return sum(a, b ^ kSign); }

// For a value whose square is a normal number.
uint64_t square(uint64_t value) {
  uint64_t high = digits_of(value) >> 32;
  uint64_t low = digits_of(value) & 0xFFFFFFFFul;
  uint64_t middle = 2ul * high * low + (low * low >> 32);
  uint64_t lost = (low * low & 0xFFFFFFFFul) != 0ul ? 1ul : 0ul;
  return rounded(2 * exponent_of(value) - 1023, ((high * high << 21) + (middle >> 11)) | (shifted_down(middle & 0x7FFul, 11) | lost));
}

// Of a positive normal number, one bit at a time.
uint64_t root(uint64_t value) {
  int exponent = exponent_of(value) + 1023;
  uint64_t rest = digits_of(value) << (10 + (exponent & 1));
  uint64_t digits = 0ul;
  uint64_t remainder = 0ul;
  for (int i = 0; i < 55; ++i) {
    remainder = remainder << 2 | rest >> 62;
    rest <<= 2;
    uint64_t trial = digits << 2 | 1ul;
    bool fits = remainder >= trial;
    remainder -= fits ? trial : 0ul;
    digits = digits << 1 | (fits ? 1ul : 0ul);
  }
  return rounded(exponent >> 1, digits << 7 | (remainder != 0ul ? 1ul : 0ul));
}

// The keys of a coordinate minus and plus the reach. Rounding never reorders, so nothing in reach is lost.
struct Range {
  uint64_t low;
  uint64_t high;
};

Range around(uint64_t value, uint64_t reach) { return Range(key_of(difference(value, reach)), key_of(sum(value, reach))); }

// Moves `first` to the first index before `last` at which `holds`, written in terms of `at`, fails.
#define SKIP_WHILE(first, last, holds) \
  for (uint end = last; first < end;) {  \
    uint at = first + (end - first) / 2u; \
    if (holds) first = at + 1u; else end = at; \
  }
