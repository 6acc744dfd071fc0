// The two parallel steps that every kernel is made of, on CCCL's Thrust.
#pragma once

#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

#include "cuda/pipelines.hpp"
#include "cuda/platform.hpp"

#ifdef __CUDACC__
#define TACHEO_KERNEL __host__ __device__
#else
#define TACHEO_KERNEL
#endif

namespace tacheo::cuda {

namespace thrust = THRUST_NS_QUALIFIER;

// Turns the handles in a kernel's arguments into addresses.
template <class... T>
void resolve(T*&... buffers) {
  ((buffers = static_cast<T*>(address_of(buffers))), ...);
}

#ifdef __CUDACC__
// Thrust's own scratch, from the stream's pool: cudaMalloc would stall the whole device.
struct PoolAllocator {
  using value_type = char;
  cudaStream_t stream;

  char* allocate(std::ptrdiff_t bytes) const {
    void* block = nullptr;
    const cudaError_t status = cudaMallocAsync(&block, bytes, stream);
    if (status != cudaSuccess) throw thrust::system_error(status, thrust::cuda_category());
    return static_cast<char*>(block);
  }
  void deallocate(char* block, size_t /*bytes*/) const { cudaFreeAsync(block, stream); }
};

inline auto policy_of(int lane) {
  const auto stream = static_cast<cudaStream_t>(stream_of(lane));
  return thrust::cuda::par_nosync(PoolAllocator{stream}).on(stream);
}
#else
inline auto policy_of(int /*lane*/) { return thrust::device; }
#endif

template <class Body>
struct Shuffled {
  Body body;
  uint64_t count;
  uint64_t stride;

  TACHEO_KERNEL void operator()(uint32_t i) const {
    body(stride == 1 ? i : static_cast<uint32_t>(i * stride % count));
  }
};

// Runs body(i) for each i below `count`, in no order.
template <class Body>
void for_each_item(int lane, uint64_t count, Body body) {
  if (count == 0) return;
  thrust::for_each_n(policy_of(lane), thrust::counting_iterator<uint32_t>(0), count,
                     Shuffled<Body>{body, count, begin_launch(count)});
}

// Copies the items that pass, in order, and returns how many.
template <class Input, class T, class Passes>
uint32_t select(int lane, Input first, uint32_t count, T* out, Passes passes) {
  if (count == 0) return 0;
  begin_launch(count);
  return static_cast<uint32_t>(thrust::copy_if(policy_of(lane), first, first + count, out, passes) - out);
}

inline thrust::counting_iterator<uint32_t> from_zero() { return thrust::counting_iterator<uint32_t>(0); }

// The first index in [first, last) at which `holds` fails.
template <class Holds>
TACHEO_ITEM uint32_t first_failing(uint32_t first, uint32_t last, Holds holds) {
  while (first < last) {
    const uint32_t middle = first + (last - first) / 2;
    if (holds(middle)) {
      first = middle + 1;
    } else {
      last = middle;
    }
  }
  return first;
}

}  // namespace tacheo::cuda
