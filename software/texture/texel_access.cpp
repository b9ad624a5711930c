#include "texture/texel_access.hpp"

#include "jit/lane_memory.hpp"

namespace pgfx::software {

namespace {

using namespace jit;

/// The four words at `offset` in each lane's ImageView::Level.
std::array<Value, 4> load_level_words(Value view, Value level, size_t offset) {
    const Value first = view + (offsetof(ImageView, levels) + offset);
    if (!level.is_vector()) {
        const Value entry = level.empty() ? first : first + level * sizeof(ImageView::Level);
        return {load_constant(i32, entry), load_constant(i32, entry + 4), load_constant(i32, entry + 8),
                load_constant(i32, entry + 12)};
    }
    const Value offsets = level * sizeof(ImageView::Level);
    if (level.type().lanes == lane_count) {
        std::array<Value, lane_count> entries;
        for (uint32_t lane = 0; lane < lane_count; ++lane) {
            entries[lane] = first + extract(offsets, lane);
        }
        return load_transposed(entries);
    }
    std::array<Value, 4> entries;
    for (uint32_t pair = 0; pair < 4; ++pair) {
        entries[quad_of_pair[pair]] = first + extract(offsets, 2 * pair);
    }
    return load_transposed_quads(entries);
}

std::array<Value, lane_count> texel_addresses(Value data, Value indices, uint32_t texel_bytes) {
    const Value memory = spill(indices);
    std::array<Value, lane_count> addresses;
    for (uint32_t lane = 0; lane < lane_count; ++lane) {
        addresses[lane] = data + resize(load(i32, memory + 4 * lane), Scalar::i64) * texel_bytes;
    }
    return addresses;
}

} // namespace

Value spread_over_quads(Value value) {
    constexpr std::array<int, lane_count> lanes = {0, 0, 0, 0, 4, 4, 4, 4, 2, 2, 2, 2, 6, 6, 6, 6};
    return value.type().lanes == lane_count / 2 ? shuffle(value, lanes) : value;
}

Value LevelValues::index_of(Value x, Value y, Value slice) const {
    const Value start = slice.empty() ? offset : offset + slice * slice_pitch;
    return y.empty() ? start + x : start + y * row_pitch + x;
}

LevelValues load_level(Value view, Value level, uint32_t further) {
    const size_t entry = further * sizeof(ImageView::Level);
    const std::array<Value, 4> plane = load_level_words(view, level, entry);
    const std::array<Value, 4> volume = load_level_words(view, level, entry + offsetof(ImageView::Level, depth));
    return {{plane[0], plane[1], volume[0]}, plane[2], volume[1], plane[3]};
}

TexelWords load_texels(pgfx_format format, Value data, Value indices) {
    const uint32_t bytes = pgfx_describe_format(format)->block_bytes;
    if (bytes <= 4) {
        return {gather(Scalar::i32, data, broadcast(indices), bytes)};
    }
    TexelWords words = load_transposed(texel_addresses(data, indices, bytes));
    std::fill(words.begin() + word_count(format), words.end(), Value());
    return words;
}

void store_texels(pgfx_format format, Value data, Value indices, const TexelWords& words, Value active_lanes) {
    const uint32_t bytes = pgfx_describe_format(format)->block_bytes;
    const Type unit = bytes == 1 ? i8 : (bytes == 2 ? i16 : i32);
    const Value index_memory = spill(indices);
    std::vector<Value> word_memory(word_count(format));
    for (uint32_t word = 0; word < word_memory.size(); ++word) {
        word_memory[word] = spill(words[word]);
    }
    for_each_set_lane(active_lanes, [&](Value lane) {
        const Value address = data + resize(load(i32, index_memory + lane), Scalar::i64) * bytes;
        for (size_t word = 0; word < word_memory.size(); ++word) {
            store(load(unit, word_memory[word] + lane), address + 4 * word);
        }
    });
}

} // namespace pgfx::software
