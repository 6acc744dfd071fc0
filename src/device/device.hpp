#pragma once

#include <algorithm>
#include <atomic>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>

#include "device/kernels.hpp"
#include "device/module.h"

namespace tacheo {

// The device failed, or cannot do this. The call then falls back, or fails, as its back end requires.
class DeviceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The device is sound, but has no kernel for something that turned up in the data.
class NoKernel : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

// An open device. Any thread may use it.
class Device : public std::enable_shared_from_this<Device> {
 public:
  Device(const TacheoDevice& opened, Backend backend);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  const TacheoDevice& info() const { return module_; }
  Backend backend() const { return backend_; }
  bool has(Kernel kernel) const { return module_.kernels >> std::to_underlying(kernel) & 1; }
  // A device does not survive fork().
  bool is_inherited() const;

  void* allocate(size_t bytes);
  void release(void* buffer, size_t bytes) noexcept;
  // What was free when the device was opened, less what Tacheo holds now.
  uint64_t spare_bytes() const {
    return module_.free_bytes - std::min<uint64_t>(module_.free_bytes, held_bytes_);
  }
  void upload(int lane, void* buffer, const void* from, TacheoRows rows);
  void download(int lane, const void* buffer, void* to, TacheoRows rows);
  template <class Arguments>
  Arguments run(Arguments arguments, int lane = 0) {
    run_kernel(Arguments::kKernel, &arguments, lane);
    return arguments;
  }

  // While this is not negative, each kernel is waited for and its time added.
  std::atomic<double> kernel_seconds{-1};

 private:
  void run_kernel(Kernel kernel, void* arguments, int lane);
  void require_own() const;

  TacheoDevice module_;
  Backend backend_;
  int generation_;
  std::atomic<uint64_t> held_bytes_{0};
};

template <class T>
class DeviceArray {
 public:
  DeviceArray() = default;
  DeviceArray(Device& device, size_t size)
      : device_(&device),
        buffer_(size == 0 ? nullptr : static_cast<T*>(device.allocate(size * sizeof(T))),
                Release{device.shared_from_this(), size * sizeof(T)}) {}
  DeviceArray(Device& device, std::span<const T> values) : DeviceArray(device, values.size()) {
    upload(values);
  }

  // A handle for a kernel's arguments; null if the array is empty.
  T* get() const { return buffer_.get(); }

  void upload(std::span<const T> values, int lane = 0) const {
    upload_rows(values.data(), 1, values.size(), values.size(), lane);
  }
  void download(std::span<T> values, int lane = 0) const {
    download_rows(values.data(), 1, values.size(), values.size(), lane);
  }
  void upload_rows(const T* from, size_t rows, size_t columns, size_t stride, int lane = 0) const {
    if (rows * columns > 0)
      device_->upload(lane, get(), from, {rows, columns * sizeof(T), stride * sizeof(T)});
  }
  void download_rows(T* to, size_t rows, size_t columns, size_t stride, int lane = 0) const {
    if (rows * columns > 0)
      device_->download(lane, get(), to, {rows, columns * sizeof(T), stride * sizeof(T)});
  }

 private:
  struct Release {
    std::shared_ptr<Device> device;
    size_t bytes;
    void operator()(T* buffer) const { device->release(buffer, bytes); }
  };

  Device* device_ = nullptr;
  std::unique_ptr<T, Release> buffer_;
};

}  // namespace tacheo
