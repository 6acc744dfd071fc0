// How work is cut to fit `tile_bytes`, for every device back end.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "device/device.hpp"
#include "runtime/call.hpp"

namespace tacheo {

inline constexpr uint64_t kMaxWave = uint64_t{1} << 20;

inline uint64_t budget_of(const Device& device, const Call& call) {
  return std::min({call.options().tile_bytes, device.info().max_buffer_bytes,
                   std::max<uint64_t>(device.spare_bytes() / 4, 1 << 20)});
}

// How many items of a size fit in `bytes` and in one wave, up to `wanted`; never none.
inline uint32_t items_within(const Device& device, uint64_t bytes, uint64_t bytes_each, uint64_t wanted) {
  return static_cast<uint32_t>(
      std::max<uint64_t>(1, std::min({bytes / bytes_each, wanted, kMaxWave, device.info().max_items})));
}

// Numbers the candidates of a batch of runs or probes, whose sizes a kernel has counted.
class WavePlan {
 public:
  static constexpr uint64_t kBytesPerRun = sizeof(uint32_t) + sizeof(uint64_t);

  WavePlan(Device& device, size_t most_runs) : sizes(device, most_runs), ends(device, most_runs) {}

  // Calls wave(first, count) until all the candidates of the first `runs` runs are done. Returns how many.
  template <class Wave>
  uint64_t for_each_wave(size_t runs, uint32_t wave_size, Wave wave) {
    host_sizes_.resize(runs);
    host_ends_.resize(runs);
    sizes.download(host_sizes_);
    std::inclusive_scan(host_sizes_.begin(), host_sizes_.end(), host_ends_.begin(), std::plus<>(),
                        uint64_t{0});
    ends.upload(host_ends_);
    for (uint64_t first = 0; first < host_ends_.back(); first += wave_size) {
      Workers::checkpoint();
      wave(first, static_cast<uint32_t>(std::min<uint64_t>(wave_size, host_ends_.back() - first)));
    }
    return host_ends_.back();
  }

  const DeviceArray<uint32_t> sizes;
  const DeviceArray<uint64_t> ends;

 private:
  std::vector<uint32_t> host_sizes_;
  std::vector<uint64_t> host_ends_;
};

// Points side by side, whatever their layout was.
inline void upload_points(Coordinates from, size_t count, const DeviceArray<Point>& to,
                          std::vector<Point>& scratch, int lane = 0) {
  if (from.interleaved()) return to.upload({reinterpret_cast<const Point*>(from.x), count}, lane);
  scratch.resize(count);
  for (size_t i = 0; i < count; ++i) scratch[i] = from[i];
  to.upload(scratch, lane);
}

}  // namespace tacheo
