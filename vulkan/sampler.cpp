#include "sampler.hpp"

#include "enums.hpp"

#include <polygfx/sdk/error.hpp>

#include <cstring>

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

SharedSampler Samplers::find_or_make(const pgfx_sampler_desc& desc) {
    static_assert(sizeof desc == sizeof(State) + sizeof desc.label, "a new field must become part of the state");
    State state;
    std::memcpy(state.data(), &desc, state.size());
    if (const auto found = known_.find(state); found != known_.end()) {
        return found->second.lock();
    }
    // One is kept back for drawing mipmaps.
    if (const uint32_t most = device_.adapter.limits.maxSamplerAllocationCount - 1; known_.size() >= most) {
        throw sdk::Error(PGFX_ERROR_OUT_OF_MEMORY, "out_of_memory",
                         "the Vulkan driver has room for " + std::to_string(most) + " different samplers");
    }
    const auto forget = [this, state](const OwnedSampler* sampler) {
        known_.erase(state);
        delete sampler;
    };
    SharedSampler sampler(new OwnedSampler(make_sampler(device_, desc)), forget);
    known_.emplace(state, sampler);
    return sampler;
}

} // namespace pgfx::vulkan
