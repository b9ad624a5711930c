#pragma once

#include "geometry/tessellator.hpp"
#include "geometry/vertex_job.hpp"
#include "raster/draw_state.hpp"
#include "shader/ir/summary.hpp"

#include <optional>
#include <vector>

namespace pgfx::software {

/// The words that follow a vertex's position, each named by the fragment input that it feeds. Clip distances, the point
/// size, the point coordinate and the primitive id travel among them too.
struct VaryingLayout {
    std::vector<ir::Port> ports;

    uint32_t vertex_bytes() const { return sizeof(Vertex) + (static_cast<uint32_t>(ports.size()) + 3) / 4 * 16; }

    std::optional<uint32_t> find(const ir::Port& wanted) const {
        for (uint32_t word = 0; word < ports.size(); ++word) {
            if (ports[word].connects_to(wanted)) {
                return word;
            }
        }
        return std::nullopt;
    }
};

/// The value is the number of corners.
enum class PrimitiveKind : uint8_t { point = 1, line = 2, triangle = 3 };

struct TessellationState {
    ControlRoutine control = nullptr;
    EvaluationRoutine evaluate = nullptr;
    ir::TessModes modes;
    uint32_t input_bytes = 0; // Of one of the vertex shader's records.
    uint32_t patch_bytes = 0;
};

/// What the geometry stage needs of a pipeline.
struct GeometryState {
    VertexRoutine shade_vertices = nullptr;
    bool has_side_effects = false; // So only vertices that the indices name may be shaded.
    bool is_strip = false;
    bool restarts = false;
    uint32_t input_corners = 3; // Of a primitive or patch, as it is drawn.
    std::optional<TessellationState> tessellation;

    PrimitiveKind rasterized = PrimitiveKind::triangle;
    bool clips_depth = true;
    VaryingLayout varyings;
    std::optional<uint32_t> point_size_word;
    std::array<std::optional<uint32_t>, 2> point_coord_words;
    std::optional<uint32_t> primitive_id_word;
};

/// One draw, as the workers see it.
struct Draw {
    DrawInputs inputs;
    uint32_t state_offset = 0;
    uint32_t index_bytes = 0;           // Zero without indices.
    const std::byte* indices = nullptr; // The first.
    const GeometryState* geometry = nullptr;
    const DrawState* state = nullptr;

    uint32_t index(uint32_t position) const {
        if (index_bytes == 0) {
            return position;
        }
        return index_bytes == 2 ? reinterpret_cast<const uint16_t*>(indices)[position]
                                : reinterpret_cast<const uint32_t*>(indices)[position];
    }
};

} // namespace pgfx::software
