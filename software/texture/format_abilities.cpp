#include "texture/image_library.hpp"
#include "texture/texel_codec.hpp"

namespace pgfx::software {

pgfx_format_abilities format_abilities(pgfx_format format) {
    const pgfx_format_info& info = *pgfx_describe_format(format);
    constexpr pgfx_format_abilities sampled = PGFX_CAN_COPY | PGFX_CAN_SAMPLE;
    constexpr pgfx_format_abilities attached = sampled | PGFX_CAN_ATTACH | PGFX_CAN_MULTISAMPLE;
    switch (info.layout) {
    case PGFX_LAYOUT_NONE:
        return 0;
    case PGFX_LAYOUT_COMPRESSED:
        return sampled | PGFX_CAN_FILTER;
    case PGFX_LAYOUT_DEPTH:
    case PGFX_LAYOUT_DEPTH_STENCIL:
        return attached | PGFX_CAN_FILTER;
    default:
        break;
    }
    if (info.block_bytes == 12) {
        return PGFX_CAN_VERTEX;
    }
    const bool is_atomic = format == PGFX_FORMAT_R32_UINT || format == PGFX_FORMAT_R32_SINT;
    return attached | PGFX_CAN_STORE | PGFX_CAN_VERTEX | PGFX_CAN_TEXEL_BUFFER | PGFX_CAN_STORAGE_TEXEL_BUFFER |
           (is_integer(format) ? 0 : PGFX_CAN_FILTER | PGFX_CAN_BLEND) | (is_atomic ? PGFX_CAN_ATOMIC : 0);
}

} // namespace pgfx::software
