#include "compiler/emitter.hpp"

#include <stdexcept>

namespace pgfx::software {

using namespace jit;
using ir::Op;

namespace {

constexpr uint32_t max_control_points = 32;

[[noreturn]] void stage_lacks(const char* what) {
    throw std::logic_error(std::string("this shader stage has no ") + what);
}

Value cast_to(ir::Type type, Value given) {
    if (type == ir::Type::boolean) {
        return given.type().scalar == Scalar::boolean ? given : not_equal(as_int(given), 0);
    }
    return type == ir::Type::real ? as_float(given) : as_int(given);
}

uint32_t slot_of_port(const ir::Port& port) {
    return 4U * port.location + port.component;
}

/// For code that reads no input.
class NoIo final : public StageIo {
public:
    Value load_input(uint32_t /*slot*/) override { stage_lacks("inputs"); }
    Value load_built_in(ir::BuiltIn /*built_in*/, uint32_t /*index*/) override { stage_lacks("inputs"); }
};

} // namespace

InputShape StageIo::shape(const ir::Port& input) const {
    const bool is_scalar =
        (input.built_in >= ir::BuiltIn::instance_index && input.built_in <= ir::BuiltIn::draw_index) ||
        input.built_in == ir::BuiltIn::patch_vertices;
    return is_scalar ? InputShape{.pattern = LanePattern{}} : InputShape{};
}

Value StageIo::interpolate(uint32_t /*slot*/, InterpolateAt /*where*/, Value /*x*/, Value /*y*/) {
    stage_lacks("interpolation");
}

Value StageIo::load_patch_input(const ir::Port& /*port*/, Value /*point*/) {
    stage_lacks("input patch");
}

Value StageIo::load_patch_output(const ir::Port& /*port*/, Value /*point*/) {
    stage_lacks("output patch");
}

void StageIo::store_patch_output(const ir::Port& /*port*/, Value /*point*/, Value /*value*/, Value /*mask*/) {
    stage_lacks("output patch");
}

Value ShaderOutputs::slot(uint32_t slot) const {
    const auto found = std::ranges::find_if(values, [&](const auto& output) {
        return output.first.built_in == ir::BuiltIn::none && slot_of_port(output.first) == slot;
    });
    return found == values.end() ? Value() : found->second;
}

Value ShaderOutputs::built_in(ir::BuiltIn built_in, uint32_t index) const {
    const auto found = std::ranges::find_if(values, [&](const auto& output) {
        return output.first.built_in == built_in && output.first.component == index;
    });
    return found == values.end() ? Value() : found->second;
}

Emitter::Emitter(Builder& builder, const ir::Shader& shader, const ShaderEnvironment& environment, StageIo& io)
    : builder_(builder), shader_(shader), environment_(environment), io_(io),
      uniformity_(shader,
                  [&](const ir::Port& port) {
                      const InputShape shape = io.shape(port);
                      return shape.pattern && shape.pattern->is_uniform();
                  }),
      lanes_(shader, uniformity_, io), values_(shader.nodes.size()), all_lanes_(builder.constant(mask_lanes, 1)),
      waits_(shader.nodes.size()) {
    if (environment.per_draw != nullptr) {
        values_ = environment.per_draw->values;
        has_per_draw_ = true;
    }
    if (!shader.tables.empty()) {
        std::vector<uint32_t> padded = shader.tables;
        padded.resize(padded.size() + lane_count);
        tables_ = builder.table(std::as_bytes(std::span(padded)));
    }
    find_lost_lanes();
}

std::shared_ptr<const PerDrawValues> Emitter::emit_per_draw() {
    ir::for_each_node(shader_.body(), [&](const ir::Node& node) {
        if (node.per_draw) {
            emit_node(node);
        } else if (const auto* access = std::get_if<ir::Access>(&node.detail)) {
            // LLVM finds these loads of the descriptor again where the shader repeats them.
            if (access->space <= ir::Space::storage_buffer && node.operands[ir::MemoryOperand::element] == nullptr) {
                region_of(*access, {});
            }
        }
    });
    has_per_draw_ = true;
    return std::make_shared<PerDrawValues>(PerDrawValues{values_});
}

ShaderOutputs Emitter::emit_vector() {
    emit_body(environment_.active);
    ShaderOutputs outputs{.surviving = alive_.empty() ? entry_mask_ : alive_.get()};
    for (const auto& [port, cell] : outputs_) {
        outputs.values.emplace_back(port, cell.get());
    }
    return outputs;
}

void Emitter::emit_body(Value active) {
    active = active.empty() ? all_lanes_ : broadcast(active);
    entry_mask_ = environment_.has_helpers ? all_lanes_ : active;
    mask_ = entry_mask_;
    if (shader_.summary.stage == ir::Stage::fragment) {
        alive_ = Cell(builder_, mask_lanes);
        alive_.set(active);
    }
    if (const uint32_t bytes = shader_.summary.scratch_bytes * lane_count; bytes != 0) {
        scratch_ = scratch_.empty() ? builder_.stack_memory(scratch_extent(shader_.summary)) : scratch_;
        clear_memory(scratch_, bytes);
    }
    finish_ = builder_.make_block();
    emit_block(shader_.body());
    builder_.jump(finish_);
    builder_.move_to(finish_);
}

void Emitter::define(const ir::Node* node, Value value) {
    if (node == nullptr) {
        return;
    }
    value = lanes_.pattern(node) != nullptr ? extract(value, 0) : value;
    values_[node->id] = value;
    if (waits_[node->id]) {
        (waiting_values_[node] = make_cell(value.type(), true)).set(value);
    }
}

Value Emitter::base(const ir::Node* node) {
    if (node->op == Op::constant || node->op == Op::undefined) {
        return node->type == ir::Type::real ? builder_.float_bits(f32, node->immediate)
                                            : builder_.constant(scalar_type(node->type), node->immediate);
    }
    return waits_[node->id] ? waiting_values_.at(node).get() : values_[node->id];
}

Value Emitter::value(const ir::Node* node) {
    if (node == nullptr) {
        return {};
    }
    const LanePattern* pattern = lanes_.pattern(node);
    return pattern == nullptr || pattern->is_uniform() ? base(node)
                                                       : base(node) + builder_.constant_vector(pattern->offsets);
}

WriteMask Emitter::write_mask() const {
    if (shader_.summary.stage == ir::Stage::fragment) {
        return {.lanes = mask_ & alive_.get(), .may_be_empty = true};
    }
    return {.lanes = mask_, .is_full = mask_.raw() == all_lanes_.raw()};
}

Value Emitter::control_point(const ir::Node& node) {
    if (!node.port().per_vertex) {
        return {};
    }
    const uint32_t declared = shader_.summary.tessellation.output_vertices;
    const uint32_t count = node.op == Op::load_input || declared == 0 ? max_control_points : declared;
    return min_unsigned(value(node.operands[0]), count - 1);
}

Value Emitter::emit_input(const ir::Node& node) {
    const ir::Port& port = node.port();
    switch (node.op) {
    case Op::load_output:
        return io_.load_patch_output(port, control_point(node));
    case Op::interpolate_at_centroid:
        return io_.interpolate(slot_of_port(port), InterpolateAt::centroid, {}, {});
    case Op::interpolate_at_sample:
        return io_.interpolate(slot_of_port(port), InterpolateAt::sample, value(node.operands[0]), {});
    case Op::interpolate_at_offset:
        return io_.interpolate(slot_of_port(port), InterpolateAt::offset, value(node.operands[0]),
                               value(node.operands[1]));
    default:
        if (port.per_vertex || port.per_patch) {
            return io_.load_patch_input(port, control_point(node));
        }
        return port.built_in == ir::BuiltIn::none ? io_.load_input(slot_of_port(port))
                                                  : io_.load_built_in(port.built_in, port.component);
    }
}

void Emitter::emit_node(const ir::Node& node) {
    if (node.op == Op::store_output && shader_.summary.stage == ir::Stage::tess_control) {
        io_.store_patch_output(node.port(), control_point(node), value(node.operands[1]), mask_);
    } else if (node.op == Op::store_output) {
        const Value output = value(node.operands[1]);
        outputs_.emplace_back(node.port(), Cell(builder_, output.type())).second.set(output);
    } else if (std::holds_alternative<ir::Port>(node.detail)) {
        define(&node, cast_to(node.type, emit_input(node)));
    } else if (node.detail.index() != 0) {
        emit_resource_access(node);
    } else if (node.op == Op::demote) {
        alive_.set(alive_.get() & ~mask_);
    } else if (node.op == Op::is_helper) {
        define(&node, ~alive_.get());
    } else if (node.op == Op::barrier) {
        emit_barrier();
    } else if (node.op == Op::memory_barrier) {
        if (shader_.summary.has_side_effects) {
            atomic(AtomicOp::exchange, builder_.call_memory(4), builder_.constant(i32, 0));
        }
    } else {
        // An operation that keeps a pattern does so by working on the bases alone.
        std::array<Value, 3> operands;
        for (size_t index = 0; index < node.operands.size(); ++index) {
            operands[index] =
                lanes_.pattern(&node) != nullptr ? base(node.operands[index]) : value(node.operands[index]);
        }
        define(&node, emit_arithmetic(node, operands));
    }
}

std::shared_ptr<const PerDrawValues> emit_per_draw_values(Builder& builder, const ir::Shader& shader,
                                                          const ShaderEnvironment& environment) {
    NoIo io;
    return Emitter(builder, shader, environment, io).emit_per_draw();
}

ShaderOutputs emit_shader(Builder& builder, const ir::Shader& shader, const ShaderEnvironment& environment,
                          StageIo& io) {
    return Emitter(builder, shader, environment, io).emit_vector();
}

size_t emit_shader_group(Builder& builder, const ir::Shader& shader, const ShaderEnvironment& environment, StageIo& io,
                         const ShaderGroup& group) {
    return Emitter(builder, shader, environment, io).emit_group(group);
}

} // namespace pgfx::software
