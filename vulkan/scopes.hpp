// Opens scopes on the queue: tells the barrier tracker what each one uses, and records what it answers.
#pragma once

#include "objects.hpp"
#include "queue.hpp"

#include <polygfx/commands.h>

namespace pgfx::vulkan {

inline constexpr Need color_attachment{VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT,
                                       VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT,
                                       VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
inline constexpr Need depth_attachment{
    VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT,
    VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT | VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT,
    VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL};

constexpr Need overwriting(Need need) {
    need.overwrites = true;
    return need;
}

// Call `use` for everything, then `open`, with no submit between them or before the scope's commands.
class Scopes {
public:
    Scopes(const Device& device, Queue& queue) : device_(device), queue_(queue) {}

    // Also resets the queries that will be written.
    void use(Objects& objects, std::span<const pgfx_use> uses);
    void use(Buffer& buffer, const Need& need);
    void use(Texture& texture, VkImageSubresourceRange range, Need need);
    void copy_to(Buffer& buffer, VkDeviceSize offset, VkDeviceSize size);

    // Records the barrier, and gives the command buffer for the scope's commands.
    VkCommandBuffer open();

    [[nodiscard]] uint64_t barrier_count() const { return barrier_count_; }

private:
    const Device& device_;
    Queue& queue_;
    Barriers barriers_;
    uint64_t barrier_count_ = 0;
};

} // namespace pgfx::vulkan
