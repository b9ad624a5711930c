#include "gltf/nodes.hpp"

#include "gltf/accessors.hpp"
#include "scene/pose.hpp"
#include "support/angles.hpp"
#include "support/failure.hpp"

#include <algorithm>
#include <limits>

namespace pgfx::tools::gltf {
namespace {

Node read_node(Document& document, const JsonNode& source) {
    Node node = {.name = std::string(source["name"].text_or("")),
                 .rest = {read_components(source["translation"], glm::dvec3(0)),
                          read_components(source["rotation"], glm::dvec4(0, 0, 0, 1)),
                          read_components(source["scale"], glm::dvec3(1))}};
    if (source["matrix"]) {
        node.matrix = read_components(source["matrix"], glm::dmat4(1));
    }
    if (source["mesh"]) {
        const JsonNode weights =
            source["weights"] ? source["weights"] : source["mesh"].element_of(document["meshes"])["weights"];
        document.allowances().geometry.take(sizeof(double) * weights.size());
        for (const JsonNode& weight : weights.items()) {
            node.rest.weights.push_back(weight.number());
        }
    }
    return node;
}

// Breadth first, since recursion would overflow on a long chain of nodes.
std::vector<uint32_t> order_nodes(const JsonNode& sources, const std::vector<Node>& nodes) {
    std::vector<uint32_t> order;
    for (uint32_t index = 0; index < nodes.size(); ++index) {
        if (!nodes[index].parent) {
            order.push_back(index);
        }
    }
    for (size_t next = 0; next < order.size(); ++next) {
        for (const JsonNode& child : sources.at(order[next])["children"].items()) {
            order.push_back(child.integer());
        }
    }
    if (order.size() != nodes.size()) {
        fail("has a node that is its own ancestor");
    }
    return order;
}

void check_depth(const Scene& scene, uint32_t limit) {
    std::vector<uint32_t> depths(scene.nodes.size());
    for (const uint32_t index : scene.node_order) {
        const std::optional<uint32_t> parent = scene.nodes[index].parent;
        depths[index] = parent ? depths[*parent] + 1 : 1;
        if (depths[index] > limit) {
            fail("nodes[{}] is nested deeper than the limit of {} nodes", index, limit);
        }
    }
}

double read_positive(const JsonNode& source) {
    if (source.number() <= 0) {
        fail("{} must be above 0, not {}", source.path(), source.number());
    }
    return source.number();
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

void read_nodes(Document& document, Scene& scene) {
    const JsonNode sources = document["nodes"];
    for (size_t index = 0; index < sources.size(); ++index) {
        scene.nodes.push_back(read_node(document, sources.at(index)));
    }
    for (uint32_t index = 0; index < scene.nodes.size(); ++index) {
        for (const JsonNode& child : sources.at(index)["children"].items()) {
            if (std::exchange(scene.nodes[child.index_in(sources)].parent, index)) {
                fail("nodes[{}] has two parents", child.integer());
            }
        }
    }
    scene.node_order = order_nodes(sources, scene.nodes);
    check_depth(scene, document.limits().node_depth);
}

std::vector<bool> find_shown_nodes(const Document& document, const Scene& scene) {
    const JsonNode scenes = document["scenes"];
    std::vector<bool> shown(scene.nodes.size(), scenes.size() == 0);
    for (const JsonNode& root :
         (document["scene"] ? document["scene"].element_of(scenes) : scenes.at(0))["nodes"].items()) {
        shown[root.index_in(document["nodes"])] = true;
    }
    for (const uint32_t index : scene.node_order) {
        const std::optional<uint32_t> parent = scene.nodes[index].parent;
        shown[index] = shown[index] || (parent && shown[*parent]);
    }
    return shown;
}

SceneCamera read_camera(const Document& document, const JsonNode& reference, uint32_t node) {
    const JsonNode source = reference.element_of(document["cameras"]);
    const bool orthographic = source["type"].text() == "orthographic";
    const JsonNode lens = source[orthographic ? "orthographic" : "perspective"];
    if (!orthographic && read_positive(lens["yfov"]) >= full_turn / 2) {
        fail("{} must be in radians, below pi, not {}", lens["yfov"].path(), lens["yfov"].number());
    }
    const double half_angle = lens["yfov"].number_or(0) / 2;
    return {.node = node,
            .number = reference.integer(),
            .name = std::string(source["name"].text_or("")),
            .orthographic = orthographic,
            .half_height = orthographic ? read_positive(lens["ymag"]) : sine(half_angle) / cosine(half_angle),
            .near = lens["znear"].number_or(0),
            .far = lens["zfar"].number_or(std::numeric_limits<double>::infinity())};
}

Light read_light(const Document& document, const JsonNode& reference, uint32_t node) {
    constexpr std::array<std::string_view, 3> kinds = {"directional", "point", "spot"};
    const JsonNode source = reference.element_of(document["extensions"]["KHR_lights_punctual"]["lights"]);
    return {.node = node,
            .kind = static_cast<Light::Kind>(source["type"].choice(kinds)),
            .intensity = read_components(source["color"], glm::dvec3(1)) * source["intensity"].number_or(1),
            .range = source["range"].number_or(0),
            .inner_angle = source["spot"]["innerConeAngle"].number_or(0),
            .outer_angle = source["spot"]["outerConeAngle"].number_or(full_turn / 8)};
}

std::vector<glm::dmat4> read_copies(Document& document, const JsonNode& node) {
    const JsonNode attributes = node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
    const auto translations = read_vectors<3>(document, attributes["TRANSLATION"]);
    const auto rotations = read_vectors<4>(document, attributes["ROTATION"]);
    const auto scales = read_vectors<3>(document, attributes["SCALE"]);
    const size_t copy_count = std::max({translations.size(), rotations.size(), scales.size(), size_t{1}});
    document.allowances().geometry.take(sizeof(glm::dmat4) * copy_count);
    std::vector<glm::dmat4> copies(copy_count);
    for (const size_t count : {translations.size(), rotations.size(), scales.size()}) {
        if (count != 0 && count != copies.size()) {
            fail("{} has one attribute of {} elements and another of {}", attributes.path(), count, copies.size());
        }
    }
    for (size_t index = 0; index < copies.size(); ++index) {
        copies[index] = compose({translations.empty() ? glm::dvec3(0) : translations[index],
                                 rotations.empty() ? glm::dvec4(0, 0, 0, 1) : rotations[index],
                                 scales.empty() ? glm::dvec3(1) : scales[index]});
    }
    return copies;
}

} // namespace pgfx::tools::gltf
