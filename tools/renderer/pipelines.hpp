#pragma once

#include "scene/scene.hpp"

#include <polygfx/polygfx.hpp>

#include <map>
#include <span>

namespace pgfx::tools {

// Blending and resolving then happen in linear light.
constexpr pgfx_format scene_color_format = PGFX_FORMAT_RGBA8_SRGB;

// All that tells one surface pipeline from another.
struct PipelineKey {
    PipelineKey(const Primitive& primitive, const Material& material, bool mirrored);

    bool blends() const;
    bool reads(Attribute attribute) const { return (attributes >> attribute & 1) != 0; }
    auto operator<=>(const PipelineKey&) const = default;

    uint32_t variant = 0;    // The bits of shaders/variant.inc.
    uint32_t attributes = 0; // A bit for each that the primitive has.
    pgfx_topology topology;
    bool mirrored;
};

// The shaders and their variants. They depend on no scene, so any number of scenes can share them.
class ScenePipelines {
public:
    ScenePipelines(const Device& device, uint32_t samples);

    // Compiles, in parallel, those of `keys` that are new.
    void prepare(std::span<const PipelineKey> keys);

    // These two need a prepare first.
    pgfx_render_pipeline surface(const PipelineKey& key) const { return surfaces_.at(key); }
    pgfx_render_pipeline backdrop() const { return backdrop_; }

    pgfx_bind_group_layout view_layout() const { return view_layout_; }
    pgfx_bind_group_layout material_layout() const { return material_layout_; }

private:
    RenderPipeline compile_surface(const PipelineKey& key) const;
    RenderPipeline compile_backdrop() const;

    const Device& device_;
    uint32_t samples_;
    ShaderModule vertex_shader_;
    ShaderModule fragment_shader_;
    BindGroupLayout view_layout_;
    BindGroupLayout material_layout_;
    RenderPipeline backdrop_;
    std::map<PipelineKey, RenderPipeline> surfaces_;
};

} // namespace pgfx::tools
