#include "vulkan/context.hpp"

namespace tacheo::vulkan {
namespace {

constexpr uint32_t kBindings = std::tuple_size_v<Context::Bindings>;
constexpr uint32_t kGroupSize = 64;  // as in doubles.glsl
constexpr uint32_t kConstantBytes = 32;

}  // namespace

template <class Handle, class Request, class Create, class Destroy>
Handle Context::create(Cleanup& cleanup, Create make, Destroy destroy, const Request& request) const {
  Handle handle{};
  check(make(device_, &request, nullptr, &handle));
  cleanup.add([device = device_, handle, destroy] { destroy(device, handle, nullptr); });
  return handle;
}

Context::Context(bool needs_metal) {
  VkInstance instance = create_instance();
  cleanup_.add([instance] { vkDestroyInstance(instance, nullptr); });
  physical_ = PhysicalDevice::choose(instance, needs_metal);
  device_ = physical_.open();
  cleanup_.add([device = device_] { vkDestroyDevice(device, nullptr); });
  vkGetDeviceQueue(device_, physical_.queue_family, 0, &queue_);

  std::array<VkDescriptorSetLayoutBinding, kBindings> bindings{};
  for (uint32_t i = 0; i < kBindings; ++i)
    bindings[i] = {i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT};
  const auto set_layout = create<VkDescriptorSetLayout>(
      cleanup_, vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
      VkDescriptorSetLayoutCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0,
                                      kBindings, bindings.data()});
  const VkPushConstantRange constants{VK_SHADER_STAGE_COMPUTE_BIT, 0, kConstantBytes};
  layout_ = create<VkPipelineLayout>(cleanup_, vkCreatePipelineLayout, vkDestroyPipelineLayout,
                                     VkPipelineLayoutCreateInfo{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                                                nullptr, 0, 1, &set_layout, 1, &constants});
  const VkDescriptorPoolSize pool_size{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, kBindings};
  const auto descriptor_pool =
      create<VkDescriptorPool>(cleanup_, vkCreateDescriptorPool, vkDestroyDescriptorPool,
                               VkDescriptorPoolCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                                          nullptr, 0, 1, 1, &pool_size});
  const VkDescriptorSetAllocateInfo one_set{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                            descriptor_pool, 1, &set_layout};
  check(vkAllocateDescriptorSets(device_, &one_set, &descriptors_));

  const auto command_pool = create<VkCommandPool>(
      cleanup_, vkCreateCommandPool, vkDestroyCommandPool,
      VkCommandPoolCreateInfo{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                              VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, physical_.queue_family});
  const VkCommandBufferAllocateInfo one_buffer{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr,
                                               command_pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  check(vkAllocateCommandBuffers(device_, &one_buffer, &commands_));
  counter_ = allocate(sizeof(uint32_t));
}

VkPipeline Context::compile(std::span<const uint32_t> spirv) {
  const auto shader =
      create<VkShaderModule>(cleanup_, vkCreateShaderModule, vkDestroyShaderModule,
                             VkShaderModuleCreateInfo{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                                                      spirv.size_bytes(), spirv.data()});
  const VkPipelineShaderStageCreateInfo stage{VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                              nullptr,
                                              0,
                                              VK_SHADER_STAGE_COMPUTE_BIT,
                                              shader,
                                              "main"};
  const auto create_one = [](VkDevice device, const VkComputePipelineCreateInfo* request, std::nullptr_t,
                             VkPipeline* pipeline) {
    return vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, request, nullptr, pipeline);
  };
  return create<VkPipeline>(cleanup_, create_one, vkDestroyPipeline,
                            VkComputePipelineCreateInfo{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                                        nullptr, 0, stage, layout_});
}

std::unique_ptr<Buffer> Context::allocate(uint64_t bytes) const {
  auto buffer = std::make_unique<Buffer>();
  buffer->handle = create<VkBuffer>(buffer->cleanup, vkCreateBuffer, vkDestroyBuffer,
                                    VkBufferCreateInfo{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0,
                                                       bytes, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT});
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device_, buffer->handle, &needs);
  const auto memory =
      create<VkDeviceMemory>(buffer->cleanup, vkAllocateMemory, vkFreeMemory,
                             VkMemoryAllocateInfo{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size,
                                                  physical_.memory_type(needs.memoryTypeBits)});
  check(vkBindBufferMemory(device_, buffer->handle, memory, 0));
  check(vkMapMemory(device_, memory, 0, VK_WHOLE_SIZE, 0, &buffer->bytes));
  return buffer;
}

void Context::bind(const Bindings& buffers) {
  std::array<VkDescriptorBufferInfo, kBindings> targets{};
  std::array<VkWriteDescriptorSet, kBindings> writes{};
  for (uint32_t i = 0; i < kBindings; ++i) {
    targets[i] = {(buffers[i] ? static_cast<const Buffer*>(buffers[i]) : counter_.get())->handle, 0,
                  VK_WHOLE_SIZE};
    writes[i] = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, descriptors_, i, 0, 1,
                 VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,      nullptr, &targets[i]};
  }
  vkUpdateDescriptorSets(device_, kBindings, writes.data(), 0, nullptr);
}

uint32_t Context::run(VkPipeline pipeline, const Bindings& buffers, std::span<const std::byte> constants,
                      uint32_t items) {
  const std::lock_guard lock(mutex_);
  uint32_t& counter = *static_cast<uint32_t*>(counter_->bytes) = 0;
  bind(buffers);
  const VkCommandBufferBeginInfo once{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                      VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(vkBeginCommandBuffer(commands_, &once));
  vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdBindDescriptorSets(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, 1, &descriptors_, 0,
                          nullptr);
  vkCmdPushConstants(commands_, layout_, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                     static_cast<uint32_t>(constants.size()), constants.data());
  vkCmdDispatch(commands_, (items + kGroupSize - 1) / kGroupSize, 1, 1);
  const VkMemoryBarrier visible{
      VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_SHADER_WRITE_BIT,
      VK_ACCESS_HOST_READ_BIT | VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
  vkCmdPipelineBarrier(commands_, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                       VK_PIPELINE_STAGE_HOST_BIT | VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 1, &visible, 0,
                       nullptr, 0, nullptr);
  check(vkEndCommandBuffer(commands_));
  const VkSubmitInfo submission{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands_};
  check(vkQueueSubmit(queue_, 1, &submission, VK_NULL_HANDLE));
  check(vkQueueWaitIdle(queue_));
  return counter;
}

}  // namespace tacheo::vulkan
