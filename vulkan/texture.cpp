#include "texture.hpp"

#include "formats.hpp"

#include <polygfx/sdk/error.hpp>
#include <polygfx/sdk/regions.hpp>

namespace pgfx::vulkan {
namespace {

struct Shape {
    VkImageType image;
    VkImageViewType view;
    VkImageCreateFlags flags = 0;
};

// By pgfx_dimension.
constexpr Shape shapes[] = {
    {},
    {VK_IMAGE_TYPE_1D, VK_IMAGE_VIEW_TYPE_1D},
    {VK_IMAGE_TYPE_1D, VK_IMAGE_VIEW_TYPE_1D_ARRAY},
    {VK_IMAGE_TYPE_2D, VK_IMAGE_VIEW_TYPE_2D},
    {VK_IMAGE_TYPE_2D, VK_IMAGE_VIEW_TYPE_2D_ARRAY},
    {VK_IMAGE_TYPE_2D, VK_IMAGE_VIEW_TYPE_CUBE, VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT},
    {VK_IMAGE_TYPE_2D, VK_IMAGE_VIEW_TYPE_CUBE_ARRAY, VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT},
    {VK_IMAGE_TYPE_3D, VK_IMAGE_VIEW_TYPE_3D},
};

VkImageUsageFlags usage_of(const pgfx_texture_desc& desc, bool draws_mipmaps) {
    const pgfx_texture_usage usage = desc.usage | (draws_mipmaps ? PGFX_TEXTURE_SAMPLED | PGFX_TEXTURE_ATTACHMENT : 0);
    return VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
           ((usage & PGFX_TEXTURE_SAMPLED) != 0 ? VK_IMAGE_USAGE_SAMPLED_BIT : 0) |
           ((usage & PGFX_TEXTURE_STORAGE) != 0 ? VK_IMAGE_USAGE_STORAGE_BIT : 0) |
           ((usage & PGFX_TEXTURE_ATTACHMENT) != 0 ? attachment_usage(desc.format) : 0);
}

uint64_t packed_bytes(const pgfx_texture_desc& desc) {
    const pgfx_format_info& format = *pgfx_describe_format(desc.format);
    uint64_t blocks = 0;
    for (uint32_t level = 0; level < desc.levels; ++level) {
        const sdk::Extent extent = sdk::level_extent(desc, level);
        blocks += sdk::divide_up(extent.width, format.block_side) * sdk::divide_up(extent.height, format.block_side) *
                  extent.depth;
    }
    return blocks * format.block_bytes * desc.layers * desc.samples;
}

// A driver may limit each combination of format, shape and usage further than its general limits say.
void require_support(const Device& device, const pgfx_texture_desc& desc, const VkImageCreateInfo& info) {
    VkImageFormatProperties most{};
    const VkResult result = device.instance.vk.vkGetPhysicalDeviceImageFormatProperties(
        device.adapter.handle, info.format, info.imageType, info.tiling, info.usage, info.flags, &most);
    if (result != VK_SUCCESS || desc.width > most.maxExtent.width || desc.height > most.maxExtent.height ||
        desc.depth > most.maxExtent.depth || desc.levels > most.maxMipLevels || desc.layers > most.maxArrayLayers ||
        (most.sampleCounts & info.samples) == 0) {
        throw sdk::Error(PGFX_ERROR_UNSUPPORTED, "unsupported_texture",
                         std::string("the Vulkan driver has no texture of this shape and usage in the format ") +
                             pgfx_describe_format(desc.format)->name);
    }
    if (const uint64_t bytes = packed_bytes(desc); bytes > most.maxResourceSize) {
        throw sdk::Error(PGFX_ERROR_OUT_OF_MEMORY, "out_of_memory",
                         "the texture needs " + std::to_string(bytes) + " bytes, and the Vulkan driver allows " +
                             std::to_string(most.maxResourceSize));
    }
}

OwnedImage make_image(const Device& device, const pgfx_texture_desc& desc, bool draws_mipmaps) {
    // Naming the two formats lets a driver keep the image compressed.
    const VkFormat twins[] = {to_vulkan(desc.format), to_vulkan(pgfx_describe_format(desc.format)->srgb_twin)};
    const VkImageFormatListCreateInfo formats{
        .sType = VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO, .viewFormatCount = 2, .pViewFormats = twins};
    const bool has_twin = (desc.usage & PGFX_TEXTURE_SRGB_VIEWS) != 0 && twins[1] != VK_FORMAT_UNDEFINED;
    const VkImageCreateInfo info{.pNext = has_twin ? &formats : nullptr,
                                 .flags =
                                     shapes[desc.dimension].flags | (has_twin ? VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT : 0),
                                 .imageType = shapes[desc.dimension].image,
                                 .format = twins[0],
                                 .extent = {desc.width, desc.height, desc.depth},
                                 .mipLevels = desc.levels,
                                 .arrayLayers = desc.layers,
                                 .samples = static_cast<VkSampleCountFlagBits>(desc.samples),
                                 .tiling = VK_IMAGE_TILING_OPTIMAL,
                                 .usage = usage_of(desc, draws_mipmaps)};
    require_support(device, desc, info);
    return create(device, info, desc.label);
}

// Depth and stencil may share memory, so that a write to one reads and writes back the other. And to the validation
// layer, a barrier on a compressed image misses the partial blocks at its edges.
bool is_one_memory(pgfx_format format) {
    return sdk::has_stencil(format) || pgfx_describe_format(format)->block_side > 1;
}

} // namespace

Texture::Texture(const Device& device, MemoryAllocator& allocator, const pgfx_texture_desc& desc)
    : desc(desc), draws_mipmaps((desc.usage & PGFX_TEXTURE_MIPMAPS) != 0 && !can_blit(device, desc.format)),
      owned(make_image(device, desc, draws_mipmaps)), handle(owned),
      history(handle, sdk::has_stencil(desc.format), desc.levels, desc.layers, is_one_memory(desc.format)),
      device_(&device) {
    this->desc.label = nullptr;
    memory = allocator.bind(handle);
}

Texture::Texture(const Device& device, VkImage image, const pgfx_texture_desc& desc)
    : desc(desc), draws_mipmaps(false), handle(image), history(image, false, 1, 1, false), device_(&device) {}

OwnedImageView Texture::make_view(const pgfx_texture_view& view, VkImageUsageFlags usage) const {
    const VkImageViewUsageCreateInfo purpose{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO, .usage = usage};
    const bool both_aspects = usage == VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT && sdk::has_stencil(desc.format);
    const VkImageAspectFlags aspects = to_vulkan(view.aspect) | (both_aspects ? VK_IMAGE_ASPECT_STENCIL_BIT : 0);
    return create(*device_, VkImageViewCreateInfo{.pNext = &purpose,
                                                  .image = handle,
                                                  .viewType = shapes[view.dimension].view,
                                                  .format = to_vulkan(view.format),
                                                  .subresourceRange = {aspects, view.first_level, view.level_count,
                                                                       view.first_layer, view.layer_count}});
}

VkImageView Texture::attachment_view(pgfx_format format, uint32_t level, uint32_t layer) {
    OwnedImageView& view = attachment_views_[{format, level, layer}];
    if (view == VK_NULL_HANDLE) {
        const pgfx_aspect aspect = sdk::has_depth(format) ? PGFX_ASPECT_DEPTH : PGFX_ASPECT_COLOR;
        view = make_view({PGFX_DIMENSION_2D, format, aspect, level, 1, layer, 1}, attachment_usage(format));
    }
    return view;
}

VkImageLayout Texture::sampled_layout() const {
    if ((desc.usage & PGFX_TEXTURE_STORAGE) != 0) {
        return VK_IMAGE_LAYOUT_GENERAL;
    }
    // This one also serves a read-only depth or stencil attachment.
    return sdk::has_depth(desc.format) ? VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL : VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
}

VkImageSubresourceLayers Texture::layers(const pgfx_texture_region& region) const {
    return {to_vulkan(region.aspect), region.level, is_3d() ? 0 : region.z, is_3d() ? 1 : region.depth};
}

VkOffset3D Texture::offset(const pgfx_texture_region& region) const {
    return {static_cast<int32_t>(region.x), static_cast<int32_t>(region.y),
            is_3d() ? static_cast<int32_t>(region.z) : 0};
}

VkExtent3D Texture::extent(const pgfx_texture_region& region) const {
    return {region.width, region.height, is_3d() ? region.depth : 1};
}

VkImageSubresourceRange Texture::range(const pgfx_texture_region& region) const {
    const VkImageSubresourceLayers part = layers(region);
    return {part.aspectMask, part.mipLevel, 1, part.baseArrayLayer, part.layerCount};
}

VkBufferImageCopy Texture::buffer_copy(const pgfx_texture_region& region, VkDeviceSize buffer_offset,
                                       const pgfx_data_layout& layout) const {
    const uint32_t side = pgfx_describe_format(desc.format)->block_side;
    // A pitch that is never stepped by may be of any size, which Vulkan would refuse.
    const bool steps_rows = region.height > side || region.depth > 1;
    return {.bufferOffset = buffer_offset,
            .bufferRowLength = steps_rows ? layout.row_pitch / sdk::block_bytes(desc.format, region.aspect) * side : 0,
            .bufferImageHeight = region.depth > 1 ? layout.rows_per_image * side : 0,
            .imageSubresource = layers(region),
            .imageOffset = offset(region),
            .imageExtent = extent(region)};
}

} // namespace pgfx::vulkan
