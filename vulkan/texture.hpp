#pragma once

#include "barriers.hpp"
#include "bindings.hpp"
#include "memory.hpp"

#include <polygfx/resources.h>

#include <map>
#include <tuple>

namespace pgfx::vulkan {

class Texture {
public:
    Texture(const Device& device, MemoryAllocator& allocator, const pgfx_texture_desc& desc);
    // Of an image that a swapchain owns.
    Texture(const Device& device, VkImage image, const pgfx_texture_desc& desc);

    // The usage is the one that the view is for.
    [[nodiscard]] OwnedImageView make_view(const pgfx_texture_view& view, VkImageUsageFlags usage) const;
    // Made on first use, and kept. It has every aspect.
    VkImageView attachment_view(pgfx_format format, uint32_t level, uint32_t layer);
    void drop_views() { attachment_views_.clear(); }

    // A bind group fixes the layout in which a texture is sampled, and a scope may also read it as storage.
    [[nodiscard]] VkImageLayout sampled_layout() const;

    // The layout of the source or of the destination of a copy.
    [[nodiscard]] VkImageLayout copy_layout(const Need& need) const {
        return is_compressed() ? VK_IMAGE_LAYOUT_GENERAL : need.layout;
    }

    [[nodiscard]] bool is_compressed() const { return pgfx_describe_format(desc.format)->block_side > 1; }

    // A region's z and depth are slices in a 3D texture and layers in any other. These three sort that out.
    [[nodiscard]] VkImageSubresourceLayers layers(const pgfx_texture_region& region) const;
    [[nodiscard]] VkOffset3D offset(const pgfx_texture_region& region) const;
    [[nodiscard]] VkExtent3D extent(const pgfx_texture_region& region) const;
    [[nodiscard]] VkImageSubresourceRange range(const pgfx_texture_region& region) const;

    // Between a region and a buffer in which it lies as `layout` says; a zero there means packed.
    [[nodiscard]] VkBufferImageCopy buffer_copy(const pgfx_texture_region& region, VkDeviceSize buffer_offset,
                                                const pgfx_data_layout& layout = {}) const;

    pgfx_texture_desc desc; // Without its label.
    bool draws_mipmaps;     // The driver can't blit its format.
    Allocation memory;
    OwnedImage owned;
    VkImage handle;
    ImageHistory history;
    uint64_t last_use = 0;                                             // A serial of the queue.
    std::map<std::pair<uint32_t, uint32_t>, BindGroup> mipmap_sources; // By level and layer, if it draws mipmaps.

private:
    [[nodiscard]] bool is_3d() const { return desc.dimension == PGFX_DIMENSION_3D; }

    const Device* device_;
    std::map<std::tuple<pgfx_format, uint32_t, uint32_t>, OwnedImageView> attachment_views_;
};

} // namespace pgfx::vulkan
