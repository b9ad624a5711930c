#pragma once

#include "scene/scene.hpp"

#include <polygfx/polygfx.hpp>

#include <map>
#include <span>

namespace pgfx::tools {

// Blending and resolving then happen in linear light.
constexpr pgfx_format scene_color_format = PGFX_FORMAT_RGBA8_SRGB;

// Which lights shine on a scene.
struct Lighting {
    bool dome = true;
    bool studio_lamps = true;
    bool scene_lights = false;
};

// All that tells one surface pipeline from another.
struct PipelineKey {
    PipelineKey(const Primitive& primitive, const Material& material, bool mirrored, const Lighting& lighting);

    // The same surface, drawn into a DataTarget.
    PipelineKey for_data() const;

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
    ScenePipelines(const Device& device, uint32_t samples, pgfx_format color_format = scene_color_format);

    // Compiles, in parallel, those of `keys` that are new.
    void prepare(std::span<const PipelineKey> keys);

    // These two need a prepare first.
    pgfx_render_pipeline surface(const PipelineKey& key) const { return surfaces_.at(key); }
    pgfx_render_pipeline backdrop() const { return backdrop_; }

    size_t surface_count() const { return surfaces_.size(); }

    pgfx_bind_group_layout view_layout() const { return view_layout_; }
    pgfx_bind_group_layout material_layout() const { return material_layout_; }

private:
    RenderPipeline compile_surface(const PipelineKey& key) const;
    RenderPipeline compile_backdrop() const;

    const Device& device_;
    uint32_t samples_;
    pgfx_format color_format_;
    ShaderModule vertex_shader_;
    ShaderModule fragment_shader_;
    ShaderModule data_shader_; // Made when first needed.
    BindGroupLayout view_layout_;
    BindGroupLayout material_layout_;
    RenderPipeline backdrop_;
    std::map<PipelineKey, RenderPipeline> surfaces_;
};

} // namespace pgfx::tools
