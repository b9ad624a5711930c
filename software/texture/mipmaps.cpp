#include "texture/mipmaps.hpp"

#include "texture/float_filter.hpp"
#include "texture/srgb.hpp"

#include <polygfx/sdk/regions.hpp>

namespace pgfx::software {

namespace {

using namespace jit;

void emit_downsample_row(const Routine& routine, Value y, Value slice) {
    const pgfx_format format = routine.image.format;
    const LevelValues source = load_level(routine.view);
    const LevelValues destination = load_level(routine.view, {}, 1);
    const Value data = routine.view_field(pointer, offsetof(ImageView, data));
    routine.builder().for_range(0, destination.size[0], lane_count, [&](Value first) {
        const Coordinates texel = {first + routine.builder().lane_index(), broadcast(y), broadcast(slice)};
        SamplePoint point{.address = {PGFX_ADDRESS_CLAMP, PGFX_ADDRESS_CLAMP, PGFX_ADDRESS_CLAMP},
                          .layer = slice,
                          .linear = !is_integer(format)};
        for (uint32_t axis = 0; axis < routine.image.axes(); ++axis) {
            point.position[axis] = (to_float(texel[axis]) + 0.5F) / to_float(destination.size[axis]);
        }
        store_texels(format, data, destination.index_of(texel[0], y, slice),
                     encode_texel(format, filter_level(routine, point, source)),
                     lane_bits(texel[0] < destination.size[0]));
    });
}

/// Linear light in 14 bits, so that the sum of four fits 16, and back from a sum.
struct SrgbTables {
    static constexpr uint32_t one = 16383;
    static constexpr uint32_t dropped_bits = 2;

    SrgbTables() {
        uint32_t sum = 0;
        for (uint32_t code = 0; code < 256; ++code) {
            linear[code] = static_cast<uint16_t>(std::lrint(srgb_to_linear(code / 255.0) * one));
            const double next = srgb_to_linear((code + 0.5) / 255) * one;
            for (; sum <= one && sum + 0.375 < next; ++sum) {
                encoded[sum] = code;
            }
        }
    }

    std::array<uint16_t, 256> linear{};
    std::array<uint8_t, one + 1> encoded{};
};

/// `step` is the distance to the second texel of each row.
void average_linear(const uint8_t* upper, const uint8_t* lower, size_t step, uint8_t* result, uint32_t width) {
    constexpr uint64_t even_bytes = 0x00FF00FF;
    const auto spread = [](const uint8_t* texel) {
        uint32_t word = 0;
        std::memcpy(&word, texel, sizeof word);
        return (word & even_bytes) | (((word >> 8) & even_bytes) << 32);
    };
    for (uint32_t x = 0; x < width; ++x, upper += 8, lower += 8, result += 4) {
        const uint64_t sums = spread(upper) + spread(upper + step) + spread(lower) + spread(lower + step);
        const uint64_t means = (sums + 0x0002000200020002) >> 2;
        const auto word = static_cast<uint32_t>((means & even_bytes) | (((means >> 32) & even_bytes) << 8));
        std::memcpy(result, &word, sizeof word);
    }
}

void average_srgb(const uint8_t* upper, const uint8_t* lower, size_t step, uint8_t* result, uint32_t width) {
    static const SrgbTables tables;
    const auto& linear = tables.linear;
    for (uint32_t x = 0; x < width; ++x, upper += 8, lower += 8, result += 4) {
        const auto mean = [&](size_t at) {
            const uint32_t sum =
                linear[upper[at]] + linear[upper[at + step]] + linear[lower[at]] + linear[lower[at + step]];
            return tables.encoded[sum >> SrgbTables::dropped_bits];
        };
        const auto alpha = static_cast<uint8_t>((upper[3] + upper[3 + step] + lower[3] + lower[3 + step] + 2) / 4);
        const std::array texel = {mean(0), mean(1), mean(2), alpha};
        std::memcpy(result, texel.data(), texel.size());
    }
}

} // namespace

std::shared_ptr<const Code> compile_downsample_routine(Engine& engine, const ViewClass& image) {
    return engine.compile(key_for("downsample", image), [&](Builder& builder) {
        builder.function("downsample", none, {pointer, i32, i32}, [&](std::span<const Value> arguments) {
            emit_downsample_row({.image = image, .view = arguments[0]}, arguments[1], arguments[2]);
        });
    });
}

bool can_average_bytes(const pgfx_texture_desc& desc, uint32_t level) {
    const sdk::Extent source = sdk::level_extent(desc, level - 1);
    const auto halves = [](uint32_t size) { return size == 1 || size % 2 == 0; };
    return pgfx_describe_format(desc.format)->srgb_twin != PGFX_FORMAT_NONE && source.depth == 1 &&
           halves(source.width) && halves(source.height);
}

void average_bytes(const Texture& texture, uint32_t level, uint32_t layer, uint32_t y) {
    const Surface& surface = texture.texels(PGFX_ASPECT_COLOR);
    const sdk::Extent source = sdk::level_extent(texture.desc(), level - 1);
    const auto row = [&](uint32_t of_level, uint32_t number) {
        return reinterpret_cast<uint8_t*>(surface.at(of_level, 0, number, layer));
    };
    const bool is_srgb = pgfx_describe_format(surface.format)->numeric == PGFX_NUMERIC_SRGB;
    (is_srgb ? average_srgb
             : average_linear)(row(level - 1, 2 * y), row(level - 1, std::min(2 * y + 1, source.height - 1)),
                               source.width == 1 ? 0 : 4, row(level, y), sdk::level_size(source.width, 1));
}

} // namespace pgfx::software
