#include "texture_support.hpp"

#include <cmath>

namespace pgfx::software::test {

namespace {

/// With five bits of exponent.
double small_float(uint32_t bits, int fraction_bits) {
    const int exponent = static_cast<int>(bits >> fraction_bits) & 31;
    const double fraction = std::ldexp(bits & ((1U << fraction_bits) - 1), -fraction_bits);
    if (exponent == 31) {
        return fraction == 0 ? INFINITY : NAN;
    }
    return exponent == 0 ? std::ldexp(fraction, -14) : std::ldexp(1 + fraction, exponent - 15);
}

double decode_channel(pgfx_numeric numeric, uint32_t bits, int width) {
    const double range = std::ldexp(1.0, width);
    const double with_sign = bits >= range / 2 ? bits - range : bits;
    const double unit = bits / (range - 1);
    switch (numeric) {
    case PGFX_NUMERIC_UNORM:
        return unit;
    case PGFX_NUMERIC_SNORM:
        return std::max(with_sign / (range / 2 - 1), -1.0);
    case PGFX_NUMERIC_SINT:
        return with_sign;
    case PGFX_NUMERIC_FLOAT:
        return width == 32 ? float_of(bits) : std::copysign(small_float(bits, 10), with_sign);
    case PGFX_NUMERIC_UFLOAT:
        return small_float(bits, width - 5);
    case PGFX_NUMERIC_SRGB:
        return unit <= 0.04045 ? unit / 12.92 : std::pow((unit + 0.055) / 1.055, 2.4);
    default:
        return bits;
    }
}

pgfx_texture_desc with_defaults(pgfx_texture_desc desc) {
    for (uint32_t* field : {&desc.height, &desc.depth, &desc.layers, &desc.levels, &desc.samples}) {
        *field = std::max(*field, 1U);
    }
    return desc;
}

} // namespace

Color reference_decode(pgfx_format format, const std::byte* texel) {
    const pgfx_format_info& info = *pgfx_describe_format(format);
    std::array<int, 4> widths{};
    widths.fill(static_cast<int>(8 * info.block_bytes / info.channels));
    if (info.layout == PGFX_LAYOUT_PACKED) {
        widths = info.channels == 3 ? std::array{11, 11, 10, 0} : std::array{10, 10, 10, 2};
    }
    Color color = {0, 0, 0, 1};
    for (uint32_t channel = 0, first = 0; channel < info.channels; first += widths[channel++]) {
        uint32_t word = 0;
        std::memcpy(&word, texel + first / 32 * 4, std::min(info.block_bytes, 4U));
        const bool is_linear = channel == 3 && info.numeric == PGFX_NUMERIC_SRGB;
        color[channel] = decode_channel(is_linear ? PGFX_NUMERIC_UNORM : info.numeric,
                                        (word >> first % 32) & (UINT32_MAX >> (32 - widths[channel])), widths[channel]);
    }
    if (info.layout == PGFX_LAYOUT_BGRA) {
        std::swap(color[0], color[2]);
    }
    return color;
}

double channel_value(pgfx_format format, uint32_t bits) {
    return decode_channel(is_integer(format) ? pgfx_describe_format(format)->numeric : PGFX_NUMERIC_FLOAT, bits, 32);
}

RandomTexture::RandomTexture(pgfx_texture_desc given) : desc(with_defaults(given)), texture(desc) {
    std::mt19937 random(desc.format);
    const uint32_t texel_bytes = pgfx_describe_format(desc.format)->block_bytes;
    for (uint32_t level = 0; level < desc.levels; ++level) {
        pgfx_texture_region region = sdk::whole_level(desc, level, PGFX_ASPECT_DEFAULT);
        region.depth *= desc.samples;
        std::vector<std::byte>& bytes = levels.emplace_back(sdk::footprint(desc.format, region).size());
        for (size_t at = 0; at < bytes.size(); at += texel_bytes) {
            pgfx_clear_color color{};
            for (float& channel : color.f32) {
                channel = is_integer(desc.format) ? float_of(random() % 100) : (random() % 1001) / 1000.0F;
            }
            std::memcpy(&bytes[at], encode_clear_color(desc.format, color).data(), texel_bytes);
        }
        texture.write(region, {}, bytes.data());
    }
}

pgfx_texture_view RandomTexture::whole_view() const {
    return {.dimension = desc.dimension, .format = desc.format, .level_count = desc.levels, .layer_count = desc.layers};
}

Color RandomTexture::texel(uint32_t level, uint32_t x, uint32_t y, uint32_t slice) const {
    const sdk::Extent extent = sdk::level_extent(desc, level);
    const size_t index = (size_t{slice} * extent.height + y) * extent.width + x;
    return reference_decode(desc.format, &levels.at(level).at(index * pgfx_describe_format(desc.format)->block_bytes));
}

std::vector<std::byte> RandomTexture::read(uint32_t level) const {
    std::vector<std::byte> bytes(levels[level].size());
    texture.read(sdk::whole_level(desc, level, PGFX_ASPECT_DEFAULT), {}, bytes.data());
    return bytes;
}

std::vector<Column> run_image_operation(const ViewMaker& make_view, const pgfx_sampler_desc& sampler_desc,
                                        const std::vector<Column>& inputs, const OperandSetter& set_operands) {
    const Kernel kernel = [&](const Values& operands, jit::Value context) {
        ImageOperation operation{.image = load(jit::pointer, context), .sampler = load(jit::pointer, context + 8)};
        set_operands(operation, operands);
        Values results;
        for (const jit::Value& channel : emit_image_operation(operation)) {
            results.push_back(channel.empty() ? context.builder().constant(jit::i32, 0) : channel);
        }
        return results;
    };
    std::vector<Column> first;
    for (const Isa isa : all_isas) {
        if (!is_supported(isa)) {
            continue;
        }
        ImageLibrary library(engine_for(isa));
        const std::shared_ptr<const ImageView> view = make_view(library);
        const std::shared_ptr<const Sampler> sampler = library.make_sampler(sampler_desc);
        const std::array<const void*, 2> context = {view.get(), sampler.get()};
        const std::vector<Column> results = CompiledKernel(isa, inputs.size(), kernel).run(inputs, &context);
        BOOST_REQUIRE(!library.failed());
        BOOST_TEST((first.empty() || results == first), isa_name(isa) << " differs from portable code");
        first = results;
    }
    return first;
}

} // namespace pgfx::software::test
