#include "queue.hpp"

#include <polygfx/sdk/error.hpp>

namespace pgfx::vulkan {
namespace {

// Even a lack of memory loses the device here, since commands that were accepted go missing.
void require(VkResult result, const char* call) {
    if (result != VK_SUCCESS) {
        throw sdk::Error(PGFX_ERROR_DEVICE_LOST, "device_lost",
                         std::string(call) + " failed with " + result_name(result));
    }
}

} // namespace

Queue::Queue(const Device& device) : device_(device) {
    device.vk.vkGetDeviceQueue(device.handle, device.adapter.queue_family, 0, &handle_);
    const VkSemaphoreTypeCreateInfo type{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                         .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    timeline_ = create(device, VkSemaphoreCreateInfo{.pNext = &type});
    for (Batch& batch : batches_) {
        batch.pool = create(device, VkCommandPoolCreateInfo{.flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                                            .queueFamilyIndex = device.adapter.queue_family});
        const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                               .commandPool = batch.pool,
                                               .commandBufferCount = 1};
        check(device.vk.vkAllocateCommandBuffers(device.handle, &info, &batch.commands), "vkAllocateCommandBuffers");
    }
}

uint64_t Queue::submit() {
    const VkCommandBufferSubmitInfo commands{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
                                             .commandBuffer = open_ != nullptr ? open_->commands : VK_NULL_HANDLE};
    signal_on_submit(timeline_);
    signals_.back().value = open_serial();
    const VkSubmitInfo2 info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                             .waitSemaphoreInfoCount = static_cast<uint32_t>(waits_.size()),
                             .pWaitSemaphoreInfos = waits_.data(),
                             .commandBufferInfoCount = open_ != nullptr ? 1U : 0U,
                             .pCommandBufferInfos = &commands,
                             .signalSemaphoreInfoCount = static_cast<uint32_t>(signals_.size()),
                             .pSignalSemaphoreInfos = signals_.data()};
    if (const Batch* batch = std::exchange(open_, nullptr)) {
        close_batch(batch->commands);
    }
    require(device_.vk.vkQueueSubmit2(handle_, 1, &info, VK_NULL_HANDLE), "vkQueueSubmit2");
    waits_.clear();
    signals_.clear();
    return ++submitted_;
}

void Queue::finish(uint64_t serial) {
    if (serial > submitted_) {
        submit();
    }
    wait(serial, PGFX_FOREVER);
}

bool Queue::is_finished(uint64_t serial) {
    return serial <= submitted_ && wait(serial, 0);
}

bool Queue::wait(uint64_t serial, uint64_t timeout_ns) {
    uint64_t known = known_finished();
    if (serial <= known) {
        return true;
    }
    VkSemaphore timeline = timeline_;
    const VkSemaphoreWaitInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                   .semaphoreCount = 1,
                                   .pSemaphores = &timeline,
                                   .pValues = &serial};
    VkResult result = VK_SUCCESS;
    do { // A driver may round even the longest wait down to what its clock can hold.
        result = device_.vk.vkWaitSemaphores(device_.handle, &info, timeout_ns);
    } while (result == VK_TIMEOUT && timeout_ns == PGFX_FOREVER);
    check(result, "vkWaitSemaphores");
    if (result == VK_TIMEOUT) {
        return false;
    }
    while (known < serial && !finished_.compare_exchange_weak(known, serial, std::memory_order_acq_rel)) {
    }
    return true;
}

void Queue::wait_on_submit(VkSemaphore semaphore, VkPipelineStageFlags2 stages) {
    waits_.push_back({.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, .semaphore = semaphore, .stageMask = stages});
}

void Queue::signal_on_submit(VkSemaphore semaphore) {
    signals_.push_back({.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
                        .semaphore = semaphore,
                        .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT});
}

VkResult Queue::present(VkSwapchainKHR swapchain, uint32_t image, VkSemaphore drawn) {
    const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                .waitSemaphoreCount = 1,
                                .pWaitSemaphores = &drawn,
                                .swapchainCount = 1,
                                .pSwapchains = &swapchain,
                                .pImageIndices = &image};
    return device_.vk.vkQueuePresentKHR(handle_, &info);
}

void Queue::push_label(const char* name) {
    if (device_.instance.has_debug_utils()) {
        begin_label(commands(), name);
        labels_.push_back(name);
    }
}

void Queue::pop_label() {
    if (device_.instance.has_debug_utils()) {
        device_.instance.vk.vkCmdEndDebugUtilsLabelEXT(commands());
        labels_.pop_back();
    }
}

VkCommandBuffer Queue::open_batch() {
    Batch& batch = free_batch();
    require(device_.vk.vkResetCommandPool(device_.handle, batch.pool, 0), "vkResetCommandPool");
    const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    require(device_.vk.vkBeginCommandBuffer(batch.commands, &info), "vkBeginCommandBuffer");
    for (const char* name : labels_) {
        begin_label(batch.commands, name);
    }
    batch.serial = open_serial();
    open_ = &batch;
    return batch.commands;
}

// The first that is free, so that no more pools hold memory than are in flight at once.
Queue::Batch& Queue::free_batch() {
    Batch* oldest = batches_.data();
    for (Batch& batch : batches_) {
        if (batch.serial <= known_finished()) {
            return batch;
        }
        oldest = batch.serial < oldest->serial ? &batch : oldest;
    }
    finish(oldest->serial);
    return *oldest;
}

void Queue::close_batch(VkCommandBuffer commands) {
    for (size_t open = labels_.size(); open > 0; --open) {
        device_.instance.vk.vkCmdEndDebugUtilsLabelEXT(commands);
    }
    // A semaphore alone doesn't make writes visible to the host.
    const VkMemoryBarrier2 barrier{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER_2,
                                   .srcStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                                   .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
                                   .dstStageMask = VK_PIPELINE_STAGE_2_HOST_BIT,
                                   .dstAccessMask = VK_ACCESS_2_HOST_READ_BIT};
    const VkDependencyInfo dependency{
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .memoryBarrierCount = 1, .pMemoryBarriers = &barrier};
    device_.vk.vkCmdPipelineBarrier2(commands, &dependency);
    require(device_.vk.vkEndCommandBuffer(commands), "vkEndCommandBuffer");
}

void Queue::begin_label(VkCommandBuffer commands, const char* name) const {
    const VkDebugUtilsLabelEXT label{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, .pLabelName = name};
    device_.instance.vk.vkCmdBeginDebugUtilsLabelEXT(commands, &label);
}

} // namespace pgfx::vulkan
