#pragma once

#include "gltf/document.hpp"

namespace pgfx::tools::gltf {

// Each node's transform into the space of the default scene; nothing for a node that is not in it. A file without
// scenes shows all of its nodes. Refuses a cycle, and a node with two parents.
std::vector<std::optional<glm::dmat4>> place_nodes(const Document& document);

// The transforms, within a node, of the copies of its mesh: those of EXT_mesh_gpu_instancing, else the identity.
std::vector<glm::dmat4> read_copies(Document& document, const JsonNode& node);

} // namespace pgfx::tools::gltf
