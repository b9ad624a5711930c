// Works out the barriers that a scope needs from what was last done to each buffer and each subresource of an image.
// There is one queue, and commands are recorded in the order in which they run, so one history of each is enough.
#pragma once

#include <volk.h>

#include <optional>
#include <vector>

namespace pgfx::vulkan {

// What a scope is about to do with a resource.
struct Need {
    VkPipelineStageFlags2 stages = 0;
    VkAccessFlags2 access = 0;
    VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;
    bool overwrites = false; // Every texel is replaced, so a change of layout needn't keep the contents.

    bool operator==(const Need&) const = default;
};

inline constexpr Need copy_read{VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT, VK_ACCESS_2_TRANSFER_READ_BIT,
                                VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL};
inline constexpr Need copy_write{VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT, VK_ACCESS_2_TRANSFER_WRITE_BIT,
                                 VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL};

bool writes(const Need& need);

struct Dependency {
    VkPipelineStageFlags2 source_stages = 0;
    VkAccessFlags2 source_access = 0;
    VkPipelineStageFlags2 destination_stages = 0;
    VkAccessFlags2 destination_access = 0;
    VkImageLayout old_layout = VK_IMAGE_LAYOUT_UNDEFINED;
    VkImageLayout new_layout = VK_IMAGE_LAYOUT_UNDEFINED;
};

// The last write, and the reads since then.
class History {
public:
    // Notes the need, and gives the dependency that must come before it, if any.
    std::optional<Dependency> advance(const Need& need);

    // Whether nothing has been done since a write by a copy.
    [[nodiscard]] bool ends_in_copy() const { return write_stages_ == copy_write.stages && read_stages_ == 0; }

    bool operator==(const History&) const = default;

private:
    VkPipelineStageFlags2 write_stages_ = 0;
    VkAccessFlags2 write_access_ = 0;
    // The write is visible to each of these accesses in each of these stages.
    VkPipelineStageFlags2 read_stages_ = 0;
    VkAccessFlags2 read_access_ = 0;
    VkImageLayout layout_ = VK_IMAGE_LAYOUT_UNDEFINED;
};

class BufferHistory {
private:
    friend class Barriers;

    History history_;
    // Covers what copies have written since the last barrier.
    VkDeviceSize copied_begin_ = 0;
    VkDeviceSize copied_end_ = 0;
};

class ImageHistory {
public:
    // With `is_one_memory`, a write to any part is also ordered with every use of the rest, as in a buffer.
    ImageHistory(VkImage image, bool has_stencil, uint32_t levels, uint32_t layers, bool is_one_memory);

private:
    friend class Barriers;

    struct Subresource {
        History history;
        Need pending; // The union of the open scope's needs.

        bool operator==(const Subresource&) const = default;
    };

    // One aspect. While it is uniform, its first subresource stands for all, so a use of the whole takes constant time.
    struct Plane {
        std::vector<Subresource> subresources; // Level after level.
        bool uniform = true;
    };

    Plane& plane(const VkImageSubresourceRange& range) {
        return range.aspectMask == VK_IMAGE_ASPECT_STENCIL_BIT ? stencil_ : main_;
    }

    [[nodiscard]] bool is_whole(const VkImageSubresourceRange& range) const {
        return range.levelCount == levels_ && range.layerCount == layers_;
    }

    template <class Function>
    void for_each(const VkImageSubresourceRange& range, Function function);

    VkImage image_;
    uint32_t levels_;
    uint32_t layers_;
    Plane main_;
    Plane stencil_;
    bool is_one_memory_;
    Subresource whole_; // If so, the history of all of it, without layouts.
};

// Gathers one scope's needs, then gives them as one pipeline barrier.
class Barriers {
public:
    // A scope names a buffer once. The need's layout is ignored.
    void add(BufferHistory& buffer, Need need);
    // A copy into part of a buffer. A run of them, each beyond or before all the others, needs one barrier in all.
    void add_copy_to(BufferHistory& buffer, VkDeviceSize offset, VkDeviceSize size);
    // The range has one aspect. Ranges may overlap if their layouts agree.
    void add(ImageHistory& image, const VkImageSubresourceRange& range, const Need& need);

    // Ends the scope. Null if it needs no barrier; else good until the next call.
    const VkDependencyInfo* close();

private:
    struct ImageUse {
        ImageHistory* image;
        VkImageSubresourceRange range;
    };

    void add_global(History& history, const Need& need);
    void settle(ImageHistory& image, const VkImageSubresourceRange& range);
    void append(VkImage image, const VkImageSubresourceRange& range, const Dependency& dependency);

    Dependency global_; // Drivers don't synchronise by buffer, so one barrier serves them all.
    std::vector<ImageUse> image_uses_;

    VkMemoryBarrier2 memory_barrier_{};
    std::vector<VkImageMemoryBarrier2> image_barriers_;
    VkDependencyInfo info_{};
};

} // namespace pgfx::vulkan
