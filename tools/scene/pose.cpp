#include "scene/pose.hpp"

#include "support/angles.hpp"
#include "support/failure.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>

namespace pgfx::tools {
namespace {

using Values = std::vector<double>;

// Beyond this, the squares of a model's coordinates would overflow.
constexpr double largest_transform_entry = 1e100;

// The weights of two quaternions that give the shorter arc between them at an even pace.
glm::dvec2 slerp_weights(const float* from, const float* to, double fraction) {
    const double alignment =
        glm::dot(glm::dvec4(from[0], from[1], from[2], from[3]), glm::dvec4(to[0], to[1], to[2], to[3]));
    const double side = alignment < 0 ? -1 : 1;
    if (side * alignment > 0.999999) {
        return {1 - fraction, side * fraction};
    }
    const double angle = std::acos(side * alignment);
    return glm::dvec2(sine((1 - fraction) * angle), side * sine(fraction * angle)) / sine(angle);
}

Values sample(const Channel& channel, double seconds) {
    const bool is_spline = channel.interpolation == Channel::Interpolation::cubic_spline;
    const size_t stride = channel.values.size() / channel.times.size();
    const size_t width = is_spline ? stride / 3 : stride;
    const size_t later = std::ranges::upper_bound(channel.times, seconds, std::less<double>()) - channel.times.begin();
    const float* from = channel.values.data() + (std::max<size_t>(later, 1) - 1) * stride + (is_spline ? width : 0);
    Values values(from, from + width);
    if (later == 0 || later == channel.times.size() || channel.interpolation == Channel::Interpolation::step) {
        return values;
    }
    const float* to = from + stride;
    const double span = static_cast<double>(channel.times[later]) - channel.times[later - 1];
    const double t = (seconds - channel.times[later - 1]) / span;
    glm::dvec2 weights = {1 - t, t};
    if (is_spline) {
        weights = {1 - t * t * (3 - 2 * t), t * t * (3 - 2 * t)};
    } else if (channel.property == Channel::Property::rotation) {
        weights = slerp_weights(from, to, t);
    }
    for (size_t index = 0; index < width; ++index) {
        values[index] = weights.x * from[index] + weights.y * to[index];
        if (is_spline) {
            const float leaving = from[width + index];
            const float arriving = (to - width)[index];
            values[index] += span * t * (1 - t) * ((1 - t) * leaving - t * arriving);
        }
    }
    return values;
}

void assign(NodeState& state, Channel::Property property, const Values& values) {
    switch (property) {
    case Channel::Property::translation:
        state.translation = {values[0], values[1], values[2]};
        break;
    case Channel::Property::rotation:
        state.rotation = {values[0], values[1], values[2], values[3]};
        break;
    case Channel::Property::scale:
        state.scale = {values[0], values[1], values[2]};
        break;
    case Channel::Property::weights:
        state.weights = values;
        break;
    }
}

void place_nodes(Scene& scene, const std::vector<NodeState>& states) {
    for (const uint32_t index : scene.node_order) {
        Node& node = scene.nodes[index];
        const glm::dmat4 local = node.matrix ? *node.matrix : compose(states[index]);
        node.world = node.parent ? scene.nodes[*node.parent].world * local : local;
        for (int entry = 0; entry < 16; ++entry) {
            if (!(std::abs(node.world[entry / 4][entry % 4]) < largest_transform_entry)) {
                fail("nodes[{}] has a transform that overflows", index);
            }
        }
    }
}

// The attributes that deforming changes; the rest are empty.
using MovingStreams = std::array<std::vector<float>, attribute_count>;

MovingStreams morph(const Deformer& deformer, const Values& weights) {
    MovingStreams streams;
    for (uint32_t attribute = 0; attribute < attribute_count; ++attribute) {
        const bool skinned = deformer.skin && attribute <= attribute_tangent;
        const auto displaces = [&](const VertexStreams& target) { return target[attribute] != nullptr; };
        if (!deformer.rest[attribute] || (!skinned && std::ranges::none_of(deformer.targets, displaces))) {
            continue;
        }
        std::vector<float>& values = streams[attribute] = *deformer.rest[attribute];
        for (size_t target = 0; target < std::min(weights.size(), deformer.targets.size()); ++target) {
            const VertexStream& offsets = deformer.targets[target][attribute];
            for (size_t index = 0; offsets && weights[target] != 0 && index < values.size(); ++index) {
                values[index] += static_cast<float>(weights[target]) * (*offsets)[index];
            }
        }
    }
    return streams;
}

glm::dmat4 blend_joints(const Deformer& deformer, const std::vector<glm::dmat4>& joints, size_t vertex) {
    glm::dmat4 sum(0);
    double total = 0;
    for (const auto& [indices, weights] : deformer.influences) {
        for (size_t at = 4 * vertex; at < 4 * vertex + 4; ++at) {
            if (const double weight = (*weights)[at]; weight != 0) {
                sum += weight * joints[static_cast<size_t>((*indices)[at])];
                total += weight;
            }
        }
    }
    return total != 0 ? sum / total : joints[0];
}

// A skin ignores its node's transform. The vertices come out near their own origin, where floats are precise, and the
// instance's transform holds the rest: the first joint's position, and the node's mirroring, which sets the winding.
void skin(const Scene& scene, const Deformer& deformer, Instance& instance, MovingStreams& streams) {
    const Skin& skin = scene.skins[*deformer.skin];
    instance.transform = glm::dmat4(1);
    instance.transform[0].x = mirrors(scene.nodes[instance.node].world) ? -1 : 1;
    instance.transform[3] = scene.nodes[skin.joints[0]].world[3];
    const glm::dmat4 to_instance = glm::inverse(instance.transform);
    std::vector<glm::dmat4> joints(skin.joints.size());
    for (size_t joint = 0; joint < joints.size(); ++joint) {
        joints[joint] = to_instance * scene.nodes[skin.joints[joint]].world * skin.inverse_bind_matrices[joint];
    }
    for (size_t vertex = 0; vertex < streams[attribute_position].size() / 3; ++vertex) {
        const glm::dmat4 matrix = blend_joints(deformer, joints, vertex);
        for (const Attribute attribute : {attribute_position, attribute_normal, attribute_tangent}) {
            if (streams[attribute].empty()) {
                continue;
            }
            float* value = &streams[attribute][vertex * attribute_components[attribute]];
            const glm::dvec4 rest = {value[0], value[1], value[2], attribute == attribute_position ? 1 : 0};
            const glm::vec3 moved =
                attribute == attribute_normal ? normal_transform(matrix) * glm::dvec3(rest) : glm::dvec3(matrix * rest);
            std::copy_n(&moved.x, 3, value);
        }
    }
}

void deform(Scene& scene, const Deformer& deformer, const std::vector<NodeState>& states) {
    Instance& instance = scene.instances[deformer.instance];
    MovingStreams streams = morph(deformer, states[instance.node].weights);
    if (deformer.skin) {
        skin(scene, deformer, instance, streams);
    }
    for (uint32_t attribute = 0; attribute < attribute_count; ++attribute) {
        if (!std::ranges::all_of(streams[attribute], [](float value) { return std::isfinite(value); })) {
            fail("nodes[{}] has a mesh that overflows once it is morphed and skinned", instance.node);
        }
        if (!streams[attribute].empty()) {
            scene.primitives[instance.primitive].attributes[attribute] =
                std::make_shared<const std::vector<float>>(std::move(streams[attribute]));
        }
    }
}

} // namespace

glm::dmat4 compose(const NodeState& state) {
    // Files round their quaternions.
    const glm::dvec4& rotation = state.rotation;
    glm::dmat4 matrix = glm::mat4_cast(glm::normalize(glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z)));
    for (int axis = 0; axis < 3; ++axis) {
        matrix[axis] *= state.scale[axis];
    }
    matrix[3] = {state.translation, 1};
    return matrix;
}

