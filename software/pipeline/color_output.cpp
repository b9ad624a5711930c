#include "pipeline/color_output.hpp"

#include "jit/lane_memory.hpp"
#include "pipeline/blend.hpp"
#include "pipeline/raster_state.hpp"

namespace pgfx::software {

using namespace jit;

namespace {

constexpr Type quad_words = i32.times(4);

Value pixel_address(Value colors, Value places, uint32_t fragment) {
    return colors + resize(load_volatile(i16, places + 4 * fragment), Scalar::i64) * 4;
}

} // namespace

ColorOutput::ColorOutput(const FragmentPlan& plan, const ShaderOutputs& shaded, Value job) : plan_(plan), job_(job) {
    uint32_t next_plane = 0;
    for (uint32_t location = 0; location < plan.targets.size(); ++location) {
        const pgfx_color_target& desc = plan.targets[location];
        if (desc.format == PGFX_FORMAT_NONE) {
            continue;
        }
        Target target{.desc = &desc, .first_plane = next_plane};
        next_plane += word_count(desc.format) * plan.samples;
        const Type type = is_integer(desc.format) ? i32_lanes : f32_lanes;
        bool has_output = false;
        for (uint32_t channel = 0; channel < target.color.size(); ++channel) {
            const Value output = shaded.slot(4 * location + channel);
            has_output |= !output.empty();
            target.color[channel] = lanes_or(job.builder(), output, type, channel == 3 ? 1 : 0);
        }
        if (has_output && written_channels(desc) != 0) {
            target.words = desc.blend != 0 ? TexelWords{} : encode_texel(desc.format, target.color);
            targets_.push_back(target);
        }
    }
}

size_t ColorOutput::plane_offset(const Target& target, uint32_t word) const {
    return size_t{target.first_plane + word * plan_.samples} * plane_bytes;
}

void ColorOutput::write_quads(Value places, Value coverage) const {
    const auto write = [&](Value colors, Value covered) {
        QuadAddresses quads;
        for (uint32_t quad = 0; quad < quads.size(); ++quad) {
            quads[quad] = pixel_address(colors, places, quad);
        }
        for (const Target& target : targets_) {
            write_sample(target, quads, covered);
        }
    };
    const Value colors = PGFX_LOAD_FIELD(pointer, job_, FragmentJob, colors);
    if (plan_.samples == 1) {
        write(colors, coverage << 31);
        return;
    }
    job_.builder().for_range(0, job_.builder().constant(i32, plan_.samples), 1, [&](Value sample) {
        write(colors + sample * plane_bytes, coverage << (31 - sample * 4));
    });
}

// `covered` is negative in the lanes to write. Two quads of a packet may share a place, though not a sample, so each is
// merged with what is in memory by then.
void ColorOutput::write_sample(const Target& target, const QuadAddresses& quads, Value covered) const {
    const pgfx_format format = target.desc->format;
    TexelWords words = target.words;
    if (target.desc->blend != 0) {
        for (uint32_t word = 0; word < word_count(format); ++word) {
            words[word] = load_quads(quad_words, quads, plane_offset(target, word));
        }
        const Value constant = PGFX_LOAD_FIELD(pointer, job_, FragmentJob, state) + offsetof(DrawState, blend_constant);
        words = encode_texel(format, blend(*target.desc, target.color, decode_texel(format, words), constant));
    }
    const auto written_bits = channel_bits(format, written_channels(*target.desc));
    const auto all_bits = channel_bits(format, PGFX_CHANNEL_ALL);
    for (uint32_t word = 0; word < word_count(format); ++word) {
        for (uint32_t quad = 0; quad < quads.size() && written_bits[word] != 0; ++quad) {
            const Value address = quads[quad] + plane_offset(target, word);
            const Value old = load(quad_words, address);
            Value fresh = slice(words[word], 4 * quad, 4);
            if (written_bits[word] != all_bits[word]) {
                fresh = old ^ ((old ^ fresh) & written_bits[word]);
            }
            store(select(slice(covered, 4 * quad, 4) < 0, fresh, old), address);
        }
    }
}

void ColorOutput::write_pixels(Value places) const {
    Builder& builder = job_.builder();
    const Value colors = PGFX_LOAD_FIELD(pointer, job_, FragmentJob, colors);
    if (plan_.samples == 1) {
        scatter_pixels(colors, places);
        return;
    }
    // A sample that is not covered goes to the padding after its plane.
    const Value positions = builder.stack_memory(4 * lane_count);
    builder.for_range(0, builder.constant(i32, plan_.samples), 1, [&](Value sample) {
        const Value place = load(i32_lanes, places);
        store(select((place << (31 - coverage_shift - sample * 4)) < 0, place, tile_pixels), positions);
        scatter_pixels(colors + sample * plane_bytes, positions);
    });
}

void ColorOutput::scatter_pixels(Value colors, Value places) const {
    for (uint32_t lane = 0; lane < lane_count; ++lane) {
        const Value pixel = pixel_address(colors, places, lane);
        for (const Target& target : targets_) {
            for (uint32_t word = 0; word < word_count(target.desc->format); ++word) {
                store(extract(target.words[word], lane), pixel + plane_offset(target, word));
            }
        }
    }
}

} // namespace pgfx::software
