#include "recording.hpp"

#include <algorithm>

namespace pgfx::immediate::detail {
namespace {

// Room for the most that one stage can bind.
constexpr size_t page_bytes = size_t{PGFX_MAX_DYNAMIC_OFFSETS} * 65536;

bool same(const pgfx_rect& a, const pgfx_rect& b) {
    return a.x == b.x && a.y == b.y && a.width == b.width && a.height == b.height;
}

// The frontend drops whatever is set again, but for the viewport.
void play_draws(RenderPass& pass, std::span<const Draw> draws) {
    pgfx_rect viewport{};
    for (const Draw& draw : draws) {
        if (!same(std::exchange(viewport, draw.viewport), draw.viewport)) {
            pass.set_viewport({static_cast<float>(viewport.x), static_cast<float>(viewport.y),
                               static_cast<float>(viewport.width), static_cast<float>(viewport.height)});
            // Backends differ on whether a point may spill over the viewport's edge.
            pass.set_scissor(viewport);
        }
        pass.set_pipeline(draw.pipeline);
        for (uint32_t stage = 0; stage < stage_count; ++stage) {
            if (draw.groups[stage].id != 0) {
                std::array<uint32_t, PGFX_MAX_DYNAMIC_OFFSETS> offsets{};
                offsets.fill(draw.uniform_offsets[stage]);
                const size_t count = draw.link->uniforms().blocks(stage).by_binding.size();
                pass.set_bind_group(stage, draw.groups[stage], std::span(offsets).first(count));
            }
        }
        const Geometry& geometry = *draw.geometry;
        pass.set_vertex_buffer(0, geometry.vertices);
        if (geometry.index_format == PGFX_INDEX_DEFAULT) {
            pass.draw(geometry.count);
        } else {
            pass.set_index_buffer(geometry.indices, geometry.index_format);
            pass.draw_indexed(geometry.count);
        }
    }
}

} // namespace

UniformPlace Recording::place_uniforms(const Device& device, uint32_t stage, StageBlocks& blocks) {
    if (blocks.bytes.empty()) {
        return {};
    }
    LastCopy& last = last_copies_[stage];
    if (last.blocks == &blocks && !blocks.has_changed) {
        return last.place;
    }
    if (page_ < pages_.size() && pages_[page_].bytes.size() + blocks.bytes.size() > page_bytes) {
        ++page_;
    }
    if (page_ == pages_.size()) {
        pages_.push_back({device.create_buffer({.size = page_bytes,
                                                .usage = PGFX_BUFFER_UNIFORM,
                                                .memory = PGFX_MEMORY_STREAM,
                                                .label = "immediate uniforms"})});
    }
    auto& [buffer, bytes] = pages_[page_];
    const size_t offset = bytes.size();
    constexpr size_t alignment = PGFX_BUFFER_BINDING_ALIGNMENT;
    bytes.resize(offset + (blocks.bytes.size() + alignment - 1) / alignment * alignment);
    std::ranges::copy(blocks.bytes, &bytes[offset]);
    blocks.has_changed = false;
    last = {&blocks, {buffer, static_cast<uint32_t>(offset)}};
    return last.place;
}

void Recording::clear(std::optional<Vec4> color, float depth) {
    if (passes_.back().first_draw != draws_.size()) {
        passes_.push_back({draws_.size()});
    }
    passes_.back().depth = depth;
    if (color) {
        passes_.back().color = color;
    }
}

void Recording::play(pgfx_frame frame, const TargetState& target) const {
    for (const auto& [buffer, bytes] : pages_) {
        if (!bytes.empty()) {
            buffer.write(bytes);
        }
    }
    for (size_t index = 0; index < passes_.size(); ++index) {
        const auto& [first_draw, color, depth] = passes_[index];
        pgfx_render_pass_desc desc{
            .colors = {{.texture = *target.color->image, .load = color ? PGFX_LOAD_CLEAR : PGFX_LOAD_KEEP}}};
        std::ranges::copy(color.value_or(Vec4()).values, desc.colors[0].clear.f32);
        if (target.desc.depth) {
            desc.depth = {.texture = *target.depth->image,
                          .load = depth ? PGFX_LOAD_CLEAR : PGFX_LOAD_KEEP,
                          .has_clear = true,
                          .clear = depth.value_or(1)};
        }
        pgfx_encoder encoder{};
        check(pgfx_begin_render_pass(frame, &desc, &encoder));
        RenderPass pass(encoder);
        const size_t end = index + 1 < passes_.size() ? passes_[index + 1].first_draw : draws_.size();
        play_draws(pass, std::span(draws_).subspan(first_draw, end - first_draw));
        pass.end();
    }
}

void Recording::reset() {
    passes_.assign(1, {});
    draws_.clear();
    held_.clear();
    for (Page& page : pages_) {
        page.bytes.clear();
    }
    page_ = 0;
    last_copies_ = {};
}

} // namespace pgfx::immediate::detail