bool mirrors(const glm::dmat4& transform) {
    return glm::determinant(glm::dmat3(transform)) < 0;
}

glm::dmat3 normal_transform(const glm::dmat4& transform) {
    const glm::dmat3 axes(transform);
    const glm::dmat3 cofactors = {glm::cross(axes[1], axes[2]), glm::cross(axes[2], axes[0]),
                                  glm::cross(axes[0], axes[1])};
    const double size = glm::length(cofactors[0]) + glm::length(cofactors[1]) + glm::length(cofactors[2]);
    return size > 0 ? cofactors / (mirrors(transform) ? -size : size) : cofactors;
}

void apply_pose(Scene& scene, const Animation* animation, double seconds) {
    std::vector<NodeState> states(scene.nodes.size());
    std::ranges::transform(scene.nodes, states.begin(), &Node::rest);
    if (animation != nullptr) {
        for (const Channel& channel : animation->channels) {
            assign(states[channel.node], channel.property, sample(channel, seconds));
        }
    }
    place_nodes(scene, states);
    for (Instance& instance : scene.instances) {
        instance.transform = scene.nodes[instance.node].world * instance.within_node;
    }
    for (const Deformer& deformer : scene.deformers) {
        deform(scene, deformer, states);
    }
}

const Animation& find_animation(const Scene& scene, const std::string& choice) {
    if (const auto named = std::ranges::find(scene.animations, choice, &Animation::name);
        named != scene.animations.end()) {
        return *named;
    }
    std::string known;
    for (size_t index = 0; index < scene.animations.size(); ++index) {
        if (choice == std::to_string(index)) {
            return scene.animations[index];
        }
        known += fmt::format("{}{} {}", index == 0 ? "" : ", ", index, excerpt(scene.animations[index].name));
    }
    fail("has no animation {}; it has {}", excerpt(choice), known.empty() ? "none" : known.substr(0, 1000));
}

} // namespace pgfx::tools
