#include "gltf/reader.hpp"

#include "gltf/animations.hpp"
#include "gltf/meshes.hpp"
#include "gltf/nodes.hpp"
#include "scene/pose.hpp"
#include "support/failure.hpp"

namespace pgfx::tools {
namespace {

using namespace gltf;

// Copies times primitives can be huge in a small file.
constexpr size_t most_instances = 1U << 21;

// Exporters leave any index beside a weight of zero, so only the others count.
void check_joints(const Deformer& deformer, const Skin& skin, const JsonNode& node) {
    for (const auto& [joints, weights] : deformer.influences) {
        for (size_t index = 0; index < joints->size(); ++index) {
            const double joint = (*joints)[index];
            if ((*weights)[index] != 0 && (joint < 0 || joint >= static_cast<double>(skin.joints.size()))) {
                fail("{} has {} joints, but a vertex of the mesh follows joint {}", node["skin"].path(),
                     skin.joints.size(), joint);
            }
        }
    }
}

class SceneReader {
public:
    explicit SceneReader(Document& document)
        : document_(document), materials_(document, scene_), meshes_(document, scene_, materials_) {}

    Scene read(bool with_animations) {
        read_nodes(document_, scene_);
        for (const JsonNode& skin : document_["skins"].items()) {
            scene_.skins.push_back(read_skin(document_, skin));
        }
        const std::vector<bool> shown = find_shown_nodes(document_, scene_);
        for (uint32_t index = 0; index < shown.size(); ++index) {
            if (shown[index]) {
                add_contents(index);
            }
        }
        if (scene_.instances.empty()) {
            fail("has nothing to draw: no node of its scene has a mesh with vertices");
        }
        for (size_t index = 0; with_animations && index < document_["animations"].size(); ++index) {
            scene_.animations.push_back(read_animation(document_, document_["animations"].at(index)));
        }
        apply_pose(scene_, nullptr, 0);
        materials_.decode_images();
        return std::move(scene_);
    }

private:
    void add_contents(uint32_t index) {
        const JsonNode node = document_["nodes"].at(index);
        if (node["camera"]) {
            scene_.cameras.push_back(read_camera(document_, node["camera"], index));
        }
        if (const JsonNode light = node["extensions"]["KHR_lights_punctual"]["light"]) {
            scene_.lights.push_back(read_light(document_, light, index));
        }
        if (node["mesh"]) {
            for (const glm::dmat4& copy : read_copies(document_, node)) {
                for (const MeshReader::Part& part : meshes_.read(node["mesh"].integer())) {
                    add_instance(part, node, {.primitive = part.primitive, .node = index, .within_node = copy});
                }
            }
        }
    }

    void add_instance(const MeshReader::Part& part, const JsonNode& node, Instance instance) {
        if (scene_.instances.size() == most_instances) {
            fail("needs more than {} draws", most_instances);
        }
        const bool skinned = !part.deformer.influences.empty() && node["skin"];
        if (skinned || !part.deformer.targets.empty()) {
            Deformer& deformer = scene_.deformers.emplace_back(part.deformer);
            deformer.instance = scene_.instances.size();
            if (skinned) {
                deformer.skin = node["skin"].index_in(document_["skins"]);
                check_joints(deformer, scene_.skins[*deformer.skin], node);
            }
            // Each node deforms the mesh in its own way, so it gets a primitive of its own.
            instance.primitive = scene_.primitives.size();
            scene_.primitives.push_back(Primitive(scene_.primitives[part.primitive]));
        }
        scene_.instances.push_back(instance);
    }

    Document& document_;
    Scene scene_;
    MaterialReader materials_;
    MeshReader meshes_;
};

} // namespace

Scene read_gltf(const std::string& path, const GltfOptions& options) {
    return concerning(path, [&] {
        Document document(path, options);
        return SceneReader(document).read(options.animations);
    });
}

} // namespace pgfx::tools
