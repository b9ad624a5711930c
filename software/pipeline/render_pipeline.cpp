#include "pipeline/render_pipeline.hpp"

#include "pipeline/fragment_routine.hpp"
#include "pipeline/raster_state.hpp"
#include "pipeline/tessellation_routines.hpp"
#include "pipeline/vertex_routine.hpp"
#include "shader/ir/link.hpp"

#include <future>

namespace pgfx::software {
namespace {

using ir::BuiltIn;

class PipelineCompiler {
public:
    PipelineCompiler(const CompileContext& context, const pgfx_render_pipeline_desc& desc, RenderPipeline& pipeline)
        : engine_(context.engine), desc_(desc), pipeline_(pipeline), geometry_(pipeline.geometry),
          vertex_(context, desc.vertex, ir::Stage::vertex, desc.layouts),
          control_(context, desc.tess_control, ir::Stage::tess_control, desc.layouts),
          evaluation_(context, desc.tess_evaluation, ir::Stage::tess_evaluation, desc.layouts),
          fragment_(context, desc.fragment, ir::Stage::fragment, desc.layouts) {}

    void compile() {
        describe_primitives();
        link_stages();
        describe_fragment_reads();
        lay_out_varyings();
        pipeline_.raster = describe_raster_state(desc_, fragment_.summary(), geometry_);
        if (pipeline_.raster.shading == Shading::never) {
            compile_geometry_stages();
            return;
        }
        auto geometry_stages =
            std::async(std::launch::async | std::launch::deferred, [this] { compile_geometry_stages(); });
        const FragmentPlan plan(desc_, pipeline_.raster, geometry_);
        pipeline_.raster.shade = compile_stage<FragmentRoutine>(fragment_, plan, emit_fragment_routine);
        geometry_stages.get();
    }

private:
    void describe_primitives() {
        const pgfx_topology topology = desc_.primitive.topology;
        geometry_.is_strip = topology == PGFX_TOPOLOGY_LINE_STRIP || topology == PGFX_TOPOLOGY_TRIANGLE_STRIP;
        geometry_.restarts = geometry_.is_strip && desc_.primitive.restart != 0;
        geometry_.clips_depth = desc_.depth.clamp == 0;
        geometry_.has_side_effects = vertex_.summary().has_side_effects;
        bool points = topology == PGFX_TOPOLOGY_POINTS;
        bool lines = topology == PGFX_TOPOLOGY_LINES || topology == PGFX_TOPOLOGY_LINE_STRIP;
        if (topology == PGFX_TOPOLOGY_PATCHES) {
            const ir::TessModes modes = ir::merge(control_.summary().tessellation, evaluation_.summary().tessellation);
            geometry_.tessellation = {.modes = modes};
            points = modes.point_mode;
            lines = modes.domain == ir::TessDomain::isolines;
        }
        geometry_.rasterized = points ? PrimitiveKind::point : lines ? PrimitiveKind::line : PrimitiveKind::triangle;
        geometry_.input_corners =
            geometry_.tessellation ? desc_.primitive.patch_control_points : static_cast<uint32_t>(geometry_.rasterized);
    }

    void link_stages() {
        ir::FixedFunctionUse use{.alpha_to_coverage = desc_.alpha_to_coverage != 0,
                                 .draws_points = geometry_.rasterized == PrimitiveKind::point};
        for (uint32_t location = 0; location < PGFX_MAX_COLOR_TARGETS; ++location) {
            use.color_mask |= written_channels(desc_.colors[location]) != 0 ? 1U << location : 0;
        }
        std::vector<ir::Shader*> stages{&vertex_.shader, &fragment_.shader};
        if (geometry_.tessellation) {
            stages.insert(stages.begin() + 1, {&control_.shader, &evaluation_.shader});
        }
        ir::remove_unread_outputs(stages, use);
    }

    void describe_fragment_reads() {
        const ir::Summary& summary = fragment_.summary();
        pipeline_.fragment_reads = {0, summary.push_constant_begin,
                                    std::max(summary.push_constant_end, summary.push_constant_begin) -
                                        summary.push_constant_begin};
        for (const ir::Binding& binding : summary.bindings) {
            pipeline_.fragment_reads.group_bits |= 1U << binding.group;
        }
    }

    void lay_out_varyings() {
        const StageSource& last = geometry_.tessellation ? evaluation_ : vertex_;
        VaryingLayout& varyings = geometry_.varyings;
        for (ir::Port port : fragment_.summary().inputs) {
            port.interpolation = port.built_in == BuiltIn::primitive_id ? ir::Interpolation::flat : port.interpolation;
            if (is_varying(port)) {
                varyings.ports.push_back(port);
            }
        }
        for (const ir::Port& port : last.summary().outputs) {
            const bool is_fixed_input = port.built_in == BuiltIn::clip_distance || port.built_in == BuiltIn::point_size;
            if (is_fixed_input && !varyings.find(port)) {
                varyings.ports.push_back({.built_in = port.built_in, .component = port.component});
            }
        }
        geometry_.point_size_word = varyings.find({.built_in = BuiltIn::point_size});
        geometry_.point_coord_words = {varyings.find({.built_in = BuiltIn::point_coord}),
                                       varyings.find({.built_in = BuiltIn::point_coord, .component = 1})};
        geometry_.primitive_id_word = varyings.find({.built_in = BuiltIn::primitive_id});
    }

    void compile_geometry_stages() {
        const VertexOutputPlan projected{
            .varyings = geometry_.varyings, .projects = true, .clips_depth = geometry_.clips_depth};
        if (!geometry_.tessellation) {
            geometry_.shade_vertices =
                compile_stage<VertexRoutine>(vertex_, VertexPlan(desc_, projected), emit_vertex_routine);
            return;
        }
        TessellationState& state = *geometry_.tessellation;
        const TessellationPlan plan{.inputs = {.varyings = {vertex_.summary().outputs}},
                                    .patch = {control_.summary().outputs},
                                    .outputs = projected,
                                    .input_points = geometry_.input_corners,
                                    .output_points = state.modes.output_vertices,
                                    .domain = state.modes.domain};
        state.input_bytes = plan.inputs.record_bytes();
        state.patch_bytes = plan.patch_bytes();
        geometry_.shade_vertices =
            compile_stage<VertexRoutine>(vertex_, VertexPlan(desc_, plan.inputs), emit_vertex_routine);
        state.control = compile_stage<ControlRoutine>(control_, plan, emit_control_routine);
        state.evaluate = compile_stage<EvaluationRoutine>(evaluation_, plan, emit_evaluation_routine);
    }

    template <class Routine, class Plan, class Emit>
    Routine compile_stage(StageSource& source, const Plan& plan, Emit emit) {
        plan.add_to(source.key.add_list(source.summary().outputs));
        auto& code = pipeline_.code.at(static_cast<size_t>(source.summary().stage));
        code = engine_.compile(source.key, [&](jit::Builder& builder) { emit(builder, source, plan); });
        return code->function<Routine>(source.key.kind());
    }

    jit::Engine& engine_;
    const pgfx_render_pipeline_desc& desc_;
    RenderPipeline& pipeline_;
    GeometryState& geometry_;
    StageSource vertex_;
    StageSource control_;
    StageSource evaluation_;
    StageSource fragment_;
};

} // namespace

RenderPipeline compile_render_pipeline(const CompileContext& context, const pgfx_render_pipeline_desc& desc) {
    RenderPipeline pipeline;
    guard_compilation([&] { PipelineCompiler(context, desc, pipeline).compile(); });
    return pipeline;
}

} // namespace pgfx::software
