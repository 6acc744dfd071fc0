// The suite that every back end must pass: each case gives the CPU's answer.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "device/kernels.hpp"
#include "tacheo/runtime.hpp"

namespace tacheo::testing {

using Answer = std::vector<double>;

struct ParityCase {
  std::string name;
  Kernel kernel;
  std::function<Answer(const Options&)> compute;
  double tolerance = 0;  // 0 for the same bits

  bool agrees(const Answer& actual, const Answer& expected) const;
};

// About `size` rows on each side.
std::vector<ParityCase> parity_cases(size_t size);

}  // namespace tacheo::testing
