#include "gltf/reader.hpp"

#include "gltf/animations.hpp"
#include "gltf/meshes.hpp"
#include "gltf/nodes.hpp"
#include "scene/pose.hpp"
#include "support/failure.hpp"

namespace pgfx::tools {
namespace {

using namespace gltf;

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

// What a deformer holds of its own: a copy of the primitive, its lists, and the joints' matrices.
uint64_t bytes_to_deform(const Deformer& deformer, const Primitive& primitive, size_t joint_count) {
    uint64_t bytes = sizeof(uint32_t) * primitive.indices.size() + sizeof(VertexStreams) * deformer.targets.size() +
                     sizeof(Deformer::Influences) * deformer.influences.size() + sizeof(glm::dmat4) * joint_count;
    for (const VertexStream& stream : primitive.attributes) {
        bytes += stream ? sizeof(float) * stream->size() : 0;
    }
    return bytes;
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
            document_.allowances().geometry.take(scene_.cameras.back().name.size());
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
        document_.allowances().draws.take(1);
        document_.allowances().vertices.take(scene_.primitives[part.primitive].indices.size());
        const bool skinned = !part.deformer.influences.empty() && node["skin"];
        if (skinned || !part.deformer.targets.empty()) {
            add_deformer(part, node, skinned);
            // Each node deforms the mesh in its own way, so it gets a primitive of its own.
            instance.primitive = scene_.primitives.size();
            scene_.primitives.push_back(Primitive(scene_.primitives[part.primitive]));
        }
        scene_.instances.push_back(instance);
    }

    // For the instance that is added next.
    void add_deformer(const MeshReader::Part& part, const JsonNode& node, bool skinned) {
        Deformer& deformer = scene_.deformers.emplace_back(part.deformer);
        deformer.instance = scene_.instances.size();
        const Skin* skin = nullptr;
        if (skinned) {
            deformer.skin = node["skin"].index_in(document_["skins"]);
            skin = &scene_.skins[*deformer.skin];
        }
        const Primitive& primitive = scene_.primitives[part.primitive];
        Allowances& allowances = document_.allowances();
        allowances.geometry.take(bytes_to_deform(deformer, primitive, skin != nullptr ? skin->joints.size() : 0));
        allowances.vertices.take(primitive.vertex_count() * (deformer.targets.size() + deformer.influences.size()));
        if (skin != nullptr) {
            check_joints(deformer, *skin, node);
        }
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
