#include "frame/mipmap_drawer.hpp"

#include "objects/creation.hpp"
#include "objects/shader_module.hpp"

#include "mipmap.vert.h"
#include "mipmap_2d.frag.h"
#include "mipmap_2d_array.frag.h"
#include "mipmap_cube.frag.h"
#include "mipmap_cube_array.frag.h"

namespace pgfx::frontend {
namespace {

// As in shaders/mipmap.glsl.
struct PushConstants {
    float width;
    float height;
    uint32_t layer;
    uint32_t padding;
};

struct Pass {
    pgfx_cmd_begin_render_pass begin;
    pgfx_cmd_set_viewport viewport;
    pgfx_cmd_set_scissor scissor;
    pgfx_cmd_set_stencil_reference stencil_reference;
    pgfx_cmd_set_blend_constant blend_constant;
    pgfx_cmd_set_render_pipeline pipeline;
    pgfx_cmd_set_bind_group group;
    pgfx_cmd_set_push_constants push;
    PushConstants constants;
    pgfx_cmd_draw draw;
    pgfx_cmd_end_render_pass end;
};

// A texture is sampled in its own dimension, which needs no feature.
std::span<const uint32_t> fragment_code(pgfx_dimension dimension) {
    switch (dimension) {
    case PGFX_DIMENSION_2D_ARRAY:
        return mipmap_2d_array_frag;
    case PGFX_DIMENSION_CUBE:
        return mipmap_cube_frag;
    case PGFX_DIMENSION_CUBE_ARRAY:
        return mipmap_cube_array_frag;
    default:
        return mipmap_2d_frag;
    }
}

Pass make_pass(const Texture& texture, const MipmapDrawer::Plan& plan, uint32_t level, uint32_t layer) {
    const uint32_t width = texture.width(level);
    const uint32_t height = texture.height(level);
    const PushConstants constants{static_cast<float>(width), static_cast<float>(height), layer, 0};
    const pgfx_color_attachment target{.texture = {texture.id},
                                       .level = level,
                                       .layer = layer,
                                       .format = texture.desc.format,
                                       .load = PGFX_LOAD_CLEAR,
                                       .store = PGFX_STORE_KEEP};
    return {
        stamped(pgfx_cmd_begin_render_pass{
            .width = width, .height = height, .samples = 1, .color_count = 1, .colors = {target}}),
        stamped(pgfx_cmd_set_viewport{.viewport = {0, 0, constants.width, constants.height, 1, 0, 1}}),
        stamped(pgfx_cmd_set_scissor{.scissor = {0, 0, width, height}}),
        stamped(pgfx_cmd_set_stencil_reference{}),
        stamped(pgfx_cmd_set_blend_constant{}),
        stamped(pgfx_cmd_set_render_pipeline{.pipeline = {plan.pipeline->id}}),
        stamped(pgfx_cmd_set_bind_group{.group = {plan.sources[level - 1]->id}}),
        {{PGFX_OP_SET_PUSH_CONSTANTS, sizeof(pgfx_cmd_set_push_constants) + sizeof constants}, 0, sizeof constants},
        constants,
        stamped(pgfx_cmd_draw{.arguments = {3, 1, 0, 0}}),
        stamped(pgfx_cmd_end_render_pass{}),
    };
}

} // namespace

MipmapDrawer::Tools MipmapDrawer::make_tools(pgfx_dimension dimension, pgfx_format format) {
    const auto name = [&](const auto& object) {
        const std::lock_guard lock(mutex_);
        published_.emplace_back(*object);
        return publish(device_, object);
    };
    const auto make_module = [&](std::span<const uint32_t> code) {
        return make_object<ShaderModule>(device_, {code.data(), code.size_bytes(), "mipmaps"}, true);
    };
    const pgfx_layout_entry entry{
        .kind = PGFX_BINDING_TEXTURE_SAMPLER, .stages = PGFX_STAGE_FRAGMENT, .dimension = dimension};
    const pgfx_render_pipeline_desc pipeline{
        .vertex = {name(make_module(mipmap_vert))},
        .fragment = {name(make_module(fragment_code(dimension)))},
        .layouts = {name(make_object<BindGroupLayout>(device_, {&entry, 1, 0, "mipmaps"}, true))},
        .colors = {{.format = format}},
        .label = ""}; // A replay knows these passes by it, since a program's empty label becomes null.
    const pgfx_sampler_desc sampler{.mip_filter = PGFX_FILTER_NEAREST,
                                    .address_u = PGFX_ADDRESS_CLAMP,
                                    .address_v = PGFX_ADDRESS_CLAMP,
                                    .label = "mipmaps"};
    Tools tools{dimension, format, make_object<Sampler>(device_, sampler, true),
                device_.objects.make_internal<RenderPipeline>("mipmaps")};
    tools.pipeline->desc = pipeline;
    build(device_, *tools.pipeline);
    name(tools.sampler);
    return tools;
}

MipmapDrawer::Tools MipmapDrawer::tools_for(pgfx_dimension dimension, pgfx_format format) {
    std::unique_lock lock(mutex_);
    for (const Tools& tools : tools_) {
        if (tools.dimension == dimension && tools.format == format) {
            return tools;
        }
    }
    lock.unlock();
    Tools tools = make_tools(dimension, format);
    lock.lock();
    tools_.push_back(tools);
    return tools;
}

std::shared_ptr<const MipmapDrawer::Plan> MipmapDrawer::plan(Texture& texture) {
    std::unique_lock lock(mutex_);
    if (const auto found = plans_.find(texture.id); found != plans_.end()) {
        return found->second;
    }
    lock.unlock();
    const Tools tools = tools_for(texture.desc.dimension, texture.desc.format);
    const auto plan = std::make_shared<Plan>();
    plan->pipeline = tools.pipeline;
    for (uint32_t level = 0; level + 1 < texture.desc.levels; ++level) {
        const pgfx_bind_entry entry{
            .texture = {texture.id}, .view = {.first_level = level, .level_count = 1}, .sampler = {tools.sampler->id}};
        const Ref<BindGroup>& group = plan->sources.emplace_back(device_.objects.make_internal<BindGroup>("mipmaps"));
        group->desc = {tools.pipeline->desc.layouts[0], &entry, 1, 0, group->label_or_null()};
        group->held.emplace_back(texture);
        build(device_, *group);
    }
    lock.lock();
    if (texture.published()) {
        plans_.emplace(texture.id, plan);
    }
    return plan;
}

void MipmapDrawer::draw(Frame& frame, Texture& texture, const Plan& plan, Placement placement) {
    const uint32_t layers = texture.desc.layers;
    const size_t passes = plan.sources.size() * layers;
    frame.make_room(passes * sizeof(Pass), 0, {plan.sources[0]->render_uses[0]}, passes);
    frame.hold(*plan.pipeline);
    for (uint32_t level = 1; level < texture.desc.levels; ++level) {
        frame.hold(*plan.sources[level - 1]);
        for (uint32_t layer = 0; layer < layers; ++layer) {
            const Pass pass = make_pass(texture, plan, level, layer);
            const Use target =
                texture_use(texture, PGFX_ACCESS_ATTACHMENT_WRITE, {PGFX_ASPECT_COLOR, level, 1, layer, 1}, true);
            frame.add_write(bytes_of(pass),
                            {written_from(Origin::mipmaps, target), plan.sources[level - 1]->render_uses[0]},
                            placement);
        }
    }
}

void MipmapDrawer::forget(uint64_t id) {
    const std::lock_guard lock(mutex_);
    plans_.erase(id);
}

void MipmapDrawer::clear() {
    const std::lock_guard lock(mutex_);
    plans_.clear();
    tools_.clear();
    for (const Ref<Object>& object : std::exchange(published_, {})) {
        device_.objects.withdraw(*object);
    }
}

} // namespace pgfx::frontend
