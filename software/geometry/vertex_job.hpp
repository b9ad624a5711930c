// What the routines of the stages before the rasteriser are given. Generated code knows these layouts.
#pragma once

#include "jit/isa.hpp"
#include "runtime/bindings.hpp"

#include <array>

namespace pgfx::software {

struct VertexBuffer {
    const std::byte* data = nullptr;
    uint64_t size = 0;
};

using VertexBuffers = std::array<VertexBuffer, PGFX_MAX_VERTEX_BUFFERS>;

/// From normalised device coordinates to pixels and depth: `scale * value + offset` for x, y and z.
struct ViewportTransform {
    std::array<float, 3> scale;
    std::array<float, 3> offset;
};

/// The bits of an unprojected vertex's y. A primitive whose vertices share one is dropped.
namespace outside {
inline constexpr uint32_t near_plane = 1;
inline constexpr uint32_t far_plane = 2;
inline constexpr uint32_t behind_eye = 4;
inline constexpr uint32_t first_cull_distance = 8;
} // namespace outside

/// The clip positions of one vector of vertices: x, y, z and w.
using PositionBlock = std::array<std::array<float, lane_count>, 4>;

/// What every routine of a draw shares.
struct DrawInputs {
    const Bindings* bindings = nullptr;
    const std::byte* push_constants = nullptr;
    const VertexBuffers* vertex_buffers = nullptr;
    const ViewportTransform* viewport = nullptr;
    uint32_t base_vertex = 0; // The first vertex of a draw without indices.
    uint32_t base_instance = 0;
    uint32_t draw_index = 0;
};

/// Where a routine puts its vertices. It writes whole vectors, so there must be room for that.
struct VertexOutputs {
    std::byte* records;
    PositionBlock* positions;
};

struct VertexJob {
    const DrawInputs* draw;
    VertexOutputs outputs;
    const uint32_t* indices; // Without the base vertex. Readable up to a whole vector.
    uint32_t count;
    uint32_t instance;
};

/// Gives non-zero if any vertex is unprojected.
using VertexRoutine = uint32_t (*)(const VertexJob* job);

inline constexpr uint32_t outer_level_count = 4;
inline constexpr uint32_t inner_level_count = 2;

struct TessLevels {
    std::array<float, outer_level_count> outer;
    std::array<float, inner_level_count> inner;
};

/// One patch, for both tessellation stages.
struct PatchJob {
    const DrawInputs* draw;
    VertexOutputs outputs;
    const std::byte* inputs;       // The vertex shader's records,
    const uint32_t* input_offsets; // and the place of each control point among them.
    std::byte* patch;              // TessLevels, then the control shader's other outputs.
    const float* u;                // The points of the domain, readable up to a whole vector.
    const float* v;
    uint32_t count;
    uint32_t primitive_id;
};

using ControlRoutine = void (*)(const PatchJob* job);

/// Gives non-zero if any vertex is unprojected.
using EvaluationRoutine = uint32_t (*)(const PatchJob* job);

} // namespace pgfx::software
