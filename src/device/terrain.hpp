#pragma once

#include <vector>

#include "device/device.hpp"
#include "runtime/call.hpp"
#include "terrain/compute.hpp"

namespace tacheo {

// Devices fit whole windows, and have none of the layers that come straight from the heights.
inline bool has_kernels_for(const TerrainJob& job) {
  return !job.wants(~kFromFit) && job.settings.edges == Edges::kNoData;
}

// What `auto` weighs. Only the wavelet's work grows faster than the copying.
uint64_t device_work(const TerrainJob& job, const Window& window);

// Fits tile by tile, and fetches each tile's metrics one at a time.
void compute_fitted_layers_on(Device& device, const Heights& heights, const TerrainTarget& target,
                              double peak, Call& call);

// A whole raster's coefficients in tiles, which stay on the device while it has room. The rest wait on the
// host.
class DeviceFit {
 public:
  DeviceFit(Device& device, const Heights& heights, const TerrainJob& job, Call& call);

  Device& device() const { return *device_; }
  void compute(const TerrainTarget& target, double peak, Call& call) const;
  void fetch(CoefficientRows planes) const;

 private:
  struct Tile {
    Window window;
    DeviceArray<double> on_device;
    Array<double> on_host;
  };

  std::shared_ptr<Device> device_;
  std::vector<Tile> tiles_;
};

}  // namespace tacheo
