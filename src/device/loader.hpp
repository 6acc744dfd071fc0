#pragma once

#include <memory>
#include <string>

#include "device/device.hpp"

namespace tacheo {

struct Opened {
  bool compiled = false;
  std::shared_ptr<Device> device;  // null if there is none
  std::string reason;              // why not
};

// Loads the module of kCuda, kMetal or kVulkan and opens its device, once.
Opened open_device(Backend backend);

// After a failure: the next call opens the device afresh.
void forget_device(Backend backend);

}  // namespace tacheo
