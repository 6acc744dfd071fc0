#include "vulkan/physical_device.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace tacheo::vulkan {
namespace {

// MoltenVK is listed only for programs that ask for the first, and must be opened with the second.
constexpr const char* kPortabilityEnumeration = "VK_KHR_portability_enumeration";
constexpr const char* kPortabilitySubset = "VK_KHR_portability_subset";

template <class T, class Enumerate>
std::vector<T> list_of(Enumerate enumerate) {
  uint32_t count = 0;
  enumerate(&count, nullptr);
  std::vector<T> items(count);
  enumerate(&count, items.data());
  return items;
}

template <class Enumerate>
bool has_extension(std::string_view name, Enumerate enumerate) {
  return std::ranges::any_of(list_of<VkExtensionProperties>(enumerate),
                             [&](const auto& known) { return name == known.extensionName; });
}

size_t rank_of(const PhysicalDevice& device) {
  constexpr std::array kFastestFirst{VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
                                     VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
                                     VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU};
  return std::ranges::find(kFastestFirst, device.properties.deviceType) - kFastestFirst.begin();
}

// False if it cannot run the shaders.
bool describe(PhysicalDevice& device) {
  vkGetPhysicalDeviceProperties(device.handle, &device.properties);
  if (device.properties.apiVersion < VK_API_VERSION_1_2) return false;
  vkGetPhysicalDeviceMemoryProperties(device.handle, &device.memory);
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): the driver fills it in
  VkPhysicalDeviceDriverProperties driver{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
  VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &driver};
  vkGetPhysicalDeviceProperties2(device.handle, &properties);
  device.is_metal = driver.driverID == VK_DRIVER_ID_MOLTENVK;
  VkPhysicalDeviceFeatures features;
  vkGetPhysicalDeviceFeatures(device.handle, &features);
  const auto families =
      list_of<VkQueueFamilyProperties>([&](uint32_t* count, VkQueueFamilyProperties* items) {
        vkGetPhysicalDeviceQueueFamilyProperties(device.handle, count, items);
      });
  const auto computes = [](const VkQueueFamilyProperties& family) {
    return (family.queueFlags & VK_QUEUE_COMPUTE_BIT) != 0;
  };
  device.queue_family = static_cast<uint32_t>(std::ranges::find_if(families, computes) - families.begin());
  return features.shaderInt64 && device.queue_family < families.size() &&
         device.properties.limits.maxPerStageDescriptorStorageBuffers >= 6;
}

}  // namespace

void check(VkResult result) {
  switch (result) {
    case VK_SUCCESS:
      return;
    case VK_ERROR_DEVICE_LOST:
      throw std::runtime_error("the Vulkan device was lost");
    case VK_ERROR_INCOMPATIBLE_DRIVER:
      throw std::runtime_error("there is no Vulkan driver; for Metal, install MoltenVK");
    case VK_ERROR_OUT_OF_HOST_MEMORY:
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
      throw std::runtime_error("Vulkan ran out of memory");
    default:
      throw std::runtime_error("Vulkan error " + std::to_string(result));
  }
}

VkInstance create_instance() {
  const bool is_portable =
      has_extension(kPortabilityEnumeration, [](uint32_t* count, VkExtensionProperties* items) {
        vkEnumerateInstanceExtensionProperties(nullptr, count, items);
      });
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pApplicationName = "Tacheo",
                                      .apiVersion = VK_API_VERSION_1_2};
  const VkInstanceCreateInfo request{
      .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
      .flags = is_portable ? VkFlags{VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR} : 0,
      .pApplicationInfo = &application,
      .enabledExtensionCount = is_portable,
      .ppEnabledExtensionNames = &kPortabilityEnumeration};
  VkInstance instance = nullptr;
  check(vkCreateInstance(&request, nullptr, &instance));
  return instance;
}

PhysicalDevice PhysicalDevice::choose(VkInstance instance, bool needs_metal) {
  std::vector<PhysicalDevice> usable;
  for (VkPhysicalDevice handle : list_of<VkPhysicalDevice>([&](uint32_t* count, VkPhysicalDevice* items) {
         vkEnumeratePhysicalDevices(instance, count, items);
       })) {
    if (PhysicalDevice device{handle}; describe(device) && (device.is_metal || !needs_metal))
      usable.push_back(device);
  }
  if (usable.empty()) {
    throw std::runtime_error(
        needs_metal
            ? "Metal needs a Mac with MoltenVK, and Vulkan lists no MoltenVK device with 64-bit integers"
            : "Vulkan lists no device with version 1.2 and 64-bit integers");
  }
  return *std::ranges::min_element(usable, {}, rank_of);
}

VkDevice PhysicalDevice::open() const {
  const bool is_subset =
      has_extension(kPortabilitySubset, [&](uint32_t* count, VkExtensionProperties* items) {
        vkEnumerateDeviceExtensionProperties(handle, nullptr, count, items);
      });
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = queue_family,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkPhysicalDeviceFeatures features{.shaderInt64 = VK_TRUE};
  const VkDeviceCreateInfo request{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                   .queueCreateInfoCount = 1,
                                   .pQueueCreateInfos = &queue,
                                   .enabledExtensionCount = is_subset,
                                   .ppEnabledExtensionNames = &kPortabilitySubset,
                                   .pEnabledFeatures = &features};
  VkDevice device = nullptr;
  check(vkCreateDevice(handle, &request, nullptr, &device));
  return device;
}

uint32_t PhysicalDevice::memory_type(uint32_t allowed_types) const {
  constexpr VkFlags kMappable = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  for (const VkFlags wanted : {kMappable | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, kMappable}) {
    for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
      if ((allowed_types >> type & 1) && (memory.memoryTypes[type].propertyFlags & wanted) == wanted)
        return type;
    }
  }
  throw std::runtime_error("the Vulkan device has no memory that the host can map");
}

}  // namespace tacheo::vulkan
