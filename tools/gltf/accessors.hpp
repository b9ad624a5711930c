// Accessors of every layout, read into packed arrays. `reference` is the place that holds the accessor's index.
#pragma once

#include "gltf/document.hpp"

namespace pgfx::tools::gltf {

// `components` floats for each element. An accessor with fewer is refused, unless it has `least_components` or more;
// then the rest are `padding`. Refuses a value that is not finite.
std::vector<float> read_floats(Document& document, const JsonNode& reference, uint32_t components,
                               uint32_t least_components, float padding);

inline std::vector<float> read_floats(Document& document, const JsonNode& reference, uint32_t components) {
    return read_floats(document, reference, components, components, 0);
}

std::vector<uint32_t> read_indices(Document& document, const JsonNode& reference);

} // namespace pgfx::tools::gltf
