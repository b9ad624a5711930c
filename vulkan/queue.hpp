// The device's one queue. Commands gather in an open batch; each batch has a serial, which a timeline semaphore reaches
// when the batch is finished.
#pragma once

#include "device.hpp"

#include <array>
#include <atomic>

namespace pgfx::vulkan {

class Queue {
public:
    explicit Queue(const Device& device);

    // The open batch's commands, good until the next submit. Opening a batch may wait for an old one.
    VkCommandBuffer commands() { return open_ != nullptr ? open_->commands : open_batch(); }
    [[nodiscard]] uint64_t open_serial() const { return submitted_ + 1; }

    // Submits the open batch, even an empty one, and gives its serial. A failure loses the device.
    uint64_t submit();
    // Waits for a batch, and first submits it if it is the open one.
    void finish(uint64_t serial);
    // Polls.
    bool is_finished(uint64_t serial);
    // The last serial that a wait or poll has seen.
    [[nodiscard]] uint64_t known_finished() const { return finished_.load(std::memory_order_acquire); }

    // For a submitted batch. Any thread may call it at any time.
    bool wait(uint64_t serial, uint64_t timeout_ns);

    // For swapchains, whose semaphores are binary. The first two apply to the next submit.
    void wait_on_submit(VkSemaphore semaphore, VkPipelineStageFlags2 stages);
    void signal_on_submit(VkSemaphore semaphore);
    VkResult present(VkSwapchainKHR swapchain, uint32_t image, VkSemaphore drawn);
    // Waits for all that was submitted or presented, unless the device is lost.
    void wait_idle() noexcept { device_.vk.vkQueueWaitIdle(handle_); }

    // Debug groups. The name must live until its pop. A group that a submit cuts goes on in the next batch.
    void push_label(const char* name);
    void pop_label();

private:
    struct Batch {
        OwnedCommandPool pool;
        VkCommandBuffer commands = VK_NULL_HANDLE;
        uint64_t serial = 0;
    };

    VkCommandBuffer open_batch();
    Batch& free_batch();
    void close_batch(VkCommandBuffer commands);
    void begin_label(VkCommandBuffer commands, const char* name) const;

    const Device& device_;
    VkQueue handle_ = VK_NULL_HANDLE;
    OwnedSemaphore timeline_;
    std::array<Batch, size_t{2} * PGFX_MAX_FRAMES_IN_FLIGHT> batches_;
    Batch* open_ = nullptr;
    uint64_t submitted_ = 0;
    std::atomic<uint64_t> finished_ = 0;
    std::vector<VkSemaphoreSubmitInfo> waits_;
    std::vector<VkSemaphoreSubmitInfo> signals_;
    std::vector<const char*> labels_;
};

} // namespace pgfx::vulkan
