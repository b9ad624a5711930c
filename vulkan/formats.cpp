#include "formats.hpp"

#include <polygfx/sdk/regions.hpp>

#include <array>

namespace pgfx::vulkan {
namespace {

constexpr std::pair<pgfx_format, VkFormat> format_pairs[] = {
    {PGFX_FORMAT_R8_UNORM, VK_FORMAT_R8_UNORM},
    {PGFX_FORMAT_R8_SNORM, VK_FORMAT_R8_SNORM},
    {PGFX_FORMAT_R8_UINT, VK_FORMAT_R8_UINT},
    {PGFX_FORMAT_R8_SINT, VK_FORMAT_R8_SINT},
    {PGFX_FORMAT_RG8_UNORM, VK_FORMAT_R8G8_UNORM},
    {PGFX_FORMAT_RG8_SNORM, VK_FORMAT_R8G8_SNORM},
    {PGFX_FORMAT_RG8_UINT, VK_FORMAT_R8G8_UINT},
    {PGFX_FORMAT_RG8_SINT, VK_FORMAT_R8G8_SINT},
    {PGFX_FORMAT_RGBA8_UNORM, VK_FORMAT_R8G8B8A8_UNORM},
    {PGFX_FORMAT_RGBA8_SNORM, VK_FORMAT_R8G8B8A8_SNORM},
    {PGFX_FORMAT_RGBA8_UINT, VK_FORMAT_R8G8B8A8_UINT},
    {PGFX_FORMAT_RGBA8_SINT, VK_FORMAT_R8G8B8A8_SINT},
    {PGFX_FORMAT_R16_UNORM, VK_FORMAT_R16_UNORM},
    {PGFX_FORMAT_R16_SNORM, VK_FORMAT_R16_SNORM},
    {PGFX_FORMAT_R16_UINT, VK_FORMAT_R16_UINT},
    {PGFX_FORMAT_R16_SINT, VK_FORMAT_R16_SINT},
    {PGFX_FORMAT_R16_FLOAT, VK_FORMAT_R16_SFLOAT},
    {PGFX_FORMAT_RG16_UNORM, VK_FORMAT_R16G16_UNORM},
    {PGFX_FORMAT_RG16_SNORM, VK_FORMAT_R16G16_SNORM},
    {PGFX_FORMAT_RG16_UINT, VK_FORMAT_R16G16_UINT},
    {PGFX_FORMAT_RG16_SINT, VK_FORMAT_R16G16_SINT},
    {PGFX_FORMAT_RG16_FLOAT, VK_FORMAT_R16G16_SFLOAT},
    {PGFX_FORMAT_RGBA16_UNORM, VK_FORMAT_R16G16B16A16_UNORM},
    {PGFX_FORMAT_RGBA16_SNORM, VK_FORMAT_R16G16B16A16_SNORM},
    {PGFX_FORMAT_RGBA16_UINT, VK_FORMAT_R16G16B16A16_UINT},
    {PGFX_FORMAT_RGBA16_SINT, VK_FORMAT_R16G16B16A16_SINT},
    {PGFX_FORMAT_RGBA16_FLOAT, VK_FORMAT_R16G16B16A16_SFLOAT},
    {PGFX_FORMAT_R32_UINT, VK_FORMAT_R32_UINT},
    {PGFX_FORMAT_R32_SINT, VK_FORMAT_R32_SINT},
    {PGFX_FORMAT_R32_FLOAT, VK_FORMAT_R32_SFLOAT},
    {PGFX_FORMAT_RG32_UINT, VK_FORMAT_R32G32_UINT},
    {PGFX_FORMAT_RG32_SINT, VK_FORMAT_R32G32_SINT},
    {PGFX_FORMAT_RG32_FLOAT, VK_FORMAT_R32G32_SFLOAT},
    {PGFX_FORMAT_RGBA32_UINT, VK_FORMAT_R32G32B32A32_UINT},
    {PGFX_FORMAT_RGBA32_SINT, VK_FORMAT_R32G32B32A32_SINT},
    {PGFX_FORMAT_RGBA32_FLOAT, VK_FORMAT_R32G32B32A32_SFLOAT},
    {PGFX_FORMAT_RGB32_UINT, VK_FORMAT_R32G32B32_UINT},
    {PGFX_FORMAT_RGB32_SINT, VK_FORMAT_R32G32B32_SINT},
    {PGFX_FORMAT_RGB32_FLOAT, VK_FORMAT_R32G32B32_SFLOAT},
    {PGFX_FORMAT_RGBA8_SRGB, VK_FORMAT_R8G8B8A8_SRGB},
    {PGFX_FORMAT_BGRA8_UNORM, VK_FORMAT_B8G8R8A8_UNORM},
    {PGFX_FORMAT_BGRA8_SRGB, VK_FORMAT_B8G8R8A8_SRGB},
    {PGFX_FORMAT_RGB10A2_UNORM, VK_FORMAT_A2B10G10R10_UNORM_PACK32},
    {PGFX_FORMAT_RGB10A2_UINT, VK_FORMAT_A2B10G10R10_UINT_PACK32},
    {PGFX_FORMAT_RG11B10_UFLOAT, VK_FORMAT_B10G11R11_UFLOAT_PACK32},
    {PGFX_FORMAT_D16_UNORM, VK_FORMAT_D16_UNORM},
    {PGFX_FORMAT_D32_FLOAT, VK_FORMAT_D32_SFLOAT},
    {PGFX_FORMAT_D32_FLOAT_S8_UINT, VK_FORMAT_D32_SFLOAT_S8_UINT},
    {PGFX_FORMAT_BC1_UNORM, VK_FORMAT_BC1_RGBA_UNORM_BLOCK},
    {PGFX_FORMAT_BC1_SRGB, VK_FORMAT_BC1_RGBA_SRGB_BLOCK},
    {PGFX_FORMAT_BC2_UNORM, VK_FORMAT_BC2_UNORM_BLOCK},
    {PGFX_FORMAT_BC2_SRGB, VK_FORMAT_BC2_SRGB_BLOCK},
    {PGFX_FORMAT_BC3_UNORM, VK_FORMAT_BC3_UNORM_BLOCK},
    {PGFX_FORMAT_BC3_SRGB, VK_FORMAT_BC3_SRGB_BLOCK},
    {PGFX_FORMAT_BC4_UNORM, VK_FORMAT_BC4_UNORM_BLOCK},
    {PGFX_FORMAT_BC4_SNORM, VK_FORMAT_BC4_SNORM_BLOCK},
    {PGFX_FORMAT_BC5_UNORM, VK_FORMAT_BC5_UNORM_BLOCK},
    {PGFX_FORMAT_BC5_SNORM, VK_FORMAT_BC5_SNORM_BLOCK},
    {PGFX_FORMAT_BC6H_UFLOAT, VK_FORMAT_BC6H_UFLOAT_BLOCK},
    {PGFX_FORMAT_BC6H_FLOAT, VK_FORMAT_BC6H_SFLOAT_BLOCK},
    {PGFX_FORMAT_BC7_UNORM, VK_FORMAT_BC7_UNORM_BLOCK},
    {PGFX_FORMAT_BC7_SRGB, VK_FORMAT_BC7_SRGB_BLOCK},
};
static_assert(std::size(format_pairs) == PGFX_FORMAT_COUNT - 1);

constexpr auto vulkan_formats = [] {
    std::array<VkFormat, PGFX_FORMAT_COUNT> table{};
    for (const auto& [ours, theirs] : format_pairs) {
        table[ours] = theirs;
    }
    return table;
}();

VkFormatProperties3 format_properties(const Device& device, pgfx_format format) {
    VkFormatProperties3 properties{.sType = VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3};
    VkFormatProperties2 head{.sType = VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_2, .pNext = &properties};
    device.instance.vk.vkGetPhysicalDeviceFormatProperties2(device.adapter.handle, to_vulkan(format), &head);
    return properties;
}

bool has_all(VkFormatFeatureFlags2 features, VkFormatFeatureFlags2 needed) {
    return (features & needed) == needed;
}

bool can_multisample(const Device& device, pgfx_format format) {
    const pgfx_numeric numeric = pgfx_describe_format(format)->numeric;
    const bool is_integer = numeric == PGFX_NUMERIC_UINT || numeric == PGFX_NUMERIC_SINT;
    if (is_integer && (device.adapter.integer_attachment_samples & VK_SAMPLE_COUNT_4_BIT) == 0) {
        return false;
    }
    const VkImageUsageFlags usage = attachment_usage(format) | VK_IMAGE_USAGE_SAMPLED_BIT |
                                    VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    VkImageFormatProperties properties{};
    return device.instance.vk.vkGetPhysicalDeviceImageFormatProperties(device.adapter.handle, to_vulkan(format),
                                                                       VK_IMAGE_TYPE_2D, VK_IMAGE_TILING_OPTIMAL, usage,
                                                                       0, &properties) == VK_SUCCESS &&
           (properties.sampleCounts & VK_SAMPLE_COUNT_4_BIT) != 0;
}

// With a "without format" feature, a shader may use any storage format that way.
VkFormatFeatureFlags2 storage_needs(const Adapter& adapter) {
    return (adapter.has(PGFX_FEATURE_STORAGE_READ_WITHOUT_FORMAT) ? VK_FORMAT_FEATURE_2_STORAGE_READ_WITHOUT_FORMAT_BIT
                                                                  : 0) |
           (adapter.has(PGFX_FEATURE_STORAGE_WRITE_WITHOUT_FORMAT)
                ? VK_FORMAT_FEATURE_2_STORAGE_WRITE_WITHOUT_FORMAT_BIT
                : 0);
}

pgfx_format_abilities texture_abilities(const Device& device, pgfx_format format, VkFormatFeatureFlags2 features) {
    if (!has_all(features, VK_FORMAT_FEATURE_2_TRANSFER_SRC_BIT | VK_FORMAT_FEATURE_2_TRANSFER_DST_BIT)) {
        return 0;
    }
    const auto given = [&](VkFormatFeatureFlags2 needed, pgfx_format_abilities ability) {
        return has_all(features, needed) ? ability : 0;
    };
    const pgfx_format_abilities abilities =
        PGFX_CAN_COPY | given(VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_BIT, PGFX_CAN_SAMPLE) |
        given(VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_FILTER_LINEAR_BIT, PGFX_CAN_FILTER) |
        given(VK_FORMAT_FEATURE_2_COLOR_ATTACHMENT_BIT, PGFX_CAN_ATTACH) |
        given(VK_FORMAT_FEATURE_2_DEPTH_STENCIL_ATTACHMENT_BIT, PGFX_CAN_ATTACH) |
        given(VK_FORMAT_FEATURE_2_COLOR_ATTACHMENT_BLEND_BIT, PGFX_CAN_BLEND) |
        given(VK_FORMAT_FEATURE_2_STORAGE_IMAGE_BIT | storage_needs(device.adapter), PGFX_CAN_STORE);
    const bool multisamples = (abilities & PGFX_CAN_ATTACH) != 0 && can_multisample(device, format);
    return abilities | (multisamples ? PGFX_CAN_MULTISAMPLE : 0);
}

pgfx_format_abilities buffer_abilities(const Adapter& adapter, VkFormatFeatureFlags2 features) {
    const VkFormatFeatureFlags2 storage = VK_FORMAT_FEATURE_2_STORAGE_TEXEL_BUFFER_BIT | storage_needs(adapter);
    return (has_all(features, VK_FORMAT_FEATURE_2_UNIFORM_TEXEL_BUFFER_BIT) ? PGFX_CAN_TEXEL_BUFFER : 0) |
           (has_all(features, storage) ? PGFX_CAN_STORAGE_TEXEL_BUFFER : 0);
}

} // namespace

VkFormat to_vulkan(pgfx_format format) {
    return vulkan_formats[format];
}

VkImageAspectFlags to_vulkan(pgfx_aspect aspect) {
    constexpr VkImageAspectFlags aspects[] = {0, VK_IMAGE_ASPECT_COLOR_BIT, VK_IMAGE_ASPECT_DEPTH_BIT,
                                              VK_IMAGE_ASPECT_STENCIL_BIT};
    return aspects[aspect];
}

VkImageUsageFlags attachment_usage(pgfx_format format) {
    return sdk::has_depth(format) ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
}

bool can_blit(const Device& device, pgfx_format format) {
    return has_all(format_properties(device, format).optimalTilingFeatures,
                   VK_FORMAT_FEATURE_2_BLIT_SRC_BIT | VK_FORMAT_FEATURE_2_BLIT_DST_BIT);
}

pgfx_format_abilities abilities_of(const Device& device, pgfx_format format) {
    const pgfx_format_info& info = *pgfx_describe_format(format);
    if (info.layout == PGFX_LAYOUT_COMPRESSED && !device.adapter.has(PGFX_FEATURE_BC_TEXTURES)) {
        return 0;
    }
    const VkFormatProperties3 properties = format_properties(device, format);
    pgfx_format_abilities abilities =
        has_all(properties.bufferFeatures, VK_FORMAT_FEATURE_2_VERTEX_BUFFER_BIT) ? PGFX_CAN_VERTEX : 0;
    if (info.layout == PGFX_LAYOUT_PLAIN && info.channels == 3) {
        return abilities;
    }
    abilities |= texture_abilities(device, format, properties.optimalTilingFeatures);
    abilities |= buffer_abilities(device.adapter, properties.bufferFeatures);
    // Vulkan requires atomics of these two. Those of other formats need extensions that no polygfx shader may use.
    return abilities | (format == PGFX_FORMAT_R32_UINT || format == PGFX_FORMAT_R32_SINT ? PGFX_CAN_ATOMIC : 0);
}

} // namespace pgfx::vulkan
