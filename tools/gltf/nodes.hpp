#pragma once

#include "gltf/document.hpp"

namespace pgfx::tools::gltf {

// Fills in the scene's nodes and their order. Refuses a cycle, a node with two parents, and one nested too deeply.
void read_nodes(Document& document, Scene& scene);

// Whether each node is in the default scene, else in the first. A file without scenes shows them all.
std::vector<bool> find_shown_nodes(const Document& document, const Scene& scene);

// `reference` is the node's index of the camera or the light.
SceneCamera read_camera(const Document& document, const JsonNode& reference, uint32_t node);
Light read_light(const Document& document, const JsonNode& reference, uint32_t node);

// The transforms, within a node, of the copies of its mesh: those of EXT_mesh_gpu_instancing, else the identity.
std::vector<glm::dmat4> read_copies(Document& document, const JsonNode& node);

} // namespace pgfx::tools::gltf
