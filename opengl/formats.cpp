#include "formats.hpp"

#include "adapter.hpp"

#include <array>

namespace pgfx::opengl {
namespace {

// From EXT_texture_sRGB, which the core profile's header leaves out.
constexpr GLenum bc1_srgb = 0x8C4D;
constexpr GLenum bc2_srgb = 0x8C4E;
constexpr GLenum bc3_srgb = 0x8C4F;

constexpr auto internal_formats = [] {
    std::array<GLenum, PGFX_FORMAT_COUNT> table{};
#define PGFX_PLAIN(channels)                                                                                           \
    table[PGFX_FORMAT_##channels##8_UNORM] = GL_##channels##8;                                                         \
    table[PGFX_FORMAT_##channels##8_SNORM] = GL_##channels##8_SNORM;                                                   \
    table[PGFX_FORMAT_##channels##8_UINT] = GL_##channels##8UI;                                                        \
    table[PGFX_FORMAT_##channels##8_SINT] = GL_##channels##8I;                                                         \
    table[PGFX_FORMAT_##channels##16_UNORM] = GL_##channels##16;                                                       \
    table[PGFX_FORMAT_##channels##16_SNORM] = GL_##channels##16_SNORM;                                                 \
    table[PGFX_FORMAT_##channels##16_UINT] = GL_##channels##16UI;                                                      \
    table[PGFX_FORMAT_##channels##16_SINT] = GL_##channels##16I;                                                       \
    table[PGFX_FORMAT_##channels##16_FLOAT] = GL_##channels##16F;                                                      \
    table[PGFX_FORMAT_##channels##32_UINT] = GL_##channels##32UI;                                                      \
    table[PGFX_FORMAT_##channels##32_SINT] = GL_##channels##32I;                                                       \
    table[PGFX_FORMAT_##channels##32_FLOAT] = GL_##channels##32F;
    PGFX_PLAIN(R)
    PGFX_PLAIN(RG)
    PGFX_PLAIN(RGBA)
#undef PGFX_PLAIN
    table[PGFX_FORMAT_RGBA8_SRGB] = GL_SRGB8_ALPHA8;
    table[PGFX_FORMAT_BGRA8_UNORM] = GL_RGBA8; // The order shows only in transfers.
    table[PGFX_FORMAT_BGRA8_SRGB] = GL_SRGB8_ALPHA8;
    table[PGFX_FORMAT_RGB10A2_UNORM] = GL_RGB10_A2;
    table[PGFX_FORMAT_RGB10A2_UINT] = GL_RGB10_A2UI;
    table[PGFX_FORMAT_RG11B10_UFLOAT] = GL_R11F_G11F_B10F;
    table[PGFX_FORMAT_D16_UNORM] = GL_DEPTH_COMPONENT16;
    table[PGFX_FORMAT_D32_FLOAT] = GL_DEPTH_COMPONENT32F;
    table[PGFX_FORMAT_D32_FLOAT_S8_UINT] = GL_DEPTH32F_STENCIL8;
    table[PGFX_FORMAT_BC1_UNORM] = GL_COMPRESSED_RGBA_S3TC_DXT1_EXT;
    table[PGFX_FORMAT_BC1_SRGB] = bc1_srgb;
    table[PGFX_FORMAT_BC2_UNORM] = GL_COMPRESSED_RGBA_S3TC_DXT3_EXT;
    table[PGFX_FORMAT_BC2_SRGB] = bc2_srgb;
    table[PGFX_FORMAT_BC3_UNORM] = GL_COMPRESSED_RGBA_S3TC_DXT5_EXT;
    table[PGFX_FORMAT_BC3_SRGB] = bc3_srgb;
    table[PGFX_FORMAT_BC4_UNORM] = GL_COMPRESSED_RED_RGTC1;
    table[PGFX_FORMAT_BC4_SNORM] = GL_COMPRESSED_SIGNED_RED_RGTC1;
    table[PGFX_FORMAT_BC5_UNORM] = GL_COMPRESSED_RG_RGTC2;
    table[PGFX_FORMAT_BC5_SNORM] = GL_COMPRESSED_SIGNED_RG_RGTC2;
    table[PGFX_FORMAT_BC6H_UFLOAT] = GL_COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT;
    table[PGFX_FORMAT_BC6H_FLOAT] = GL_COMPRESSED_RGB_BPTC_SIGNED_FLOAT;
    table[PGFX_FORMAT_BC7_UNORM] = GL_COMPRESSED_RGBA_BPTC_UNORM;
    table[PGFX_FORMAT_BC7_SRGB] = GL_COMPRESSED_SRGB_ALPHA_BPTC_UNORM;
    return table;
}();

GLenum channel_type(const pgfx_format_info& info) {
    const uint32_t size = info.block_bytes / info.channels / 2; // 0, 1 or 2.
    if (info.numeric == PGFX_NUMERIC_FLOAT) {
        return size == 1 ? GL_HALF_FLOAT : GL_FLOAT;
    }
    constexpr GLenum types[2][3] = {{GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_UNSIGNED_INT},
                                    {GL_BYTE, GL_SHORT, GL_INT}};
    return types[info.numeric == PGFX_NUMERIC_SNORM || info.numeric == PGFX_NUMERIC_SINT ? 1 : 0][size];
}

bool is_vertex_format(const pgfx_format_info& info, bool is_45) {
    if (info.layout == PGFX_LAYOUT_PACKED) {
        return info.numeric == PGFX_NUMERIC_UNORM || (info.numeric == PGFX_NUMERIC_UFLOAT && is_45);
    }
    return info.layout <= PGFX_LAYOUT_BGRA && info.numeric != PGFX_NUMERIC_SRGB;
}

pgfx_format_abilities target_abilities(const Context& context, pgfx_format format) {
    const Functions& gl = context.functions();
    const pgfx_format_info& info = *pgfx_describe_format(format);
    const bool is_color = info.layout <= PGFX_LAYOUT_PACKED;
    // Every version must draw to all but the signed normalised formats.
    bool attaches = info.numeric != PGFX_NUMERIC_SNORM;
    GLint samples = get_integer(gl, !is_color            ? GL_MAX_DEPTH_TEXTURE_SAMPLES
                                    : is_integer(format) ? GL_MAX_INTEGER_SAMPLES
                                                         : GL_MAX_COLOR_TEXTURE_SAMPLES);
    if (context.capabilities().level == Level::gl45) {
        GLint support = GL_NONE;
        gl.GetInternalformativ(GL_TEXTURE_2D, internal_format(format), GL_FRAMEBUFFER_RENDERABLE, 1, &support);
        attaches = attaches || support == GL_FULL_SUPPORT;
        samples = 0;
        gl.GetInternalformativ(GL_TEXTURE_2D_MULTISAMPLE, internal_format(format), GL_SAMPLES, 1, &samples);
    }
    if (!attaches) {
        return 0;
    }
    return PGFX_CAN_ATTACH | (is_color && !is_integer(format) ? PGFX_CAN_BLEND : 0) |
           (samples >= 4 ? PGFX_CAN_MULTISAMPLE : 0);
}

} // namespace

GLenum internal_format(pgfx_format format) {
    return internal_formats[format];
}

PixelType pixel_type(pgfx_format format, pgfx_aspect aspect) {
    const pgfx_format_info& info = *pgfx_describe_format(format);
    constexpr GLenum channels[2][4] = {{GL_RED, GL_RG, GL_RGB, GL_RGBA},
                                       {GL_RED_INTEGER, GL_RG_INTEGER, GL_RGB_INTEGER, GL_RGBA_INTEGER}};
    const GLenum order = channels[is_integer(format) ? 1 : 0][info.channels - 1];
    switch (info.layout) {
    case PGFX_LAYOUT_BGRA:
        return {GL_BGRA, GL_UNSIGNED_BYTE};
    case PGFX_LAYOUT_PACKED:
        return {order, info.channels == 3 ? GLenum{GL_UNSIGNED_INT_10F_11F_11F_REV} : GL_UNSIGNED_INT_2_10_10_10_REV};
    case PGFX_LAYOUT_DEPTH:
        return {GL_DEPTH_COMPONENT, channel_type(info)};
    case PGFX_LAYOUT_DEPTH_STENCIL:
        return aspect == PGFX_ASPECT_DEPTH     ? PixelType{GL_DEPTH_COMPONENT, GL_FLOAT}
               : aspect == PGFX_ASPECT_STENCIL ? PixelType{GL_STENCIL_INDEX, GL_UNSIGNED_BYTE}
                                               : PixelType{GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV};
    case PGFX_LAYOUT_PLAIN:
        return {order, channel_type(info)};
    default:
        return {};
    }
}

bool is_integer(pgfx_format format) {
    const pgfx_numeric numeric = pgfx_describe_format(format)->numeric;
    return numeric == PGFX_NUMERIC_UINT || numeric == PGFX_NUMERIC_SINT;
}

bool is_compressed(pgfx_format format) {
    return pgfx_describe_format(format)->layout == PGFX_LAYOUT_COMPRESSED;
}

pgfx_format_abilities abilities_of(const Context& context, pgfx_features features, pgfx_format format) {
    const pgfx_format_info& info = *pgfx_describe_format(format);
    const pgfx_format_abilities sampling = PGFX_CAN_COPY | PGFX_CAN_SAMPLE | (is_integer(format) ? 0 : PGFX_CAN_FILTER);
    if (is_compressed(format)) {
        return (features & PGFX_FEATURE_BC_TEXTURES) != 0 ? sampling : 0;
    }
    pgfx_format_abilities abilities =
        is_vertex_format(info, context.capabilities().level == Level::gl45) ? PGFX_CAN_VERTEX : 0;
    if (internal_format(format) == 0) {
        return abilities;
    }
    abilities |= sampling | target_abilities(context, format);
    const bool is_linear = info.numeric != PGFX_NUMERIC_SRGB;
    const bool fills_buffers = info.layout == PGFX_LAYOUT_PLAIN && is_linear && info.numeric != PGFX_NUMERIC_SNORM;
    abilities |= fills_buffers ? PGFX_CAN_TEXEL_BUFFER : 0;
    if ((features & PGFX_FEATURE_STORAGE_TEXTURES) != 0 && is_linear &&
        (info.layout == PGFX_LAYOUT_PLAIN || info.layout == PGFX_LAYOUT_PACKED)) {
        abilities |= PGFX_CAN_STORE | (fills_buffers ? PGFX_CAN_STORAGE_TEXEL_BUFFER : 0);
        abilities |= format == PGFX_FORMAT_R32_UINT || format == PGFX_FORMAT_R32_SINT ? PGFX_CAN_ATOMIC : 0;
    }
    return abilities;
}

} // namespace pgfx::opengl
