#include "virgl/sampler.hpp"

namespace pgfx::virgl {

SharedObject make_sampler(ObjectCache& cache, const pgfx_sampler_desc& desc) {
    constexpr uint32_t wraps[] = {0, 0, 4, 2, 3}; // By pgfx_address_mode.
    constexpr uint32_t seamless_cubes = 1U << 19U;
    const auto linear = [](pgfx_filter filter) { return filter == PGFX_FILTER_LINEAR ? 1U : 0U; };
    const uint32_t comparison = desc.compare != 0 ? 1U << 15U | (desc.compare - PGFX_COMPARE_NEVER) << 16U : 0;
    const uint32_t modes = wraps[desc.address_u] | wraps[desc.address_v] << 3U | wraps[desc.address_w] << 6U |
                           linear(desc.min_filter) << 9U | linear(desc.mip_filter) << 11U |
                           linear(desc.mag_filter) << 13U | comparison | seamless_cubes;
    const float shade = desc.border == PGFX_BORDER_WHITE ? 1 : 0;
    const float alpha = desc.border == PGFX_BORDER_WHITE || desc.border == PGFX_BORDER_BLACK ? 1 : 0;
    return cache.state(ObjectKind::sampler,
                       to_words(modes, 0.0F, desc.min_lod, desc.max_lod, shade, shade, shade, alpha));
}

} // namespace pgfx::virgl
