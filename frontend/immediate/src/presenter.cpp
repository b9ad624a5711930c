#include "presenter.hpp"

#include "present.frag.h"
#include "present.vert.h"

namespace pgfx::immediate::detail {
namespace {

bool is_srgb(pgfx_format format) {
    return pgfx_describe_format(format)->numeric == PGFX_NUMERIC_SRGB;
}

} // namespace

bool Presenter::present(const Device& device, const TargetState& target, pgfx_surface surface) {
    prune();
    Frame frame = device.begin_frame();
    const SurfaceTexture picture = frame.acquire(surface);
    if (picture) {
        // The surface's own info would give the format too, but asks the window system for its refresh rate.
        pgfx_texture_desc window{};
        check(pgfx_get_texture_desc(device, picture.texture, &window));
        const RenderPipeline& stretch = pipeline(device, window.format);
        const BindGroup& source = bind_group(device, target.color->image);
        // The window shows the numbers that the target stores, whichever of the two is sRGB: see present.frag.
        const int32_t encodings = int{is_srgb(target.desc.format)} - int{is_srgb(window.format)};
        RenderPass pass = frame.begin_render_pass({.colors = {{.texture = picture.texture}}});
        pass.set_pipeline(stretch);
        pass.set_bind_group(0, source);
        pass.set_push_constants(encodings);
        pass.draw(3);
        pass.end();
    }
    frame.end();
    return static_cast<bool>(picture);
}

void Presenter::prune() {
    std::erase_if(groups_, [](const auto& keyed) { return keyed.first.expired(); });
}

const RenderPipeline& Presenter::pipeline(const Device& device, pgfx_format format) {
    if (!layout_) {
        layout_ =
            device.create_bind_group_layout({{.kind = PGFX_BINDING_TEXTURE_SAMPLER, .stages = PGFX_STAGE_FRAGMENT}});
    }
    RenderPipeline& pipeline = pipelines_[format];
    if (!pipeline) {
        pipeline = device.create_render_pipeline({.vertex = {device.create_shader_module(present_vert)},
                                                  .fragment = {device.create_shader_module(present_frag)},
                                                  .layouts = {layout_},
                                                  .colors = {{format}},
                                                  .label = "immediate present"});
    }
    return pipeline;
}

const BindGroup& Presenter::bind_group(const Device& device, const std::shared_ptr<pgfx::Texture>& image) {
    BindGroup& group = groups_[image];
    if (!group) {
        const bool can_filter = (device.format_abilities(image->desc().format) & PGFX_CAN_FILTER) != 0;
        const pgfx_filter filter = can_filter ? PGFX_FILTER_LINEAR : PGFX_FILTER_NEAREST;
        const Sampler sampler = device.create_sampler({filter, filter, filter, PGFX_ADDRESS_CLAMP, PGFX_ADDRESS_CLAMP});
        group = device.create_bind_group(layout_, {{.texture = *image, .sampler = sampler}});
    }
    return group;
}

} // namespace pgfx::immediate::detail
