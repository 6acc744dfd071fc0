#pragma once

#include <expected>
#include <string>

#include "device/device.hpp"

namespace tacheo {

using SelfTestResult = std::expected<void, std::string>;

// Compares a few small results with the CPU's. The result is cached for each device.
SelfTestResult run_self_test_once(Device& device);

}  // namespace tacheo
