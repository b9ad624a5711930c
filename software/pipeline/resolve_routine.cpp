#include "pipeline/resolve_routine.hpp"

#include "raster/tile.hpp"
#include "texture/texel_codec.hpp"

namespace pgfx::software {
namespace {

using namespace jit;

using Samples = std::array<TexelWords, max_samples>;

// Alternate bytes are summed in 16-bit fields.
TexelWords average_bytes(const Samples& samples) {
    constexpr uint32_t even_bytes = 0x00FF00FF;
    const auto average = [&](uint32_t shift) {
        Value sum = samples[0][0].builder().constant(i32_lanes, 0x00020002);
        for (const TexelWords& sample : samples) {
            sum = sum + ((sample[0] >> shift) & even_bytes);
        }
        return ((sum >> 2) & even_bytes) << shift;
    };
    return {average(0) | average(8)};
}

TexelWords average_channels(pgfx_format format, const Samples& samples) {
    std::array<Channels, max_samples> colors;
    for (size_t sample = 0; sample < max_samples; ++sample) {
        colors[sample] = decode_texel(format, samples[sample]);
    }
    Channels mean;
    for (size_t channel = 0; channel < mean.size(); ++channel) {
        mean[channel] = (colors[0][channel] * 0.25F + colors[1][channel] * 0.25F) +
                        (colors[2][channel] * 0.25F + colors[3][channel] * 0.25F);
    }
    return encode_texel(format, mean);
}

void resolve_vector(pgfx_format format, Value source, Value destination) {
    const uint32_t words = word_count(format);
    Samples samples;
    Value differences = source.builder().constant(i32_lanes, 0);
    for (uint32_t plane = 0; plane < words * max_samples; ++plane) {
        const uint32_t word = plane / max_samples;
        const Value loaded = samples[plane % max_samples][word] = load(i32_lanes, source + plane * plane_bytes);
        differences = differences | (loaded ^ samples[0][word]);
    }
    const auto write = [&](const TexelWords& texel) {
        for (uint32_t word = 0; word < words; ++word) {
            store(texel[word], destination + word * plane_bytes);
        }
    };
    const pgfx_format_info& info = *pgfx_describe_format(format);
    if (info.numeric == PGFX_NUMERIC_UNORM && info.layout != PGFX_LAYOUT_PACKED && info.block_bytes == info.channels) {
        write(average_bytes(samples));
        return;
    }
    // Most pixels lie on no edge. They keep their bits even beside one that does.
    const Value on_edge = not_equal(differences, 0);
    const auto write_mean = [&] {
        TexelWords mean = average_channels(format, samples);
        for (uint32_t word = 0; word < words; ++word) {
            mean[word] = select(on_edge, mean[word], samples[0][word]);
        }
        write(mean);
    };
    source.builder().if_then(any(on_edge), write_mean, [&] { write(samples[0]); });
}

} // namespace

void emit_resolve_routine(Builder& builder, std::string_view name, pgfx_format format) {
    builder.function(name, none, {pointer, pointer}, [&](std::span<const Value> arguments) {
        builder.for_range(0, builder.constant(i32, 4 * tile_pixels), 4 * lane_count,
                          [&](Value offset) { resolve_vector(format, arguments[0] + offset, arguments[1] + offset); });
    });
}

} // namespace pgfx::software
