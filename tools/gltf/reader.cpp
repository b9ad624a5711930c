#include "gltf/reader.hpp"

#include "gltf/meshes.hpp"
#include "gltf/nodes.hpp"
#include "support/failure.hpp"

#include <cmath>

namespace pgfx::tools {
namespace {

// Copies times primitives can be huge in a small file.
constexpr size_t most_instances = 1U << 22;

// Beyond this, the squares of a model's coordinates would overflow.
constexpr double largest_transform_entry = 1e100;

void add_instances(Scene& scene, const std::vector<uint32_t>& primitives, const glm::dmat4& transform, uint32_t node) {
    for (int entry = 0; entry < 16; ++entry) {
        if (!(std::abs(transform[entry / 4][entry % 4]) < largest_transform_entry)) {
            fail("nodes[{}] has a transform that overflows", node);
        }
    }
    if (scene.instances.size() + primitives.size() > most_instances) {
        fail("needs more than {} draws", most_instances);
    }
    for (const uint32_t primitive : primitives) {
        scene.instances.push_back({.primitive = primitive, .transform = transform, .node = node});
    }
}

Scene read_scene(gltf::Document& document) {
    Scene scene;
    gltf::MaterialReader materials(document, scene);
    gltf::MeshReader meshes(document, scene, materials);
    const std::vector<std::optional<glm::dmat4>> transforms = gltf::place_nodes(document);
    for (uint32_t index = 0; index < transforms.size(); ++index) {
        const JsonNode node = document["nodes"].at(index);
        if (!transforms[index] || !node["mesh"]) {
            continue;
        }
        if (node["skin"]) {
            document.warn_once("is drawn in its bind pose, since polygfx does not apply skins");
        }
        const std::vector<uint32_t>& primitives =
            meshes.read(node["mesh"].index_in(document["meshes"]), node["weights"]);
        for (const glm::dmat4& copy : gltf::read_copies(document, node)) {
            add_instances(scene, primitives, *transforms[index] * copy, index);
        }
    }
    if (scene.instances.empty()) {
        fail("has nothing to draw: no node of its scene has a mesh with vertices");
    }
    materials.decode_images();
    return scene;
}

} // namespace

Scene read_gltf(const std::string& path, const GltfOptions& options) {
    return concerning(path, [&] {
        gltf::Document document(path, options);
        return read_scene(document);
    });
}

} // namespace pgfx::tools
