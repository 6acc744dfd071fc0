#pragma once

#include <array>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "vulkan/physical_device.hpp"

namespace tacheo::vulkan {

// Undoes each step that was taken, the last first.
class Cleanup {
 public:
  Cleanup() = default;
  Cleanup(const Cleanup&) = delete;
  Cleanup& operator=(const Cleanup&) = delete;
  ~Cleanup() {
    for (; !steps_.empty(); steps_.pop_back()) steps_.back()();
  }

  void add(std::function<void()> step) { steps_.push_back(std::move(step)); }

 private:
  std::vector<std::function<void()>> steps_;
};

// Mapped for its whole life.
struct Buffer {
  VkBuffer handle = VK_NULL_HANDLE;
  void* bytes = nullptr;
  Cleanup cleanup;
};

// An open device. It runs one command at a time, and waits for it.
class Context {
 public:
  // By binding. A null one gets the counter.
  using Bindings = std::array<const void*, 6>;

  explicit Context(bool needs_metal);

  const PhysicalDevice& physical() const { return physical_; }
  VkPipeline compile(std::span<const uint32_t> spirv);
  std::unique_ptr<Buffer> allocate(uint64_t bytes) const;
  // Returns the counter, which starts from 0.
  uint32_t run(VkPipeline pipeline, const Bindings& buffers, std::span<const std::byte> constants,
               uint32_t items);

 private:
  template <class Handle, class Request, class Create, class Destroy>
  Handle create(Cleanup& cleanup, Create make, Destroy destroy, const Request& request) const;
  void bind(const Bindings& buffers);

  Cleanup cleanup_;
  PhysicalDevice physical_;
  VkDevice device_ = nullptr;
  VkQueue queue_ = nullptr;
  VkPipelineLayout layout_ = VK_NULL_HANDLE;
  VkDescriptorSet descriptors_ = VK_NULL_HANDLE;
  VkCommandBuffer commands_ = nullptr;
  std::unique_ptr<Buffer> counter_;
  std::mutex mutex_;
};

}  // namespace tacheo::vulkan
