#include "renderer/materials.hpp"

#include <map>

namespace pgfx::tools {
namespace {

// The block Material of surface.frag.
struct alignas(PGFX_BUFFER_BINDING_ALIGNMENT) MaterialUniforms {
    glm::vec4 base_color;
    glm::vec3 emissive;
    float alpha_cutoff;
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    std::array<glm::vec4, size_t{2} * role_count> uv_rows;
};

MaterialUniforms uniforms_of(const Material& material) {
    MaterialUniforms uniforms = {material.base_color,        material.emissive,  material.alpha_cutoff,
                                 material.metallic,          material.roughness, material.normal_scale,
                                 material.occlusion_strength};
    for (size_t role = 0; role < role_count; ++role) {
        const TextureUse use = material.textures[role].value_or(TextureUse());
        uniforms.uv_rows[2 * role] = {use.transform.u, use.second_uv ? 1 : 0};
        uniforms.uv_rows[2 * role + 1] = {use.transform.v, 0};
    }
    return uniforms;
}

// Makes each texture and sampler once.
class TextureCache {
public:
    TextureCache(const Device& device, const Scene& scene)
        : device_(device), scene_(scene), unused_(device.create_texture({.width = 1, .label = "unused"})) {}

    pgfx_bind_entry entry(uint32_t role, const std::optional<TextureUse>& use) {
        const bool holds_color = role == role_base_color || role == role_emissive;
        return {.binding = role,
                .texture = use ? texture(use->image, holds_color) : unused_.handle(),
                .sampler = sampler(use ? use->sampling : Sampling())};
    }

private:
    pgfx_texture texture(uint32_t index, bool srgb) {
        Texture& texture = textures_[{index, srgb}];
        if (!texture) {
            const Image& image = scene_.images[index];
            texture = device_.create_texture({.width = image.size.width,
                                              .height = image.size.height,
                                              .levels = PGFX_ALL_LEVELS,
                                              .format = srgb ? PGFX_FORMAT_RGBA8_SRGB : PGFX_FORMAT_RGBA8_UNORM,
                                              .usage = PGFX_TEXTURE_SAMPLED | PGFX_TEXTURE_MIPMAPS,
                                              .label = "model's image"},
                                             image.bytes);
            texture.generate_mipmaps();
        }
        return texture;
    }

    pgfx_sampler sampler(const Sampling& sampling) {
        Sampler& sampler = samplers_[sampling];
        if (!sampler) {
            // A LOD of at most 0.25 stays on level 0, and still tells minifying from magnifying.
            sampler = device_.create_sampler({.min_filter = sampling.min_filter,
                                              .mag_filter = sampling.mag_filter,
                                              .mip_filter = sampling.mip_filter.value_or(PGFX_FILTER_NEAREST),
                                              .address_u = sampling.address_u,
                                              .address_v = sampling.address_v,
                                              .has_max_lod = !sampling.mip_filter,
                                              .max_lod = sampling.mip_filter ? 0 : 0.25F});
        }
        return sampler;
    }

    const Device& device_;
    const Scene& scene_;
    Texture unused_;
    std::map<std::pair<uint32_t, bool>, Texture> textures_;
    std::map<Sampling, Sampler> samplers_;
};

} // namespace

std::vector<BindGroup> upload_materials(const Device& device, const Scene& scene, pgfx_bind_group_layout layout) {
    std::vector<MaterialUniforms> uniforms;
    uniforms.reserve(scene.materials.size());
    for (const Material& material : scene.materials) {
        uniforms.push_back(uniforms_of(material));
    }
    const Buffer buffer = device.create_buffer({.usage = PGFX_BUFFER_UNIFORM, .label = "materials"}, uniforms);

    TextureCache textures(device, scene);
    std::vector<BindGroup> groups;
    for (const Material& material : scene.materials) {
        std::array<pgfx_bind_entry, role_count + 1> entries = {};
        for (uint32_t role = 0; role < role_count; ++role) {
            entries[role] = textures.entry(role, material.textures[role]);
        }
        entries[role_count] = {.binding = role_count,
                               .buffer = buffer,
                               .offset = groups.size() * sizeof(MaterialUniforms),
                               .size = sizeof(MaterialUniforms)};
        groups.push_back(device.create_bind_group(layout, entries, "material"));
    }
    return groups;
}

} // namespace pgfx::tools
