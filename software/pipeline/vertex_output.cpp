#include "pipeline/vertex_output.hpp"

namespace pgfx::software {
namespace {

using namespace jit;
using ir::BuiltIn;

using Position = std::array<Value, 4>;

struct Projected {
    std::array<Value, 4> words; // A Vertex.
    Value unprojected;
};

Value outside_bits(const ShaderOutputs& shaded, const Position& position, bool clips_depth) {
    Builder& builder = position[0].builder();
    const Value zero = builder.constant(i32_lanes, 0);
    Value bits = select(position[3] > 0.0F, zero, outside::behind_eye);
    if (clips_depth) {
        bits = bits | select(position[2] < 0.0F, outside::near_plane, zero) |
               select(position[2] > position[3], outside::far_plane, zero);
    }
    for (const auto& [port, value] : shaded.values) {
        if (port.built_in == BuiltIn::cull_distance) {
            bits = bits | select(lanes_or(builder, value, f32_lanes, 0) < 0.0F,
                                 outside::first_cull_distance << port.component, zero);
        }
    }
    return bits;
}

Projected project(const ShaderOutputs& shaded, const Position& position, Value viewport, bool clips_depth) {
    const Value inverse_w = 1.0F / position[3];
    std::array<Value, 3> window;
    for (size_t axis = 0; axis < window.size(); ++axis) {
        const Value scale = load_constant(f32, viewport + (offsetof(ViewportTransform, scale) + 4 * axis));
        const Value offset = load_constant(f32, viewport + (offsetof(ViewportTransform, offset) + 4 * axis));
        window[axis] = fma(position[axis] * inverse_w, scale, offset);
    }
    // Written so that a NaN or an infinity anywhere fails.
    constexpr float middle = (guard_band_low + guard_band_high) / 2;
    const Value in_band = (abs(window[0] - middle) < guard_band_high - middle) &
                          (abs(window[1] - middle) < guard_band_high - middle) & (abs(window[2]) < 0x1p100F) &
                          (inverse_w > 0.0F);
    const Value bits = outside_bits(shaded, position, clips_depth);
    const Value projected = in_band & equal(bits, 0);
    return {{select(projected, round_to_int(window[0] * static_cast<float>(subpixels)), Vertex::unprojected),
             select(projected, round_to_int(window[1] * static_cast<float>(subpixels)), bits), as_int(window[2]),
             as_int(inverse_w)},
            ~projected};
}

void store_words(const std::array<Value, 4>& words, Value first_record, uint32_t record_bytes) {
    std::array<Value, lane_count> addresses;
    for (uint32_t lane = 0; lane < lane_count; ++lane) {
        addresses[lane] = first_record + lane * record_bytes;
    }
    store_transposed(words, addresses);
}

void store_varyings(const ShaderOutputs& shaded, const VertexOutputPlan& plan, Value first_record) {
    const auto& ports = plan.varyings.ports;
    for (size_t first = 0; first < ports.size(); first += 4) {
        std::array<Value, 4> words;
        for (size_t word = 0; word < words.size(); ++word) {
            const ir::Port& port = ports[std::min(first + word, ports.size() - 1)];
            const Value value = port.built_in == BuiltIn::none ? shaded.slot(4 * port.location + port.component)
                                                               : shaded.built_in(port.built_in, port.component);
            words[word] = lanes_or(first_record.builder(), value, i32_lanes, 0);
        }
        store_words(words, first_record + ((plan.projects ? sizeof(Vertex) : 0) + 4 * first), plan.record_bytes());
    }
}

} // namespace

void emit_vertex_loop(const StageSource& source, const VertexOutputPlan& plan, StageIo& io, Value draw, Value outputs,
                      Value count, const std::function<void(Value first)>& enter) {
    Builder& builder = draw.builder();
    ShaderEnvironment environment = enter_draw(source, PGFX_LOAD_FIELD(pointer, draw, DrawInputs, bindings),
                                               PGFX_LOAD_FIELD(pointer, draw, DrawInputs, push_constants));
    const Value viewport = PGFX_LOAD_FIELD(pointer, draw, DrawInputs, viewport);
    const Value records = PGFX_LOAD_FIELD(pointer, outputs, VertexOutputs, records);
    const Value positions = PGFX_LOAD_FIELD(pointer, outputs, VertexOutputs, positions);
    const Variable any_unprojected(builder.constant(i32, 0));
    builder.for_range(0, count, lane_count, [&](Value first) {
        environment.active = builder.lane_index() < count - first;
        enter(first);
        const ShaderOutputs shaded = emit_shader(builder, source.shader, environment, io);
        const Value first_record = records + first * plan.record_bytes();
        store_varyings(shaded, plan, first_record);
        if (!plan.projects) {
            return;
        }
        Position position;
        for (uint32_t axis = 0; axis < position.size(); ++axis) {
            position[axis] = lanes_or(builder, shaded.built_in(BuiltIn::position, axis), f32_lanes, 0);
            store(position[axis],
                  positions + first * (sizeof(PositionBlock) / lane_count) + axis * sizeof(PositionBlock::value_type));
        }
        const Projected vertex = project(shaded, position, viewport, plan.clips_depth);
        store_words(vertex.words, first_record, plan.record_bytes());
        any_unprojected.set(any_unprojected.get() | lane_bits(vertex.unprojected & environment.active));
    });
    builder.return_value(any_unprojected.get());
}

} // namespace pgfx::software
