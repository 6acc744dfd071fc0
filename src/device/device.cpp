#include "device/device.hpp"

#include <chrono>

#include "runtime/fork.hpp"

namespace tacheo {
namespace {

void check(const char* failure) {
  if (failure) throw DeviceError(std::string("the device failed: ") + failure);
}

}  // namespace

Device::Device(const TacheoDevice& opened, Backend backend)
    : module_(opened), backend_(backend), generation_(fork_generation()) {}

Device::~Device() {
  if (!is_inherited()) module_.close(module_.context);
}

bool Device::is_inherited() const { return generation_ != fork_generation(); }

void Device::require_own() const {
  if (is_inherited()) throw DeviceError("the data is on a device that belongs to the parent process");
}

void* Device::allocate(size_t bytes) {
  require_own();
  void* buffer = nullptr;
  check(module_.allocate(module_.context, bytes, &buffer));
  held_bytes_ += bytes;
  return buffer;
}

void Device::release(void* buffer, size_t bytes) noexcept {
  held_bytes_ -= bytes;
  if (!is_inherited()) module_.release(module_.context, buffer);
}

void Device::upload(int lane, void* buffer, const void* from, TacheoRows rows) {
  check(module_.upload(module_.context, lane, buffer, from, rows));
}

void Device::download(int lane, const void* buffer, void* to, TacheoRows rows) {
  require_own();
  check(module_.download(module_.context, lane, buffer, to, rows));
}

void Device::run_kernel(Kernel kernel, void* arguments, int lane) {
  const auto start = std::chrono::steady_clock::now();
  check(module_.run(module_.context, lane, std::to_underlying(kernel), arguments));
  if (kernel_seconds < 0) return;
  download(lane, nullptr, nullptr, {});
  kernel_seconds =
      kernel_seconds + std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace tacheo
