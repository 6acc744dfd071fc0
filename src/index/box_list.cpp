#include "index/box_list.hpp"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "index/box_list.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tacheo::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

uint32_t find_overlapping(const float (*sides)[BoxList::kMostBoxes], uint32_t count,
                          const BoxList::Sides& window, uint32_t* found) {
  const hn::CappedTag<float, 16> d;
  const auto min_x = hn::Set(d, window[0]);
  const auto min_y = hn::Set(d, window[1]);
  const auto max_x = hn::Set(d, window[2]);
  const auto max_y = hn::Set(d, window[3]);
  uint32_t size = 0;
  for (uint32_t first = 0; first < count; first += hn::MaxLanes(d)) {
    const auto side = [&](int which) HWY_ATTR { return hn::Load(d, sides[which] + first); };
    const auto overlaps = hn::And(hn::And(hn::Le(side(0), max_x), hn::Le(side(1), max_y)),
                                  hn::And(hn::Le(min_x, side(2)), hn::Le(min_y, side(3))));
    if (hn::AllFalse(d, overlaps)) continue;
    uint8_t bits[8] = {};
    hn::StoreMaskBits(d, overlaps, bits);
    for (unsigned hits = bits[0] | bits[1] << 8U; hits != 0; hits &= hits - 1)
      found[size++] = first + std::countr_zero(hits);
  }
  return size;
}

}  // namespace tacheo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tacheo {

HWY_EXPORT(find_overlapping);

uint32_t BoxList::find(const Box& window, uint32_t* found) const {
  return window.overlaps(whole_)
             ? HWY_DYNAMIC_DISPATCH(find_overlapping)(sides_, padded_, narrowed(window), found)
             : 0;
}

}  // namespace tacheo
#endif
