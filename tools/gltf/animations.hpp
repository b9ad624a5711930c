#pragma once

#include "gltf/document.hpp"

namespace pgfx::tools::gltf {

Skin read_skin(Document& document, const JsonNode& source);

// Without the channels that target anything but a node's transform or weights.
Animation read_animation(Document& document, const JsonNode& source);

} // namespace pgfx::tools::gltf
