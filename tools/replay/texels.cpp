#include "replay/texels.hpp"

#include "support/failure.hpp"

#include <polygfx/cpp/error.hpp>
#include <polygfx/sdk/regions.hpp>

#include <bit>
#include <cmath>

namespace pgfx::tools::replay {
namespace {

// A float with five bits of exponent, as all those narrower than 32 bits have.
double small_float(uint32_t bits, int mantissa_bits) {
    const uint32_t mantissa = bits & ((1U << mantissa_bits) - 1);
    const int exponent = static_cast<int>(bits >> mantissa_bits & 31);
    const double sign = (bits >> (mantissa_bits + 5) & 1) != 0 ? -1 : 1;
    if (exponent == 31) {
        return mantissa == 0 ? sign * INFINITY : NAN;
    }
    const uint32_t leading = exponent != 0 ? 1U << mantissa_bits : 0;
    return sign * std::ldexp(leading + mantissa, std::max(exponent, 1) - 15 - mantissa_bits);
}

double channel_value(uint32_t bits, int width, pgfx_numeric numeric) {
    const double range = std::ldexp(1, width);
    const double as_signed = bits < range / 2 ? bits : bits - range;
    switch (numeric) {
    case PGFX_NUMERIC_UINT:
        return bits;
    case PGFX_NUMERIC_SINT:
        return as_signed;
    case PGFX_NUMERIC_SNORM:
        return std::max(as_signed / (range / 2 - 1), -1.0);
    case PGFX_NUMERIC_FLOAT:
        return width == 32 ? std::bit_cast<float>(bits) : small_float(bits, 10);
    case PGFX_NUMERIC_UFLOAT:
        return small_float(bits, width - 5);
    default:
        return bits / (range - 1);
    }
}

int channel_width(const pgfx_format_info& info, uint32_t channel) {
    if (info.layout != PGFX_LAYOUT_PACKED) {
        return static_cast<int>(8 * info.block_bytes / info.channels);
    }
    return info.channels == 3 ? std::array{11, 11, 10}[channel] : std::array{10, 10, 10, 2}[channel];
}

pgfx_format format_of_aspect(pgfx_format format, pgfx_aspect aspect) {
    if (!sdk::has_stencil(format)) {
        return format;
    }
    return aspect == PGFX_ASPECT_STENCIL ? PGFX_FORMAT_R8_UINT : PGFX_FORMAT_D32_FLOAT;
}

} // namespace

std::array<double, 4> Texels::values(size_t index) const {
    const pgfx_format_info& info = *pgfx_describe_format(format);
    std::array<uint32_t, 4> words{};
    std::memcpy(words.data(), &bytes[index * info.block_bytes], info.block_bytes);
    std::array<double, 4> values{};
    for (uint32_t channel = 0, offset = 0; channel < info.channels; ++channel) {
        const int width = channel_width(info, channel);
        values[channel] =
            channel_value(words[offset / 32] >> offset % 32 & UINT32_MAX >> (32 - width), width, info.numeric);
        offset += width;
    }
    if (info.layout == PGFX_LAYOUT_BGRA) {
        std::swap(values[0], values[2]);
    }
    return values;
}

Texels read_texels(const Objects& objects, pgfx_texture texture, pgfx_texture_region region) {
    const pgfx_texture_desc desc = objects.describe(texture);
    const sdk::Extent extent = sdk::level_extent(desc, std::min(region.level, desc.levels - 1));
    if (uint64_t{region.x} + region.width > extent.width || uint64_t{region.y} + region.height > extent.height) {
        fail("a read of {} x {} texels at {}, {} overruns a level of {} x {}", region.width, region.height, region.x,
             region.y, extent.width, extent.height);
    }
    region.width = region.width != 0 ? region.width : extent.width - region.x;
    region.height = region.height != 0 ? region.height : extent.height - region.y;
    region.depth = 1;
    const sdk::Footprint footprint = sdk::footprint(desc.format, region);
    const auto columns = static_cast<uint32_t>(footprint.row_bytes / sdk::block_bytes(desc.format, region.aspect));
    Texels texels{
        format_of_aspect(desc.format, region.aspect), {columns, footprint.rows}, ByteVector(footprint.image_pitch)};
    check(pgfx_read_texture(objects.device(), objects[texture], &region, nullptr, texels.bytes.data(),
                            texels.bytes.size()));
    return texels;
}

ByteVector read_bytes(const Objects& objects, pgfx_buffer buffer, uint64_t offset, uint64_t size) {
    if (const uint64_t whole = objects.describe(buffer).size; size > whole) {
        fail("a read of {} bytes overruns a buffer of {}", size, whole);
    }
    ByteVector bytes(size);
    check(pgfx_read_buffer(objects.device(), objects[buffer], offset, bytes.data(), size));
    return bytes;
}

Image to_image(const Texels& texels) {
    const pgfx_format_info& info = *pgfx_describe_format(texels.format);
    if (info.layout == PGFX_LAYOUT_COMPRESSED) {
        fail("a texture in the compressed format {} can't be saved as a picture", info.name);
    }
    Image image(texels.size);
    if (texels.format == PGFX_FORMAT_RGBA8_UNORM || texels.format == PGFX_FORMAT_RGBA8_SRGB) {
        image.bytes = texels.bytes;
        return image;
    }
    const double scale = info.numeric == PGFX_NUMERIC_UINT || info.numeric == PGFX_NUMERIC_SINT ? 1 : 255;
    for (size_t index = 0; index < texels.size.area(); ++index) {
        const std::array<double, 4> values = texels.values(index);
        for (size_t channel = 0; channel < 4; ++channel) {
            const double level =
                channel == 3 && info.channels < 4 ? 255 : values[info.channels == 1 ? 0 : channel] * scale;
            image.bytes[index * 4 + channel] =
                level > 0 ? static_cast<uint8_t>(std::lround(std::min(level, 255.0))) : 0;
        }
    }
    return image;
}

} // namespace pgfx::tools::replay
