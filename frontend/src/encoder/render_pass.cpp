// The beginning of a render pass, and the commands that only a render pass has.
#include "core/arguments.hpp"
#include "core/text.hpp"
#include "device/device.hpp"
#include "encoder/attachments.hpp"
#include "encoder/encoder.hpp"

#include <cmath>

namespace pgfx::frontend {
namespace {

// Vulkan's bounds are twice the largest viewport, less one at the top.
void check_viewport_axis(float start, float length, uint32_t size_limit, const char* start_name, const char* end_name) {
    const float bound = 2.0F * static_cast<float>(size_limit);
    require_float_range(start, -bound, bound - 1, start_name);
    require_float_range(start + length, -bound, bound - 1, end_name);
}

// Returns the new start, and changes the length.
int32_t clip(int32_t start, uint32_t& length, uint32_t size) {
    const int64_t begin = std::clamp<int64_t>(start, 0, size);
    length = static_cast<uint32_t>(std::clamp<int64_t>(int64_t{start} + length, 0, size) - begin);
    return static_cast<int32_t>(begin);
}

} // namespace

uint64_t Encoder::begin_render_pass(Frame& frame, const pgfx_render_pass_desc& desc) {
    const Attachments attachments(device_, desc);
    const pgfx_cmd_begin_render_pass& begin = attachments.command;
    return open(render_pass, frame.budget, desc.label, [&] {
        state_.targets = attachments.targets;
        state_.width = begin.width;
        state_.height = begin.height;
        state_.depth_read_only = begin.depth.read_only != 0;
        state_.stencil_read_only = begin.depth.stencil_read_only != 0;
        for (const Use& use : attachments.uses()) {
            hold(use.listed.resource, Kind::texture);
        }
        add_uses(attachments.uses());
        mark_used();

        recording_.scopes.push_back(recording_.commands.size());
        put(begin);
        set_viewport({.width = static_cast<float>(begin.width), .height = static_cast<float>(begin.height)});
        set_scissor({0, 0, begin.width, begin.height});
        put(pgfx_cmd_set_stencil_reference{});
        put(pgfx_cmd_set_blend_constant{});
        put_push_constants();
    });
}

void Encoder::set_viewport(pgfx_viewport viewport) {
    require_role(render_pass);
    require_reserved(viewport.reserved, "pgfx_viewport");
    const uint32_t size_limit = device_.backend->limits().texture_size;
    const auto most = static_cast<float>(size_limit);
    require_float_range(viewport.width, 0, most, "the width");
    require_float_range(viewport.height, -most, most, "the height");
    if (viewport.width == 0 || viewport.height == 0) {
        refuse(ErrorId::bad_value, "the viewport of {} x {} is empty; a scissor may be", viewport.width,
               viewport.height);
    }
    check_viewport_axis(viewport.x, viewport.width, size_limit, "x", "x + width");
    check_viewport_axis(viewport.y, viewport.height, size_limit, "y", "y + height");
    if (std::exchange(viewport.has_depth_range, 1) == 0) {
        viewport.min_depth = 0;
        viewport.max_depth = 1;
    }
    require_float_range(viewport.min_depth, 0, 1, "`min_depth`");
    require_float_range(viewport.max_depth, 0, 1, "`max_depth`");
    put(pgfx_cmd_set_viewport{.viewport = viewport});
}

void Encoder::set_scissor(const pgfx_rect& scissor) {
    require_role(render_pass);
    pgfx_rect clipped = scissor;
    clipped.x = clip(scissor.x, clipped.width, state_.width);
    clipped.y = clip(scissor.y, clipped.height, state_.height);
    put(pgfx_cmd_set_scissor{.scissor = clipped});
}

void Encoder::set_stencil_reference(uint32_t reference) {
    require_role(render_pass);
    require_range(reference, 0, 255, "the reference");
    put(pgfx_cmd_set_stencil_reference{.reference = reference});
}

void Encoder::set_blend_constant(const float* color) {
    require_role(render_pass);
    require_pointer(color, "color");
    for (const float channel : std::span(color, 4)) {
        require_finite(channel, "a channel");
    }
    put(pgfx_cmd_set_blend_constant{.color = {color[0], color[1], color[2], color[3]}});
}

void Encoder::begin_query(pgfx_query_set handle, uint32_t query) {
    require_role(render_pass);
    auto& set = hold<QuerySet>(handle);
    set.require_query_kind(PGFX_QUERY_OCCLUSION);
    set.require_queries(query, 1);
    if (state_.open_query.set.id != 0) {
        refuse(ErrorId::unbalanced_query, "query {} is still open in {}", state_.open_query.query, name());
    }
    const Use use = query_use(set, PGFX_ACCESS_QUERY_WRITE, query, 1);
    if (uses_.find_conflict(use) != nullptr) {
        refuse(ErrorId::query_reused, "{} has already used query {} of {}", name(), query, set.name());
    }
    make_room(sizeof(pgfx_cmd_begin_query));
    budget_->require(sizeof(pgfx_cmd_end_query));
    add_uses({&use, 1});
    prepay(sizeof(pgfx_cmd_end_query));
    put(pgfx_cmd_begin_query{.set = handle, .query = query});
    state_.open_query = {.set = handle, .query = query};
}

void Encoder::end_query() {
    require_role(render_pass);
    if (state_.open_query.set.id == 0) {
        refuse(ErrorId::unbalanced_query, "{} has no open query", name());
    }
    put_prepaid(state_.open_query);
    state_.open_query = {};
}

} // namespace pgfx::frontend

