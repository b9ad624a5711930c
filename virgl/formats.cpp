#include "virgl/formats.hpp"

#include <polygfx/sdk/regions.hpp>

namespace pgfx::virgl {
namespace {

// By pgfx_format.
// clang-format off
constexpr uint16_t host_formats[PGFX_FORMAT_COUNT] = {
    0,
    64, 74, 177, 181,   65, 75, 178, 182,   67, 77, 180, 184,             // R8, RG8, RGBA8: unorm, snorm, uint, sint
    48, 56, 185, 189, 91,   49, 57, 186, 190, 92,   51, 59, 188, 192, 94, // The same of 16 bits, and float
    193, 197, 28,   194, 198, 29,   196, 200, 31,   195, 199, 30,         // R32, RG32, RGBA32, RGB32: uint, sint, float
    104, 1, 100,                                                          // RGBA8_SRGB, BGRA8 and its twin
    8, 253, 124,                                                          // The packed ones
    16, 18, 126,                                                          // Depth
    106, 110, 107, 111, 108, 112, 113, 114, 115, 116, 258, 257, 255, 256, // BC1 to BC7
};
// clang-format on

pgfx_format_abilities if_so(bool condition, pgfx_format_abilities abilities) {
    return condition ? abilities : 0;
}

} // namespace

bool has_compressed_formats(const Capabilities& host) {
    return std::all_of(host_formats + PGFX_FORMAT_BC1_UNORM, host_formats + PGFX_FORMAT_BC7_SRGB + 1,
                       [&](uint32_t format) { return host.sampled_formats.has(format); });
}

uint32_t host_format(pgfx_format format) {
    return host_formats[format];
}

pgfx_format_abilities format_abilities(const Capabilities& host, pgfx_features features, pgfx_format format) {
    if (format == PGFX_FORMAT_NONE || format >= PGFX_FORMAT_COUNT) {
        return 0;
    }
    const pgfx_format_info& info = *pgfx_describe_format(format);
    const uint32_t number = host_format(format);
    const bool plain = info.layout == PGFX_LAYOUT_PLAIN && info.numeric != PGFX_NUMERIC_SRGB;
    const bool vertex = plain || format == PGFX_FORMAT_BGRA8_UNORM || format == PGFX_FORMAT_RGB10A2_UNORM ||
                        host.vertex_formats.has(number);
    const bool lacks_feature = info.block_side > 1 && (features & PGFX_FEATURE_BC_TEXTURES) == 0;
    if (!host.sampled_formats.has(number) || (plain && info.channels == 3) || lacks_feature) {
        return if_so(vertex, PGFX_CAN_VERTEX);
    }
    const bool integer = info.numeric == PGFX_NUMERIC_UINT || info.numeric == PGFX_NUMERIC_SINT;
    const bool depth = sdk::has_depth(format);
    const bool attaches = depth || host.rendered_formats.has(number);
    const bool stores = (features & PGFX_FEATURE_STORAGE_TEXTURES) != 0 && (plain || info.layout == PGFX_LAYOUT_PACKED);
    const bool in_buffers = plain && info.numeric != PGFX_NUMERIC_SNORM;
    return PGFX_CAN_COPY | PGFX_CAN_SAMPLE | if_so(!integer, PGFX_CAN_FILTER) | if_so(vertex, PGFX_CAN_VERTEX) |
           if_so(attaches, PGFX_CAN_ATTACH) | if_so(attaches && !integer && !depth, PGFX_CAN_BLEND) |
           if_so(attaches && host.samples >= 4 && host.multisampled_formats.has(number), PGFX_CAN_MULTISAMPLE) |
           if_so(stores, PGFX_CAN_STORE) | if_so(in_buffers, PGFX_CAN_TEXEL_BUFFER) |
           if_so(stores && in_buffers, PGFX_CAN_STORAGE_TEXEL_BUFFER) |
           if_so(stores && (format == PGFX_FORMAT_R32_UINT || format == PGFX_FORMAT_R32_SINT), PGFX_CAN_ATOMIC);
}

} // namespace pgfx::virgl
