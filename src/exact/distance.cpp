#include "exact/distance.hpp"

#include <bit>
#include <cstdint>

namespace tacheo {

RadiusTest RadiusTest::of(double dist) {
  const double scale = dist < 0x1p-400 ? kScaleUp : dist > 0x1p500 ? kScaleDown : 1;
  // Positive doubles are ordered as their bits are, and the root never falls as the square rises.
  uint64_t within = 0;
  auto beyond = std::bit_cast<uint64_t>(kInfinity);
  while (beyond - within > 1) {
    const uint64_t middle = within + (beyond - within) / 2;
    (std::sqrt(std::bit_cast<double>(middle)) / scale <= dist ? within : beyond) = middle;
  }
  return {dist, scale, std::bit_cast<double>(within)};
}

}  // namespace tacheo
