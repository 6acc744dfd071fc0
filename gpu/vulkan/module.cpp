#include "device/module.h"

#include <cstdio>
#include <cstring>
#include <string_view>

#include "device/kernels.hpp"
#include "guarded.hpp"
#include "vulkan/context.hpp"
// Compiled from shaders/.
#include "distances.spv.h"
#include "filter_points.spv.h"
#include "find_runs.spv.h"

namespace tacheo::vulkan {
namespace {

// macOS ends a command that holds the GPU for long.
constexpr uint64_t kMetalItems = 65536;
constexpr uint64_t kOtherItems = uint64_t{1} << 20;

// Each `constants` is laid out as its shader's Arguments are.
class Kernels {
 public:
  explicit Kernels(bool needs_metal) : context(needs_metal) {}

  void run(const DistanceArguments& in) {
    const std::array constants{in.rows * in.columns, in.columns};
    launch(distances_, {in.x, in.y, in.out}, constants, constants[0]);
  }

  void run(const RunArguments& in) {
    const struct {
      double reach;
      uint32_t count, cut_count, slots, unused;
    } constants{in.reach, in.query_count * in.slots, in.cut_count, in.slots, 0};
    launch(find_runs_, {in.queries, in.targets, in.cuts, in.strip_starts, in.run_starts, in.run_sizes},
           constants, constants.count);
  }

  void run(FilterArguments& in) {
    const struct {
      double reach;
      uint64_t first;
      uint32_t count, run_count, slots, target_count;
    } constants{in.reach, in.first, in.count, in.run_count, in.slots, in.target_count};
    in.kept_count = launch(filter_points_, {in.queries, in.targets, in.run_starts, in.run_ends, in.kept},
                           constants, in.count);
  }

  Context context;

 private:
  template <class Constants>
  uint32_t launch(VkPipeline pipeline, const Context::Bindings& buffers, const Constants& constants,
                  uint32_t items) {
    return context.run(pipeline, buffers, std::as_bytes(std::span(&constants, 1)), items);
  }

  VkPipeline distances_ = context.compile(spirv_distances);
  VkPipeline find_runs_ = context.compile(spirv_find_runs);
  VkPipeline filter_points_ = context.compile(spirv_filter_points);
};

using Supported = KernelList<DistanceArguments, RunArguments, FilterArguments>;

Kernels& kernels_in(void* context) { return *static_cast<Kernels*>(context); }

char* bytes_of(const void* buffer) { return static_cast<char*>(static_cast<const Buffer*>(buffer)->bytes); }

void describe(const PhysicalDevice& physical, TacheoDevice& device) {
  std::snprintf(device.name, sizeof device.name, "%s", physical.properties.deviceName);
  device.kind = physical.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? kTacheoSoftware : kTacheoGpu;
  device.has_doubles = 0;
  device.kernels = Supported::kBits;
  device.free_bytes =
      physical.memory.memoryHeaps[physical.memory.memoryTypes[physical.memory_type(~0U)].heapIndex].size;
  // No device may limit one allocation to less than 1 GiB.
  device.max_buffer_bytes =
      std::min<uint64_t>(physical.properties.limits.maxStorageBufferRange, uint64_t{1} << 30);
  device.max_items = physical.is_metal ? kMetalItems : kOtherItems;
}

}  // namespace
}  // namespace tacheo::vulkan

const char* tacheo_module_marker() { return "tacheo module vulkan" TACHEO_MODULE_MARKER; }

const char* tacheo_module_open(const char* backend, TacheoDevice* device) {
  using namespace tacheo::vulkan;
  using tacheo::guarded;
  device->close = [](void* context) { delete &kernels_in(context); };
  device->allocate = [](void* context, uint64_t bytes, void** buffer) {
    return guarded([&] { *buffer = kernels_in(context).context.allocate(bytes).release(); });
  };
  device->release = [](void*, void* buffer) { delete static_cast<Buffer*>(buffer); };
  device->upload = [](void*, int32_t, void* buffer, const void* from, TacheoRows rows) -> const char* {
    for (uint64_t row = 0; row < rows.count; ++row)
      std::memcpy(bytes_of(buffer) + row * rows.bytes,
                  static_cast<const char*>(from) + row * rows.host_stride, rows.bytes);
    return nullptr;
  };
  device->download = [](void*, int32_t, const void* buffer, void* to, TacheoRows rows) -> const char* {
    for (uint64_t row = 0; row < rows.count; ++row)
      std::memcpy(static_cast<char*>(to) + row * rows.host_stride, bytes_of(buffer) + row * rows.bytes,
                  rows.bytes);
    return nullptr;
  };
  device->run = [](void* context, int32_t, int32_t kernel, void* arguments) {
    return guarded(
        [&] { Supported::visit(kernel, arguments, [&](auto& in) { kernels_in(context).run(in); }); });
  };
  return guarded([&] {
    auto kernels = std::make_unique<Kernels>(std::string_view(backend) == "metal");
    describe(kernels->context.physical(), *device);
    device->context = kernels.release();
  });
}
