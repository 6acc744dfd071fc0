// The CUDA pipeline's platform on the host. A buffer's handle is not its address, so host code that touches
// device memory crashes, and a host pointer in a kernel's arguments is refused.
#include "cuda/platform.hpp"

#include <cstdio>
#include <cstring>
#include <map>
#include <mutex>
#include <numeric>
#include <stdexcept>
#include <vector>

#include "control.hpp"

namespace {

EmulationControl control;
std::mutex mutex;
std::map<const void*, std::vector<char>> buffers;
uintptr_t next_handle = uintptr_t{1} << 62;

void step() {
  if (control.steps++ == control.failing_step) throw std::runtime_error("injected failure");
}

std::vector<char>& memory_of(const void* buffer, size_t bytes) {
  const std::lock_guard lock(mutex);
  const auto found = buffers.find(buffer);
  if (found == buffers.end() || found->second.size() < bytes)
    throw std::logic_error("not a device buffer of that size");
  return found->second;
}

}  // namespace

extern "C" TACHEO_MODULE_EXPORT EmulationControl* tacheo_emulation_control() { return &control; }

namespace tacheo::cuda {

void describe_device(TacheoDevice& device) {
  std::snprintf(device.name, sizeof device.name, "host emulation, for tests only");
  device.kind = kTacheoEmulation;
  device.free_bytes = static_cast<uint64_t>(control.free_bytes.load());
}

void* allocate(size_t bytes) {
  step();
  const std::lock_guard lock(mutex);
  control.peak_bytes = std::max(control.peak_bytes.load(), control.live_bytes += static_cast<int64_t>(bytes));
  void* handle = nullptr;
  next_handle += 4096;
  std::memcpy(&handle, &next_handle, sizeof handle);
  buffers[handle].assign(bytes, '\xAB');
  return handle;
}

void release(void* buffer) noexcept {
  const std::lock_guard lock(mutex);
  control.live_bytes -= static_cast<int64_t>(buffers.extract(buffer).mapped().size());
}

void upload(int /*lane*/, void* buffer, const void* from, TacheoRows rows) {
  step();
  control.uploaded_bytes += static_cast<int64_t>(rows.count * rows.bytes);
  char* to = memory_of(buffer, rows.count * rows.bytes).data();
  for (size_t row = 0; row < rows.count; ++row)
    std::memcpy(to + row * rows.bytes, static_cast<const char*>(from) + row * rows.host_stride, rows.bytes);
}

void download(int /*lane*/, const void* buffer, void* to, TacheoRows rows) {
  step();
  if (rows.count == 0) return;
  const char* from = memory_of(buffer, rows.count * rows.bytes).data();
  for (size_t row = 0; row < rows.count; ++row)
    std::memcpy(static_cast<char*>(to) + row * rows.host_stride, from + row * rows.bytes, rows.bytes);
  if (control.corrupts_downloads) *static_cast<char*>(to) ^= 1;
}

void* address_of(const void* buffer) { return buffer ? memory_of(buffer, 0).data() : nullptr; }

uint64_t begin_launch(uint64_t count) {
  step();
  uint64_t stride = count * 5 / 8 + 2;
  while (std::gcd(stride, count) != 1) ++stride;
  return stride;
}

}  // namespace tacheo::cuda
