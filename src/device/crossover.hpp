// From how much work `auto` takes each back end. ./dev gpu-check measures these on a given machine.
#pragma once

#include <array>
#include <cstdint>

#include "device/kernels.hpp"
#include "tacheo/runtime.hpp"

namespace tacheo {

struct Crossover {
  enum Basis : uint8_t { kEstimated, kMeasured };

  Backend backend;
  Kernel kernel;
  uint64_t work_per_cpu_thread;
  Basis basis;
};

// What is not listed stays on the CPU. That is everything on Metal and Vulkan, which are taken only where
// measured to win, and whatever must send its input or result over the bus more slowly than the CPU computes
// it: dense distances, radius search and row-wise predicates.
inline constexpr std::array<Crossover, 2> kCrossovers{{
    {Backend::kCuda, Kernel::kTestCandidates, 20'000'000, Crossover::kEstimated},  // rows of a join
    {Backend::kCuda, Kernel::kFit, 500'000'000,
     Crossover::kEstimated},  // cells times the wavelet window's width
}};

}  // namespace tacheo
