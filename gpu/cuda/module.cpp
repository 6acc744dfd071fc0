#include "cuda/pipelines.hpp"
#include "cuda/platform.hpp"
#include "guarded.hpp"

namespace tacheo::cuda {
namespace {

using Kernels = KernelList<CopyArguments, DistanceArguments, RunArguments, FilterArguments, RowArguments,
                           CountArguments, CandidateArguments, FitArguments, MetricArguments>;

}  // namespace
}  // namespace tacheo::cuda

const char* tacheo_module_marker() { return "tacheo module cuda" TACHEO_MODULE_MARKER; }

const char* tacheo_module_open(const char* /*backend*/, TacheoDevice* device) {
  using tacheo::guarded;
  namespace here = tacheo::cuda;
  device->has_doubles = 1;
  device->kernels = here::Kernels::kBits;
  device->max_buffer_bytes = uint64_t{1} << 34;  // keeps every launch under 2^31 items
  device->max_items = uint64_t{1} << 30;
  device->close = [](void*) {};
  device->allocate = [](void*, uint64_t bytes, void** buffer) {
    return guarded([&] { *buffer = here::allocate(bytes); });
  };
  device->release = [](void*, void* buffer) { here::release(buffer); };
  device->upload = [](void*, int32_t lane, void* buffer, const void* from, TacheoRows rows) {
    return guarded([&] { here::upload(lane, buffer, from, rows); });
  };
  device->download = [](void*, int32_t lane, const void* buffer, void* to, TacheoRows rows) {
    return guarded([&] { here::download(lane, buffer, to, rows); });
  };
  device->run = [](void*, int32_t lane, int32_t kernel, void* arguments) {
    return guarded(
        [&] { here::Kernels::visit(kernel, arguments, [lane](auto& in) { here::run(lane, in); }); });
  };
  return guarded([&] { here::describe_device(*device); });
}
