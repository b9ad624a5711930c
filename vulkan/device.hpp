// A logical device with its function table, and the ownership of what is made on it.
#pragma once

#include "adapter.hpp"

#include <utility>

namespace pgfx::vulkan {

class Device {
public:
    Device(const Instance& instance, const Adapter& adapter);
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device();

    // Names an object for debug tools and validation messages. The label may be null.
    void name(VkObjectType type, const void* object, const char* label) const;

    const Instance& instance;
    const Adapter adapter;
    VkDevice handle = VK_NULL_HANDLE;
    VolkDeviceTable vk{};
};

// A Vulkan object that is destroyed with its owner. It converts to the plain handle.
template <class Handle, auto Destroy>
class Owned {
public:
    Owned() = default;
    Owned(const Device& device, Handle handle) : device_(&device), handle_(handle) {}
    Owned(Owned&& other) noexcept : device_(other.device_), handle_(std::exchange(other.handle_, nullptr)) {}

    Owned& operator=(Owned&& other) noexcept {
        std::swap(device_, other.device_);
        std::swap(handle_, other.handle_);
        return *this;
    }

    ~Owned() {
        if (handle_ != VK_NULL_HANDLE) {
            (device_->vk.*Destroy)(device_->handle, handle_, nullptr);
        }
    }

    operator Handle() const { return handle_; }

private:
    const Device* device_ = nullptr;
    Handle handle_ = VK_NULL_HANDLE;
};

// For each kind, OwnedKind and create(device, VkKindCreateInfo, label).
#define PGFX_OWNED(Kind, TYPE)                                                                                         \
    using Owned##Kind = Owned<Vk##Kind, &VolkDeviceTable::vkDestroy##Kind>;                                            \
    inline Owned##Kind create(const Device& device, Vk##Kind##CreateInfo info, const char* label = nullptr) {          \
        info.sType = VK_STRUCTURE_TYPE_##TYPE##_CREATE_INFO;                                                           \
        Vk##Kind handle = VK_NULL_HANDLE;                                                                              \
        check(device.vk.vkCreate##Kind(device.handle, &info, nullptr, &handle), "vkCreate" #Kind);                     \
        device.name(VK_OBJECT_TYPE_##TYPE, handle, label);                                                             \
        return {device, handle};                                                                                       \
    }

PGFX_OWNED(Buffer, BUFFER)
PGFX_OWNED(BufferView, BUFFER_VIEW)
PGFX_OWNED(CommandPool, COMMAND_POOL)
PGFX_OWNED(DescriptorPool, DESCRIPTOR_POOL)
PGFX_OWNED(DescriptorSetLayout, DESCRIPTOR_SET_LAYOUT)
PGFX_OWNED(Image, IMAGE)
PGFX_OWNED(ImageView, IMAGE_VIEW)
PGFX_OWNED(PipelineLayout, PIPELINE_LAYOUT)
PGFX_OWNED(QueryPool, QUERY_POOL)
PGFX_OWNED(Sampler, SAMPLER)
PGFX_OWNED(Semaphore, SEMAPHORE)
PGFX_OWNED(ShaderModule, SHADER_MODULE)
#undef PGFX_OWNED

using OwnedMemory = Owned<VkDeviceMemory, &VolkDeviceTable::vkFreeMemory>;
using OwnedSwapchain = Owned<VkSwapchainKHR, &VolkDeviceTable::vkDestroySwapchainKHR>;
using OwnedPipeline = Owned<VkPipeline, &VolkDeviceTable::vkDestroyPipeline>;

} // namespace pgfx::vulkan
