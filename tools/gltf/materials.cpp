#include "gltf/materials.hpp"

#include "support/angles.hpp"
#include "support/failure.hpp"
#include "support/parallel.hpp"

#include <algorithm>

namespace pgfx::tools::gltf {
namespace {

struct Filters {
    pgfx_filter texel;
    std::optional<pgfx_filter> level;
};

// The first row of each table is the default.
constexpr std::array<std::pair<uint32_t, Filters>, 6> filters = {{
    {9987, {PGFX_FILTER_LINEAR, PGFX_FILTER_LINEAR}},
    {9986, {PGFX_FILTER_NEAREST, PGFX_FILTER_LINEAR}},
    {9985, {PGFX_FILTER_LINEAR, PGFX_FILTER_NEAREST}},
    {9984, {PGFX_FILTER_NEAREST, PGFX_FILTER_NEAREST}},
    {9729, {PGFX_FILTER_LINEAR, std::nullopt}},
    {9728, {PGFX_FILTER_NEAREST, std::nullopt}},
}};

constexpr std::array<std::pair<uint32_t, pgfx_address_mode>, 3> address_modes = {{
    {10497, PGFX_ADDRESS_REPEAT},
    {33071, PGFX_ADDRESS_CLAMP},
    {33648, PGFX_ADDRESS_MIRROR},
}};

constexpr std::array<std::string_view, 3> alpha_modes = {"OPAQUE", "MASK", "BLEND"};

template <typename Table>
auto look_up(const Table& table, const JsonNode& code) {
    for (const auto& [key, value] : table) {
        if (!code || code.integer() == key) {
            return value;
        }
    }
    fail("{} is {}, which glTF does not define", code.path(), code.integer());
}

Sampling read_sampling(const JsonNode& sampler) {
    const Filters minifying = look_up(filters, sampler["minFilter"]);
    return {.min_filter = minifying.texel,
            .mag_filter = look_up(filters, sampler["magFilter"]).texel,
            .mip_filter = minifying.level,
            .address_u = look_up(address_modes, sampler["wrapS"]),
            .address_v = look_up(address_modes, sampler["wrapT"])};
}

// KHR_texture_transform: scale, then rotate, then offset.
UvTransform read_uv_transform(const JsonNode& source) {
    const glm::dvec2 offset = read_components(source["offset"], glm::dvec2(0));
    const glm::dvec2 scale = read_components(source["scale"], glm::dvec2(1));
    const double rotation = source["rotation"].number_or(0);
    return {.u = {cosine(rotation) * scale.x, sine(rotation) * scale.y, offset.x},
            .v = {-sine(rotation) * scale.x, cosine(rotation) * scale.y, offset.y}};
}

float read_factor(const JsonNode& source, double fallback) {
    return static_cast<float>(source.number_or(fallback));
}

} // namespace

const MaterialReader::Entry& MaterialReader::read(const JsonNode& reference) {
    const JsonNode materials = document_["materials"];
    const auto [place, is_new] =
        entries_.try_emplace(reference ? std::optional(reference.index_in(materials)) : std::nullopt);
    Entry& entry = place->second;
    if (is_new) {
        entry.index = scene_.materials.size();
        scene_.materials.push_back(reference ? read_material(reference.element_of(materials), entry) : Material());
    }
    return entry;
}

Material MaterialReader::read_material(const JsonNode& source, Entry& entry) {
    const JsonNode pbr = source["pbrMetallicRoughness"];
    const JsonNode extensions = source["extensions"];
    const double strength = extensions["KHR_materials_emissive_strength"]["emissiveStrength"].number_or(1);
    Material material = {
        .base_color = read_components(pbr["baseColorFactor"], glm::dvec4(1)),
        .emissive = read_components(source["emissiveFactor"], glm::dvec3(0)) * strength,
        .metallic = read_factor(pbr["metallicFactor"], 1),
        .roughness = read_factor(pbr["roughnessFactor"], 1),
        .normal_scale = read_factor(source["normalTexture"]["scale"], 1),
        .occlusion_strength = read_factor(source["occlusionTexture"]["strength"], 1),
        .alpha_cutoff = read_factor(source["alphaCutoff"], 0.5),
        .alpha_mode = static_cast<AlphaMode>(source["alphaMode"].choice_or_first(alpha_modes)),
        .two_sided = source["doubleSided"].boolean_or(false),
        .unlit = static_cast<bool>(extensions["KHR_materials_unlit"]),
    };
    material.textures[role_base_color] = read_texture(pbr["baseColorTexture"], entry);
    if (!material.unlit) {
        material.textures[role_metallic_roughness] = read_texture(pbr["metallicRoughnessTexture"], entry);
        material.textures[role_normal] = read_texture(source["normalTexture"], entry);
        material.textures[role_occlusion] = read_texture(source["occlusionTexture"], entry);
        material.textures[role_emissive] = read_texture(source["emissiveTexture"], entry);
    }
    return material;
}

std::optional<TextureUse> MaterialReader::read_texture(const JsonNode& info, Entry& entry) {
    if (!info) {
        return std::nullopt;
    }
    const JsonNode texture = info["index"].element_of(document_["textures"]);
    const JsonNode webp = texture["extensions"]["EXT_texture_webp"]["source"];
    const JsonNode source = webp ? webp : texture["source"];
    if (!source) {
        document_.warn_once("is drawn without its textures that have no PNG, JPEG or WebP image");
        return std::nullopt;
    }
    const auto [image, is_new] = image_indices_.try_emplace(source.index_in(document_["images"]), images_.size());
    if (is_new) {
        images_.push_back(document_["images"].at(image->first));
    }
    const JsonNode sampler = texture["sampler"];
    const JsonNode transform = info["extensions"]["KHR_texture_transform"];
    return TextureUse{
        .image = image->second,
        .sampling = sampler ? read_sampling(sampler.element_of(document_["samplers"])) : Sampling(),
        .second_uv = takes_second_uv(transform["texCoord"].integer_or(info["texCoord"].integer_or(0)), entry),
        .transform = transform ? read_uv_transform(transform) : UvTransform(),
    };
}

bool MaterialReader::takes_second_uv(uint32_t set, Entry& entry) {
    if (std::ranges::count(entry.uv_sets, set) == 0) {
        if (entry.uv_sets.size() == 2) {
            document_.warn_once("has a material with three sets of texture coordinates, of which two are used");
            return false;
        }
        entry.uv_sets.push_back(set);
    }
    return set != entry.uv_sets[0];
}

void MaterialReader::decode_images() {
    // All are read and measured first, so that a model that is too large is refused before any is decoded.
    std::vector<ByteVector> files(images_.size());
    std::vector<ByteSpan> encoded(images_.size());
    for (size_t index = 0; index < images_.size(); ++index) {
        if (const JsonNode view = images_[index]["bufferView"]) {
            encoded[index] = document_.view_bytes(view.element_of(document_["bufferViews"]));
        } else {
            encoded[index] = files[index] = document_.load(images_[index]);
        }
        const Size size = concerning(Document::describe(images_[index]), [&] { return measure_image(encoded[index]); });
        document_.allowances().images.take(files[index].size() + 4 * size.area());
    }
    scene_.images.resize(images_.size());
    run_in_parallel(images_.size(), [&](size_t index) {
        scene_.images[index] =
            concerning(Document::describe(images_[index]), [&] { return decode_image(encoded[index]); });
        files[index] = ByteVector();
    });
}

} // namespace pgfx::tools::gltf
