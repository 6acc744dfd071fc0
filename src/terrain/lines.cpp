#include "terrain/lines.hpp"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "terrain/lines.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tacheo::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

HWY_INLINE void copy_line(const uint8_t* from, uint8_t* to, bool bypasses_cache) {
  const hn::CappedTag<float, kLineBytes / sizeof(float)> d;
  for (size_t i = 0; i < kLineBytes; i += hn::Lanes(d) * sizeof(float)) {
    const auto values = hn::LoadU(d, reinterpret_cast<const float*>(from + i));
    auto* const out = reinterpret_cast<float*>(to + i);
    bypasses_cache ? hn::Stream(values, d, out) : hn::Store(values, d, out);
  }
}

void copy_lines(const LineBlock& given) {
  const LineBlock block = given;  // or each store could have changed it
  if (!block.is_first && !block.is_last && block.bytes == kLineBytes) {
    uint8_t* from = block.from;
    uint8_t* to = block.to;
    for (size_t row = 0; row < block.rows; ++row, from += block.from_stride, to += block.to_stride) {
      const size_t lag = reinterpret_cast<uintptr_t>(to) % kLineBytes;
      copy_line(from - lag, to - lag, block.bypasses_cache);
      if (lag > 0) copy_line(from, from - kLineBytes, false);
    }
    return;
  }
  for (size_t row = 0; row < block.rows; ++row) {
    uint8_t* const start = block.from + row * block.from_stride;
    const size_t lag = reinterpret_cast<uintptr_t>(block.to + row * block.to_stride) % kLineBytes;
    uint8_t* to = block.to + row * block.to_stride;
    size_t left = block.bytes;
    const uint8_t* from = start;
    if (!block.is_first) {
      to -= lag;
      from -= lag;
      left += lag;
    } else if (lag > 0) {
      const size_t head = std::min(kLineBytes - lag, left);
      std::memcpy(to, from, head);
      to += head;
      from += head;
      left -= head;
    }
    for (; left >= kLineBytes; left -= kLineBytes, from += kLineBytes, to += kLineBytes)
      copy_line(from, to, block.bypasses_cache);
    if (left == 0) continue;
    if (block.is_last) {
      std::memcpy(to, from, left);
    } else {
      copy_line(start + block.bytes - kLineBytes, start - kLineBytes, false);
    }
  }
}

}  // namespace tacheo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tacheo {

HWY_EXPORT(copy_lines);

void write_lines(const LineBlock& block) { HWY_DYNAMIC_DISPATCH(copy_lines)(block); }

void finish_writing_lines() { hwy::FlushStream(); }

}  // namespace tacheo
#endif
