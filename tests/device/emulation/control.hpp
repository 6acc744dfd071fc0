#pragma once

#include <atomic>
#include <cstdint>

// How tests watch and upset the host build of the CUDA module.
struct EmulationControl {
  std::atomic<int64_t> steps{0};  // allocations, copies and launches so far
  std::atomic<int64_t> failing_step{-1};
  std::atomic<int64_t> live_bytes{0};
  std::atomic<int64_t> peak_bytes{0};
  std::atomic<int64_t> uploaded_bytes{0};
  std::atomic<int64_t> free_bytes{int64_t{1} << 32};  // as reported when the device is opened
  std::atomic<bool> corrupts_downloads{false};
};
