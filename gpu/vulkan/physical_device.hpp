#pragma once

#include <vulkan/vulkan.h>

#include <cstdint>

namespace tacheo::vulkan {

// Throws std::runtime_error, in plain words where the failure is a common one.
void check(VkResult result);

VkInstance create_instance();

struct PhysicalDevice {
  VkPhysicalDevice handle = nullptr;
  VkPhysicalDeviceProperties properties{};
  VkPhysicalDeviceMemoryProperties memory{};
  uint32_t queue_family = 0;
  bool is_metal = false;

  // The fastest kind of device that can run the shaders.
  static PhysicalDevice choose(VkInstance instance, bool needs_metal);
  VkDevice open() const;
  // Memory that the host can map, cached if any is.
  uint32_t memory_type(uint32_t allowed_types) const;
};

}  // namespace tacheo::vulkan
