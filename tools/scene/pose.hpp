// Transforms, animations, morph targets and skins, as glTF defines them.
#pragma once

#include "scene/scene.hpp"

#include <glm/mat3x3.hpp>

namespace pgfx::tools {

// Scales, then rotates, then translates.
glm::dmat4 compose(const NodeState& state);

bool mirrors(const glm::dmat4& transform);

// The inverse transpose, up to a positive factor. It needs no inverse, so a flattened node is still lit.
glm::dmat3 normal_transform(const glm::dmat4& transform);

// Moves the nodes, the instances and the deformed vertices to where they are at that time of the animation, or at rest
// if it is null. Before its first keyframe and after its last, an animation stands still.
void apply_pose(Scene& scene, const Animation* animation, double seconds);

// By name, else by number. A failure lists those that there are.
const Animation& find_animation(const Scene& scene, const std::string& choice);

} // namespace pgfx::tools
