#include "translate.hpp"

#include "emitter.hpp"
#include "shader/ir/link.hpp"

namespace pgfx::virgl::tgsi {
namespace {

using ir::BuiltIn;

// A control shader may read back an output that the next stage doesn't.
Link link_between(const ir::Summary& producer, const ir::Summary& consumer) {
    std::vector<ir::Port> ports = consumer.inputs;
    if (producer.stage == ir::Stage::tess_control) {
        ports.insert(ports.end(), producer.outputs.begin(), producer.outputs.end());
    }
    return Link(ports);
}

} // namespace

Program translate(std::span<ir::Shader> stages, const RenderState& state, const Host& host) {
    Program program;
    StagePlan plan{state, host};
    if (const ir::Summary& first = stages.front().summary; first.stage == ir::Stage::compute) {
        program.shared_bytes = first.shared_bytes;
        program.workgroup_size = first.workgroup_size;
        program.stages.push_back(Emitter(stages.front(), plan, program).run());
        return program;
    }
    ir::Shader no_fragment = ir::empty_shader(ir::Stage::fragment);
    std::vector<ir::Shader*> chain;
    for (ir::Shader& stage : stages) {
        chain.push_back(&stage);
        plan.tessellation = ir::merge(plan.tessellation, stage.summary.tessellation);
    }
    if (chain.back()->summary.stage != ir::Stage::fragment) {
        chain.push_back(&no_fragment);
    }
    ir::remove_unread_outputs(chain, {.color_mask = state.color_mask,
                                      .alpha_to_coverage = state.alpha_to_coverage,
                                      .draws_points = state.points || plan.tessellation.point_mode});
    const ir::Summary& last_geometry = chain[chain.size() - 2]->summary;
    program.per_sample = chain.back()->summary.per_sample;
    program.writes_point_size = last_geometry.writes(BuiltIn::point_size);
    program.clip_distances = ir::Summary::extent(last_geometry.outputs, BuiltIn::clip_distance);
    for (size_t index = 0; index < chain.size(); ++index) {
        plan.inputs = plan.outputs;
        plan.outputs =
            index + 1 < chain.size() ? link_between(chain[index]->summary, chain[index + 1]->summary) : Link();
        plan.feeds_rasterizer = index + 2 == chain.size();
        const Stage& stage = program.stages.emplace_back(Emitter(*chain[index], plan, program).run());
        if (host.stages_share_storage_slots) {
            plan.first_storage_buffer += static_cast<uint32_t>(stage.storage_buffers.size());
            plan.first_image += static_cast<uint32_t>(stage.images.size());
        }
    }
    return program;
}

} // namespace pgfx::virgl::tgsi