using namespace pgfx::frontend;

pgfx_result pgfx_begin_render_pass_sized(pgfx_frame handle, const pgfx_render_pass_desc* desc, size_t desc_size,
                                         pgfx_encoder* pass) {
    return frame_call("begin_render_pass", handle, [&](Device& device, Frame& frame) {
        require_pointer(pass, "pass");
        Checker(*device.backend).require(PGFX_FEATURE_DRAW, "a render pass");
        const pgfx_render_pass_desc given = read_desc(desc, desc_size);
        explained([&] { return given.label != nullptr ? fmt::format("the render pass {}", quote(given.label)) : ""; },
                  [&] { *pass = {device.frames.pass_encoder().begin_render_pass(frame, given)}; });
    });
}

pgfx_result pgfx_set_viewport(pgfx_encoder pass, const pgfx_viewport* viewport) {
    return encoder_call("set_viewport", pass, [&](Encoder& encoder) {
        require_pointer(viewport, "viewport");
        encoder.set_viewport(*viewport);
    });
}

pgfx_result pgfx_set_scissor(pgfx_encoder pass, const pgfx_rect* scissor) {
    return encoder_call("set_scissor", pass, [&](Encoder& encoder) {
        require_pointer(scissor, "scissor");
        encoder.set_scissor(*scissor);
    });
}

pgfx_result pgfx_set_stencil_reference(pgfx_encoder pass, uint32_t reference) {
    return encoder_call("set_stencil_reference", pass,
                        [&](Encoder& encoder) { encoder.set_stencil_reference(reference); });
}

pgfx_result pgfx_set_blend_constant(pgfx_encoder pass, const float color[4]) {
    return encoder_call("set_blend_constant", pass, [&](Encoder& encoder) { encoder.set_blend_constant(color); });
}

pgfx_result pgfx_begin_query(pgfx_encoder pass, pgfx_query_set set, uint32_t query) {
    return encoder_call("begin_query", pass, [&](Encoder& encoder) { encoder.begin_query(set, query); });
}

pgfx_result pgfx_end_query(pgfx_encoder pass) {
    return encoder_call("end_query", pass, [](Encoder& encoder) { encoder.end_query(); });
}
