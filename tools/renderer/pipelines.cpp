#include "renderer/pipelines.hpp"

#include "renderer/target.hpp"
#include "support/parallel.hpp"

#include "backdrop.frag.h"
#include "backdrop.vert.h"
#include "data.frag.h"
#include "surface.frag.h"
#include "surface.vert.h"

#include <algorithm>
#include <set>

namespace pgfx::tools {
namespace {

using uint = uint32_t;
#include "renderer/shaders/variant.inc"

constexpr std::array<pgfx_format, 5> float_formats = {PGFX_FORMAT_NONE, PGFX_FORMAT_R32_FLOAT, PGFX_FORMAT_RG32_FLOAT,
                                                      PGFX_FORMAT_RGB32_FLOAT, PGFX_FORMAT_RGBA32_FLOAT};

uint32_t bits_if(bool condition, uint32_t bits) {
    return condition ? bits : 0;
}

uint32_t texture_variant(const Material& material) {
    uint32_t variant = 0;
    for (uint32_t role = 0; role < role_count; ++role) {
        const std::optional<TextureUse>& use = material.textures[role];
        if (use) {
            const bool packed = role == role_occlusion && use == material.textures[role_metallic_roughness];
            variant |= packed ? variant_packed_occlusion : variant_texture << role;
            variant |= bits_if(use->second_uv, variant_second_uv);
            variant |= bits_if(use->transform != UvTransform(), variant_uv_transforms);
        }
    }
    return variant;
}

BindGroupLayout make_material_layout(const Device& device) {
    std::array<pgfx_layout_entry, role_count + 1> entries = {};
    for (uint32_t binding = 0; binding < entries.size(); ++binding) {
        entries[binding] = {.binding = binding,
                            .kind = binding < role_count ? PGFX_BINDING_TEXTURE_SAMPLER : PGFX_BINDING_UNIFORM_BUFFER,
                            .stages = PGFX_STAGE_FRAGMENT};
    }
    return device.create_bind_group_layout(entries, "material");
}

} // namespace

PipelineKey::PipelineKey(const Primitive& primitive, const Material& material, bool mirrored, const Lighting& lighting)
    : topology(primitive.topology), mirrored(mirrored) {
    for (uint32_t attribute = 0; attribute < attribute_count; ++attribute) {
        attributes |= bits_if(primitive.attributes[attribute] != nullptr, 1U << attribute);
    }
    // A point or a line has no face to take a normal from, so glTF leaves it unlit.
    const bool faceless = topology != PGFX_TOPOLOGY_TRIANGLES && !reads(attribute_normal);
    variant = texture_variant(material);
    variant |= bits_if(reads(attribute_normal), variant_normals);
    variant |= bits_if(reads(attribute_tangent), variant_tangents);
    variant |= bits_if(reads(attribute_color), variant_colors);
    variant |= bits_if(material.unlit || faceless, variant_unlit);
    variant |= bits_if(material.two_sided, variant_two_sided);
    variant |= bits_if(material.alpha_mode == AlphaMode::mask, variant_mask);
    variant |= bits_if(material.alpha_mode == AlphaMode::blend, variant_blend);
    variant |= bits_if(topology == PGFX_TOPOLOGY_POINTS, variant_points);
    if ((variant & variant_unlit) == 0) {
        variant |= bits_if(lighting.dome, variant_dome) | bits_if(lighting.studio_lamps, variant_lamps) |
                   bits_if(lighting.scene_lights, variant_lights);
    }
}

PipelineKey PipelineKey::for_data() const {
    // Dropping what only colours the surface lets more materials share a pipeline.
    uint32_t kept = variant_texture << role_normal | variant_normals | variant_tangents | variant_second_uv |
                    variant_uv_transforms | variant_two_sided | variant_points;
    if ((variant & (variant_mask | variant_blend)) != 0) {
        kept |= variant_texture << role_base_color | variant_colors | variant_mask | variant_blend;
    }
    PipelineKey key = *this;
    key.variant = (variant & kept) | variant_data;
    if (topology != PGFX_TOPOLOGY_TRIANGLES && !reads(attribute_normal)) {
        key.variant |= variant_unlit;
    }
    return key;
}

bool PipelineKey::blends() const {
    return (variant & (variant_blend | variant_data)) == variant_blend;
}

ScenePipelines::ScenePipelines(const Device& device, uint32_t samples, pgfx_format color_format)
    : device_(device), samples_(samples), color_format_(color_format),
      vertex_shader_(device.create_shader_module(surface_vert, "surface.vert")),
      fragment_shader_(device.create_shader_module(surface_frag, "surface.frag")),
      view_layout_(device.create_bind_group_layout({{.stages = PGFX_STAGE_VERTEX | PGFX_STAGE_FRAGMENT}}, "view")),
      material_layout_(make_material_layout(device)) {}

void ScenePipelines::prepare(std::span<const PipelineKey> keys) {
    const std::set<PipelineKey> distinct(keys.begin(), keys.end());
    std::vector<PipelineKey> missing(distinct.begin(), distinct.end());
    std::erase_if(missing, [&](const PipelineKey& key) { return surfaces_.contains(key); });

    if (!data_shader_ &&
        std::ranges::any_of(missing, [](const PipelineKey& key) { return key.variant & variant_data; })) {
        data_shader_ = device_.create_shader_module(data_frag, "data.frag");
    }

    std::vector<RenderPipeline> compiled(missing.size());
    run_in_parallel(missing.size() + (backdrop_ ? 0 : 1), [&](size_t index) {
        if (index < missing.size()) {
            compiled[index] = compile_surface(missing[index]);
        } else {
            backdrop_ = compile_backdrop();
        }
    });
    for (size_t index = 0; index < missing.size(); ++index) {
        surfaces_.emplace(missing[index], std::move(compiled[index]));
    }
}

RenderPipeline ScenePipelines::compile_surface(const PipelineKey& key) const {
    const pgfx_constant variant = {.id = 0, .value = {.u32 = key.variant}};
    pgfx_render_pipeline_desc desc = {
        .vertex = {.module = vertex_shader_, .constants = &variant, .constant_count = 1},
        .fragment = {.module = fragment_shader_, .constants = &variant, .constant_count = 1},
        .layouts = {view_layout_, material_layout_},
        .primitive = {.topology = key.topology,
                      .cull = (key.variant & variant_two_sided) != 0 ? PGFX_CULL_NONE : PGFX_CULL_BACK,
                      .front_face = key.mirrored ? PGFX_WINDING_CLOCKWISE : PGFX_WINDING_COUNTER_CLOCKWISE},
        .colors = {key.blends() ? blended_target(color_format_) : pgfx_color_target{color_format_}},
        // A decal that lies exactly on an opaque face must still show.
        .depth = {.format = depth_format,
                  .compare = key.blends() ? PGFX_COMPARE_LESS_EQUAL : PGFX_COMPARE_LESS,
                  .read_only = key.blends()},
        .samples = samples_,
        .label = "surface",
    };
    if ((key.variant & variant_data) != 0) {
        desc.fragment.module = data_shader_;
        desc.colors[0] = {DataTarget::geometry_format};
        desc.colors[1] = {DataTarget::id_format};
        desc.samples = 1;
    }
    for (uint32_t slot = 0; slot < attribute_count; ++slot) {
        desc.attributes[slot] = {.format = float_formats[attribute_components[slot]], .buffer = slot};
        desc.vertex_buffers[slot].step = key.reads(Attribute{slot}) ? PGFX_STEP_VERTEX : PGFX_STEP_CONSTANT;
    }
    return device_.create_render_pipeline(desc);
}

RenderPipeline ScenePipelines::compile_backdrop() const {
    const ShaderModule vertex = device_.create_shader_module(backdrop_vert, "backdrop.vert");
    const ShaderModule fragment = device_.create_shader_module(backdrop_frag, "backdrop.frag");
    return device_.create_render_pipeline({
        .vertex = {vertex},
        .fragment = {fragment},
        .colors = {{color_format_}},
        .depth = {.format = depth_format, .compare = PGFX_COMPARE_LESS_EQUAL, .read_only = true},
        .samples = samples_,
        .label = "backdrop",
    });
}

} // namespace pgfx::tools
