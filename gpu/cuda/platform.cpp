#include <cuda_runtime.h>

#include <array>
#include <cstdio>
#include <stdexcept>
#include <string>

#include "cuda/platform.hpp"

namespace tacheo::cuda {
namespace {

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // or the next call would report it again
  throw std::runtime_error(cudaGetErrorString(status));
}

struct Streams {
  std::array<cudaStream_t, 2> of_lane{};

  ~Streams() {
    for (const cudaStream_t stream : of_lane) {
      if (stream) cudaStreamDestroy(stream);
    }
  }
};

void copy(int lane, void* to, size_t to_stride, const void* from, size_t from_stride, TacheoRows rows,
          cudaMemcpyKind kind) {
  const auto stream = static_cast<cudaStream_t>(stream_of(lane));
  if (rows.count == 1 || (rows.count > 1 && to_stride == from_stride)) {
    check(cudaMemcpyAsync(to, from, rows.count * rows.bytes, kind, stream));
  } else if (rows.count > 1) {
    check(cudaMemcpy2DAsync(to, to_stride, from, from_stride, rows.bytes, rows.count, kind, stream));
  }
  check(cudaStreamSynchronize(stream));
}

}  // namespace

void describe_device(TacheoDevice& device) {
  // Asked first, since with no driver an allocation reports only a lack of memory.
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver) {
    throw std::runtime_error("there is no NVIDIA driver, or it is too old for CUDA " +
                             std::to_string(CUDART_VERSION / 1000));
  }
  check(status);
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, 0));
  size_t free_bytes = 0;
  size_t total_bytes = 0;
  check(cudaMemGetInfo(&free_bytes, &total_bytes));
  std::snprintf(device.name, sizeof device.name, "%s", properties.name);
  device.kind = kTacheoGpu;
  device.free_bytes = free_bytes;
}

void* allocate(size_t bytes) {
  void* buffer = nullptr;
  check(cudaMalloc(&buffer, bytes));
  return buffer;
}

void release(void* buffer) noexcept { cudaFree(buffer); }

void upload(int lane, void* buffer, const void* from, TacheoRows rows) {
  copy(lane, buffer, rows.bytes, from, rows.host_stride, rows, cudaMemcpyHostToDevice);
}

void download(int lane, const void* buffer, void* to, TacheoRows rows) {
  copy(lane, to, rows.host_stride, buffer, rows.bytes, rows, cudaMemcpyDeviceToHost);
}

void* address_of(const void* buffer) { return const_cast<void*>(buffer); }

void* stream_of(int lane) {
  thread_local Streams streams;
  cudaStream_t& stream = streams.of_lane[lane];
  if (!stream) check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return stream;
}

uint64_t begin_launch(uint64_t /*count*/) { return 1; }

}  // namespace tacheo::cuda
