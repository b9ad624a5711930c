#include "gltf/nodes.hpp"

#include "gltf/accessors.hpp"
#include "support/failure.hpp"

#include <glm/gtc/quaternion.hpp>

namespace pgfx::tools::gltf {
namespace {

// The rotation is a quaternion with its real part last. Files round it, so it is normalised here.
glm::dmat4 compose(const glm::dvec3& translation, const glm::dvec4& rotation, const glm::dvec3& scale) {
    glm::dmat4 matrix = glm::mat4_cast(glm::normalize(glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z)));
    for (int axis = 0; axis < 3; ++axis) {
        matrix[axis] *= scale[axis];
    }
    matrix[3] = {translation, 1};
    return matrix;
}

glm::dmat4 local_transform(const JsonNode& node) {
    if (node["matrix"]) {
        return read_components(node["matrix"], glm::dmat4(1));
    }
    return compose(read_components(node["translation"], glm::dvec3(0)),
                   read_components(node["rotation"], glm::dvec4(0, 0, 0, 1)),
                   read_components(node["scale"], glm::dvec3(1)));
}

std::vector<uint32_t> find_roots(const Document& document) {
    const JsonNode nodes = document["nodes"];
    const JsonNode scenes = document["scenes"];
    std::vector<uint32_t> roots;
    if (document["scene"] || scenes.size() != 0) {
        const JsonNode scene = document["scene"] ? document["scene"].element_of(scenes) : scenes.at(0);
        for (const JsonNode& root : scene["nodes"].items()) {
            roots.push_back(root.index_in(nodes));
        }
        return roots;
    }
    std::vector<bool> is_child(nodes.size());
    for (const JsonNode& node : nodes.items()) {
        for (const JsonNode& child : node["children"].items()) {
            is_child[child.index_in(nodes)] = true;
        }
    }
    for (uint32_t index = 0; index < is_child.size(); ++index) {
        if (!is_child[index]) {
            roots.push_back(index);
        }
    }
    return roots;
}

// One value for each copy, or none if the attribute is absent.
template <int width>
std::vector<glm::vec<width, double>> read_vectors(Document& document, const JsonNode& reference) {
    const std::vector<float> values = reference ? read_floats(document, reference, width) : std::vector<float>();
    std::vector<glm::vec<width, double>> vectors(values.size() / width);
    for (size_t index = 0; index < values.size(); ++index) {
        vectors[index / width][index % width] = values[index];
    }
    return vectors;
}

} // namespace

std::vector<std::optional<glm::dmat4>> place_nodes(const Document& document) {
    const JsonNode nodes = document["nodes"];
    std::vector<std::optional<glm::dmat4>> transforms(nodes.size());
    std::vector<uint32_t> pending; // Not recursion, which a long chain of nodes would overflow.
    const auto place = [&](uint32_t index, const glm::dmat4& parent) {
        if (transforms[index]) {
            fail("nodes[{}] has two parents, or is its own ancestor", index);
        }
        transforms[index] = parent * local_transform(nodes.at(index));
        pending.push_back(index);
    };
    for (const uint32_t root : find_roots(document)) {
        place(root, glm::dmat4(1));
    }
    while (!pending.empty()) {
        const uint32_t parent = pending.back();
        pending.pop_back();
        for (const JsonNode& child : nodes.at(parent)["children"].items()) {
            place(child.index_in(nodes), *transforms[parent]);
        }
    }
    return transforms;
}

std::vector<glm::dmat4> read_copies(Document& document, const JsonNode& node) {
    const JsonNode attributes = node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
    const auto translations = read_vectors<3>(document, attributes["TRANSLATION"]);
    const auto rotations = read_vectors<4>(document, attributes["ROTATION"]);
    const auto scales = read_vectors<3>(document, attributes["SCALE"]);
    std::vector<glm::dmat4> copies(std::max({translations.size(), rotations.size(), scales.size(), size_t{1}}));
    for (const size_t count : {translations.size(), rotations.size(), scales.size()}) {
        if (count != 0 && count != copies.size()) {
            fail("{} has one attribute of {} elements and another of {}", attributes.path(), count, copies.size());
        }
    }
    for (size_t index = 0; index < copies.size(); ++index) {
        copies[index] = compose(translations.empty() ? glm::dvec3(0) : translations[index],
                                rotations.empty() ? glm::dvec4(0, 0, 0, 1) : rotations[index],
                                scales.empty() ? glm::dvec3(1) : scales[index]);
    }
    return copies;
}

} // namespace pgfx::tools::gltf
