#include "pipeline/vertex_routine.hpp"

#include "jit/lane_memory.hpp"
#include "texture/texel_codec.hpp"

#include <map>

namespace pgfx::software {
namespace {

using namespace jit;
using ir::BuiltIn;

/// Fetches the attributes that the shader reads. An index past a buffer's end gives its last element, or zeros if it
/// has none.
class VertexInputs final : public StageIo {
public:
    VertexInputs(const ir::Summary& summary, const VertexPlan& plan, Value job)
        : builder_(job.builder()), plan_(plan), draw_(PGFX_LOAD_FIELD(pointer, job, VertexJob, draw)),
          indices_(PGFX_LOAD_FIELD(pointer, job, VertexJob, indices)),
          instance_(PGFX_LOAD_FIELD(i32, job, VertexJob, instance)),
          base_vertex_(PGFX_LOAD_FIELD(i32, draw_, DrawInputs, base_vertex)) {
        for (const ir::Port& port : summary.inputs) {
            if (port.built_in == BuiltIn::none) {
                const pgfx_vertex_attribute& attribute = plan.attributes.at(port.location);
                uint32_t& end = sources_[attribute.buffer].end;
                end = std::max(end, attribute.offset + pgfx_describe_format(attribute.format)->block_bytes);
                attributes_[port.location] = {};
            }
        }
        for (auto& [slot, source] : sources_) {
            open_source(slot, source);
        }
    }

    Value draw() const { return draw_; }

    void fetch(Value first) {
        vertex_ = load(i32_lanes, indices_ + first * 4) + base_vertex_;
        for (const auto& [slot, source] : sources_) {
            const pgfx_vertex_buffer_layout& layout = plan_.buffers.at(slot);
            const bool per_vertex = layout.step == PGFX_STEP_VERTEX && layout.stride != 0;
            const Value offsets = min_unsigned(per_vertex ? vertex_ : instance_, source.last) * layout.stride;
            const std::vector<Value> elements = element_addresses(source.data, offsets);
            for (auto& [location, channels] : attributes_) {
                if (const pgfx_vertex_attribute& attribute = plan_.attributes.at(location); attribute.buffer == slot) {
                    channels = decode_texel(attribute.format, load_words(elements, attribute));
                }
            }
        }
    }

    Value load_input(uint32_t slot) override { return attributes_.at(slot / 4)[slot % 4]; }

    Value load_built_in(BuiltIn built_in, uint32_t /*index*/) override {
        switch (built_in) {
        case BuiltIn::vertex_index:
            return vertex_;
        case BuiltIn::instance_index:
            return instance_;
        case BuiltIn::base_vertex:
            return base_vertex_;
        case BuiltIn::base_instance:
            return PGFX_LOAD_FIELD(i32, draw_, DrawInputs, base_instance);
        case BuiltIn::draw_index:
            return PGFX_LOAD_FIELD(i32, draw_, DrawInputs, draw_index);
        default:
            throw std::logic_error("a vertex shader reads a built-in of another stage");
        }
    }

private:
    struct Source {
        uint32_t end = 0; // Of the last attribute that is read from an element.
        Value data;
        Value last; // The highest index whose attributes lie in the buffer.
    };

    void open_source(uint32_t slot, Source& source) {
        const Value buffer = PGFX_LOAD_FIELD(pointer, draw_, DrawInputs, vertex_buffers) + slot * sizeof(VertexBuffer);
        const Value size = PGFX_LOAD_FIELD(i32, buffer, VertexBuffer, size);
        const Value too_small = size < source.end;
        const std::vector<std::byte> zeros(source.end + 16);
        source.data = select(too_small, builder_.table(zeros), PGFX_LOAD_FIELD(pointer, buffer, VertexBuffer, data));
        source.last = divide_unsigned(max(size - source.end, 0), std::max(plan_.buffers.at(slot).stride, 1U));
    }

    // The loads are volatile, or LLVM would take the lanes out of the vector after all.
    std::vector<Value> element_addresses(Value data, Value offsets) {
        if (!offsets.is_vector()) {
            return {data + offsets};
        }
        const Value memory = spill(offsets);
        std::vector<Value> addresses(lane_count);
        for (uint32_t lane = 0; lane < lane_count; ++lane) {
            addresses[lane] = data + load_volatile(i32, memory + 4 * lane);
        }
        return addresses;
    }

    static TexelWords load_words(std::vector<Value> addresses, const pgfx_vertex_attribute& attribute) {
        for (Value& address : addresses) {
            address = address + attribute.offset;
        }
        if (addresses.size() == lane_count) {
            return load_transposed(std::span<const Value, lane_count>(addresses));
        }
        TexelWords words;
        for (uint32_t word = 0; word < word_count(attribute.format); ++word) {
            words[word] = broadcast(load(i32, addresses[0] + 4 * word));
        }
        return words;
    }

    Builder& builder_;
    const VertexPlan& plan_;
    Value draw_;
    Value indices_;
    Value instance_;
    Value base_vertex_;
    Value vertex_;
    std::map<uint32_t, Source> sources_;      // By slot.
    std::map<uint32_t, Channels> attributes_; // By location.
};

} // namespace

void emit_vertex_routine(Builder& builder, const StageSource& source, const VertexPlan& plan) {
    builder.function(source.key.kind(), i32, {pointer}, [&](std::span<const Value> arguments) {
        const Value job = arguments[0];
        VertexInputs inputs(source.summary(), plan, job);
        emit_vertex_loop(source, plan.outputs, inputs, inputs.draw(), job + offsetof(VertexJob, outputs),
                         PGFX_LOAD_FIELD(i32, job, VertexJob, count), [&](Value first) { inputs.fetch(first); });
    });
}

} // namespace pgfx::software
