// A render pass's attachments, validated and resolved into its first command.
#pragma once

#include "objects/pipelines.hpp"

namespace pgfx::frontend {

class Device;

class Attachments {
public:
    Attachments(Device& device, const pgfx_render_pass_desc& desc);

    std::span<const Use> uses() const { return {uses_.data(), use_count_}; }

    pgfx_cmd_begin_render_pass command{};
    Targets targets{};

private:
    // Each colour with its resolve, then depth and stencil.
    static constexpr size_t most_uses = 2 * PGFX_MAX_COLOR_TARGETS + 2;

    void add_color(pgfx_color_attachment& color);
    void add_resolve(const pgfx_color_attachment& color);
    void add_depth(pgfx_depth_attachment& depth);
    void add_aspect(Texture& texture, const Subresources& range, pgfx_load_op& load, pgfx_store_op& store,
                    bool read_only);
    Texture& find(pgfx_texture handle, uint32_t level, uint32_t layer);
    void match_size(const Texture& texture, uint32_t level);

    Device& device_;
    std::array<Use, most_uses> uses_;
    size_t use_count_ = 0;
    std::array<Ref<Texture>, most_uses> textures_; // Each at the index of its first use.
};

} // namespace pgfx::frontend
