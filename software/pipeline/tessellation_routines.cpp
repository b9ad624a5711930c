#include "pipeline/tessellation_routines.hpp"

namespace pgfx::software {
namespace {

using namespace jit;
using ir::BuiltIn;

/// What both stages know of their patch. A value that no earlier stage wrote reads as zero.
class PatchIo : public StageIo {
public:
    PatchIo(const TessellationPlan& plan, Value job)
        : builder_(job.builder()), plan_(plan), job_(job), patch_(PGFX_LOAD_FIELD(pointer, job, PatchJob, patch)) {}

    Value load_input(uint32_t /*slot*/) override { throw std::logic_error("a tessellation input belongs to no patch"); }

    Value load_patch_output(const ir::Port& port, Value point) override {
        const Value offsets = patch_offsets(port, point);
        return offsets.empty() ? builder_.constant(i32, 0) : gather(Scalar::i32, patch_, offsets);
    }

protected:
    Value load_shared_built_in(BuiltIn built_in, uint32_t patch_vertices) const {
        if (built_in == BuiltIn::patch_vertices) {
            return builder_.constant(i32, patch_vertices);
        }
        if (built_in == BuiltIn::primitive_id) {
            return PGFX_LOAD_FIELD(i32, job_, PatchJob, primitive_id);
        }
        throw std::logic_error("a tessellation shader reads a built-in of another stage");
    }

    Value patch_offsets(const ir::Port& port, Value point) const {
        if (port.built_in == BuiltIn::tess_level_outer) {
            return builder_.constant(i32, offsetof(TessLevels, outer) + 4.0 * (port.component % outer_level_count));
        }
        if (port.built_in == BuiltIn::tess_level_inner) {
            return builder_.constant(i32, offsetof(TessLevels, inner) + 4.0 * (port.component % inner_level_count));
        }
        const auto word = plan_.patch.find(port);
        if (!word) {
            return {};
        }
        const Value first = builder_.constant(i32, sizeof(TessLevels) + 4.0 * plan_.output_points * *word);
        return point.empty() ? first : first + min_unsigned(point, plan_.output_points - 1) * 4;
    }

    Builder& builder_;
    const TessellationPlan& plan_;
    Value job_;
    Value patch_;
};

class ControlIo final : public PatchIo {
public:
    using PatchIo::PatchIo;

    Value enter(Value vector) {
        invocation_ = builder_.lane_index() + vector * lane_count;
        return invocation_ < plan_.output_points;
    }

    Value load_built_in(BuiltIn built_in, uint32_t /*index*/) override {
        return built_in == BuiltIn::invocation_id ? invocation_ : load_shared_built_in(built_in, plan_.input_points);
    }

    Value load_patch_input(const ir::Port& port, Value point) override {
        const auto word = plan_.inputs.varyings.find(port);
        if (!word) {
            return builder_.constant(i32, 0);
        }
        const Value records = gather(Scalar::i32, PGFX_LOAD_FIELD(pointer, job_, PatchJob, input_offsets),
                                     min_unsigned(point, plan_.input_points - 1) * 4);
        return gather(Scalar::i32, PGFX_LOAD_FIELD(pointer, job_, PatchJob, inputs) + 4 * *word, records);
    }

    void store_patch_output(const ir::Port& port, Value point, Value value, Value mask) override {
        const Value offsets = patch_offsets(port, point);
        const Value lanes = lane_bits(mask);
        const Value nowhere = builder_.call_memory(4);
        for (uint32_t lane = 0; lane < std::min(lane_count, plan_.output_points); ++lane) {
            const Value address = patch_ + extract(offsets, lane);
            store(extract(value, lane), select(not_equal(lanes & (1U << lane), 0), address, nowhere));
        }
    }

private:
    Value invocation_;
};

class EvaluationIo final : public PatchIo {
public:
    using PatchIo::PatchIo;

    void enter(Value first) {
        u_ = load(f32_lanes, PGFX_LOAD_FIELD(pointer, job_, PatchJob, u) + first * 4);
        v_ = load(f32_lanes, PGFX_LOAD_FIELD(pointer, job_, PatchJob, v) + first * 4);
    }

    Value load_built_in(BuiltIn built_in, uint32_t index) override {
        if (built_in != BuiltIn::tess_coord) {
            return load_shared_built_in(built_in, plan_.output_points);
        }
        if (index < 2) {
            return index == 0 ? u_ : v_;
        }
        return plan_.domain == ir::TessDomain::triangles ? 1.0F - u_ - v_ : builder_.constant(f32_lanes, 0);
    }

    Value load_patch_input(const ir::Port& port, Value point) override { return load_patch_output(port, point); }

private:
    Value u_;
    Value v_;
};

} // namespace

void emit_control_routine(Builder& builder, const StageSource& source, const TessellationPlan& plan) {
    builder.function(source.key.kind(), none, {pointer}, [&](std::span<const Value> arguments) {
        const Value draw = PGFX_LOAD_FIELD(pointer, arguments[0], PatchJob, draw);
        const ShaderEnvironment environment = enter_draw(source, PGFX_LOAD_FIELD(pointer, draw, DrawInputs, bindings),
                                                         PGFX_LOAD_FIELD(pointer, draw, DrawInputs, push_constants));
        ControlIo io(plan, arguments[0]);
        emit_shader_group(builder, source.shader, environment, io,
                          {.vector_count = (plan.output_points + lane_count - 1) / lane_count,
                           .enter = [&](Value vector) { return io.enter(vector); }});
    });
}

void emit_evaluation_routine(Builder& builder, const StageSource& source, const TessellationPlan& plan) {
    builder.function(source.key.kind(), i32, {pointer}, [&](std::span<const Value> arguments) {
        const Value job = arguments[0];
        EvaluationIo io(plan, job);
        emit_vertex_loop(source, plan.outputs, io, PGFX_LOAD_FIELD(pointer, job, PatchJob, draw),
                         job + offsetof(PatchJob, outputs), PGFX_LOAD_FIELD(i32, job, PatchJob, count),
                         [&](Value first) { io.enter(first); });
    });
}

} // namespace pgfx::software
