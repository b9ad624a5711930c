#include "sampler.hpp"

#include "enums.hpp"

namespace pgfx::vulkan {

OwnedSampler make_sampler(const Device& device, const pgfx_sampler_desc& desc) {
    constexpr VkBorderColor borders[] = {VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK,
                                         VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK, VK_BORDER_COLOR_FLOAT_OPAQUE_BLACK,
                                         VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE};
    const bool blends_levels = desc.mip_filter == PGFX_FILTER_LINEAR;
    const VkSamplerCreateInfo info{.magFilter = to_vulkan(desc.mag_filter),
                                   .minFilter = to_vulkan(desc.min_filter),
                                   .mipmapMode =
                                       blends_levels ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
                                   .addressModeU = to_vulkan(desc.address_u),
                                   .addressModeV = to_vulkan(desc.address_v),
                                   .addressModeW = to_vulkan(desc.address_w),
                                   .anisotropyEnable = desc.anisotropy > 1,
                                   .maxAnisotropy = static_cast<float>(desc.anisotropy),
                                   .compareEnable = desc.compare != PGFX_COMPARE_DEFAULT,
                                   .compareOp = to_vulkan(desc.compare),
                                   .minLod = desc.min_lod,
                                   .maxLod = desc.max_lod,
                                   .borderColor = borders[desc.border]};
    return create(device, info, desc.label);
}

} // namespace pgfx::vulkan
