#include "device/dispatch.hpp"

#include <hwy/targets.h>

#include <algorithm>

#include "device/crossover.hpp"
#include "device/loader.hpp"
#include "device/self_test.hpp"
#include "tacheo/format.hpp"

namespace tacheo {
namespace {

constexpr std::array kDeviceBackends{Backend::kCuda, Backend::kMetal, Backend::kVulkan};
constexpr const char* kNoKernelReason = "no kernel for this call";

std::atomic<bool> any_device_is_gpu{false};

bool wins(Backend backend, Kernel kernel, uint64_t work_per_thread) {
  return any_device_is_gpu || std::ranges::any_of(kCrossovers, [&](const Crossover& from) {
           return from.backend == backend && from.kernel == kernel &&
                  work_per_thread >= from.work_per_cpu_thread;
         });
}

// The error is the reason why the device cannot run the call.
std::expected<void, std::string> check_device(const Opened& opened, Kernel kernel, bool must_be_gpu) {
  if (!opened.device) return std::unexpected(opened.reason);
  if (must_be_gpu && opened.device->info().kind != kTacheoGpu && !any_device_is_gpu)
    return std::unexpected(std::string(opened.device->info().name) + " is not a GPU");
  if (!opened.device->has(kernel)) return std::unexpected(kNoKernelReason);
  return must_be_gpu ? run_self_test_once(*opened.device) : SelfTestResult();
}

// With no device, `reason` says why, or is empty if the CPU is simply the choice.
Opened choose(const Call& call, Kernel kernel, uint64_t work, Device* resident) {
  const Backend requested = call.requested();
  const bool takes_any = requested == Backend::kAuto || requested == Backend::kGpu;
  if (resident && (takes_any || requested == resident->backend()))
    return {true, resident->shared_from_this(), ""};
  std::string reasons;
  for (const Backend backend : kDeviceBackends) {
    if (takes_any ? requested == Backend::kAuto && !wins(backend, kernel, work / call.size())
                  : requested != backend)
      continue;
    Opened opened = open_device(backend);
    const auto usable = check_device(opened, kernel, takes_any);
    if (usable) return opened;
    reasons += takes_any
                   ? format_text("{}{}: {}", reasons.empty() ? "" : "; ", name_of(backend), usable.error())
                   : usable.error();
  }
  return {false, nullptr, requested == Backend::kAuto ? "" : reasons};
}

std::string describe_cpu() {
  const int64_t targets = hwy::SupportedTargets() & HWY_TARGETS;
  return format_text("{} thread{}, {}", default_threads(), default_threads() == 1 ? "" : "s",
                     hwy::TargetName(targets & -targets));
}

}  // namespace

bool run_on_device(Call& call, Kernel kernel, uint64_t work, FunctionRef<void(Device&)> use,
                   Device* resident) {
  if (call.requested() == Backend::kCpu) return false;
  const Opened chosen = choose(call, kernel, work, resident);
  if (!chosen.device) {
    if (!chosen.reason.empty()) call.fall_back(chosen.reason);
    return false;
  }
  Device& device = *chosen.device;
  try {
    use(device);
    call.ran_on(device.info().kind == kTacheoEmulation ? "emulation" : name_of(device.backend()));
    return true;
  } catch (const NoKernel& lack) {
    call.fall_back(lack.what());
  } catch (const DeviceError& failure) {
    forget_device(device.backend());
    call.fall_back(failure.what());
  }
  return false;
}

void stay_on_cpu(Call& call) {
  run_on_device(call, Kernel::kNone, 0, [](Device&) {});
}

void treat_any_device_as_gpu(bool treat) { any_device_is_gpu = treat; }

std::vector<BackendInfo> backends() {
  std::vector<BackendInfo> all{{Backend::kCpu, true, true, describe_cpu(), ""}};
  for (const Backend backend : kDeviceBackends) {
    const Opened opened = open_device(backend);
    all.push_back({backend, opened.compiled, opened.device != nullptr,
                   opened.device ? opened.device->info().name : "", opened.reason});
  }
  return all;
}

}  // namespace tacheo
