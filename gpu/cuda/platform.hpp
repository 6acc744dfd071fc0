// All that differs between a CUDA device and the host build that tests the same pipeline.
#pragma once

#include <cstddef>
#include <cstdint>

#include "device/module.h"

namespace tacheo::cuda {

// Each throws std::runtime_error on failure.
void describe_device(TacheoDevice& device);
void* allocate(size_t bytes);
void release(void* buffer) noexcept;
void upload(int lane, void* buffer, const void* from, TacheoRows rows);
void download(int lane, const void* buffer, void* to, TacheoRows rows);

// The address behind a buffer. The host build refuses anything that it did not allocate.
void* address_of(const void* buffer);
void* stream_of(int lane);

// Called before each launch. Item i of a launch is done as number (i * stride) % count; the stride is 1 on
// a device, and shuffles the host build's order.
uint64_t begin_launch(uint64_t count);

}  // namespace tacheo::cuda
