#include "pipeline/fragment_packet.hpp"

#include "jit/lane_memory.hpp"
#include "raster/records.hpp"

namespace pgfx::software {

using namespace jit;

namespace {

/// The lanes' values of `index_of(lane)`, for a shuffle or a constant.
template <class IndexOf>
constexpr std::array<int32_t, lane_count> lane_table(IndexOf index_of) {
    std::array<int32_t, lane_count> lanes{};
    for (int32_t lane = 0; lane < static_cast<int32_t>(lane_count); ++lane) {
        lanes[lane] = index_of(lane);
    }
    return lanes;
}

constexpr auto quad_of_lane = lane_table([](int32_t lane) { return lane / 4; });
constexpr auto pixel_of_lane = lane_table([](int32_t lane) { return lane % 4; });

} // namespace

FragmentPacket::FragmentPacket(Value job, Value places, Value ids, bool single_pixels)
    : geometry_(PGFX_LOAD_FIELD(pointer, job, FragmentJob, geometry)) {
    Builder& builder = job.builder();
    const Value table = PGFX_LOAD_FIELD(pointer, job, FragmentJob, primitives);
    for (uint32_t fragment = 0; fragment < (single_pixels ? lane_count : quads_per_packet); ++fragment) {
        primitives_.push_back(table + resize(load(i16, ids + 4 * fragment), Scalar::i32) * sizeof(Primitive));
    }
    const Value place = load(i32.times(primitives_.size()), places);
    x_ = (place >> 1) & (tile_size - 2);
    y_ = (place >> tile_bits) & (tile_size - 2);
    if (single_pixels) {
        x_ = to_float(x_ | (place & 1));
        y_ = to_float(y_ | ((place >> 1) & 1));
    } else {
        x_ = shuffle(to_float(x_), quad_of_lane) + to_float(builder.constant_vector(pixel_of_lane) & 1);
        y_ = shuffle(to_float(y_), quad_of_lane) + to_float(builder.constant_vector(pixel_of_lane) >> 1);
    }
}

Value FragmentPacket::quad_coverage(Value places, uint32_t samples) {
    const Value place = shuffle(load(i32.times(quads_per_packet), places), quad_of_lane);
    return (place >> (places.builder().constant_vector(pixel_of_lane) + coverage_shift)) & (samples == 1 ? 1 : 0x1111);
}

// For pixels this gives a vector for each word. For quads it gives one vector with each quad's four words, so that
// arithmetic on it is done once for all four.
std::vector<Value> FragmentPacket::load_rows(const std::vector<Value>& addresses, size_t offset) const {
    if (addresses.size() == quads_per_packet) {
        return {load_quads(f32.times(4), std::span(addresses).first<quads_per_packet>(), offset)};
    }
    std::array<Value, lane_count> moved;
    std::ranges::transform(addresses, moved.begin(), [&](Value address) { return address + offset; });
    const auto words = load_transposed(moved);
    return {as_float(words[0]), as_float(words[1]), as_float(words[2]), as_float(words[3])};
}

FragmentPacket::Row FragmentPacket::to_lanes(const std::vector<Value>& loaded) const {
    Row row;
    for (int32_t word = 0; word < 4; ++word) {
        row[word] = loaded.size() > 1
                        ? loaded[word]
                        : shuffle(loaded[0], lane_table([word](int32_t lane) { return lane / 4 * 4 + word; }));
    }
    return row;
}

Value FragmentPacket::primitive_word(size_t offset) {
    const auto [row, is_new] = primitive_rows_.try_emplace(offset / 16);
    if (is_new) {
        row->second = to_lanes(load_rows(primitives_, offset / 16 * 16));
    }
    return row->second[offset % 16 / 4];
}

const FragmentPacket::VaryingRows& FragmentPacket::varying_rows(uint32_t row) {
    const auto [rows, is_new] = varying_rows_.try_emplace(row);
    std::vector<Value> first;
    for (size_t corner = 0; corner < 3 && is_new; ++corner) {
        std::vector<Value> vertices(primitives_.size());
        std::ranges::transform(primitives_, vertices.begin(), [&](Value primitive) {
            return geometry_ + load(i32, primitive + (offsetof(Primitive, vertices) + 4 * corner));
        });
        std::vector<Value> loaded = load_rows(vertices, sizeof(Vertex) + size_t{16} * row);
        if (corner == 0) {
            first = loaded;
        } else {
            std::ranges::transform(loaded, first, loaded.begin(), [](Value to, Value from) { return to - from; });
        }
        rows->second[corner] = to_lanes(loaded);
    }
    return rows->second;
}

PixelOffset FragmentPacket::distance_from_origin(const PixelOffset& offset) {
    const Value x = x_ - primitive_word(offsetof(Primitive, x));
    const Value y = y_ - primitive_word(offsetof(Primitive, y));
    return offset.x.empty() ? PixelOffset{x, y} : PixelOffset{x + offset.x, y + offset.y};
}

Weights FragmentPacket::weights(const PixelOffset& offset) {
    const auto [x, y] = distance_from_origin(offset);
    Weights weights;
    for (size_t vertex = 0; vertex < 2; ++vertex) {
        const size_t gradient = offsetof(Primitive, gradients) + 8 * vertex;
        weights.linear[vertex] = fma(primitive_word(gradient), x, primitive_word(gradient + 4) * y);
        weights.perspective[vertex] =
            weights.linear[vertex] * primitive_word(offsetof(Primitive, w_ratios) + 4 * vertex);
    }
    weights.w_ratio =
        (1.0F - (weights.linear[0] + weights.linear[1])) + (weights.perspective[0] + weights.perspective[1]);
    const Value scale = 1.0F / weights.w_ratio;
    for (Value& weight : weights.perspective) {
        weight = weight * scale;
    }
    return weights;
}

Value FragmentPacket::varying(uint32_t word, ir::Interpolation interpolation, const Weights& weights) {
    const auto& [first, to_second, to_third] = varying_rows(word / 4);
    if (interpolation == ir::Interpolation::flat) {
        return first[word % 4];
    }
    const auto& [second, third] = interpolation == ir::Interpolation::linear ? weights.linear : weights.perspective;
    return fma(third, to_third[word % 4], fma(second, to_second[word % 4], first[word % 4]));
}

// The rasteriser's own sum, so that a shader which writes back the depth that it reads changes nothing.
Value FragmentPacket::depth(const PixelOffset& offset) {
    const auto [x, y] = distance_from_origin({});
    const Value gradient_x = primitive_word(offsetof(Primitive, z_gradient_x));
    const Value gradient_y = primitive_word(offsetof(Primitive, z_gradient_y));
    const Value centre = (primitive_word(offsetof(Primitive, z)) + gradient_x * x) + gradient_y * y;
    return offset.x.empty() ? centre : centre + (gradient_x * offset.x + gradient_y * offset.y);
}

Value FragmentPacket::inverse_w(const Weights& weights) {
    return weights.w_ratio * primitive_word(offsetof(Primitive, inverse_w));
}

Value FragmentPacket::front_facing() {
    return as_int(primitive_word(offsetof(Primitive, front_facing)));
}

} // namespace pgfx::software
