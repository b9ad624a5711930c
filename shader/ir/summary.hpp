// What a lowered shader reads, writes and needs. Only what survives dead-code removal is listed.
#pragma once

#include "operations.hpp"

#include <algorithm>
#include <array>
#include <vector>

namespace pgfx::ir {

enum class Stage : uint8_t { vertex, tess_control, tess_evaluation, fragment, compute };

// clang-format off
#define PGFX_IR_BUILT_INS(X) \
    X(none) X(position) X(point_size) X(clip_distance) X(cull_distance) \
    X(vertex_index) X(instance_index) X(base_vertex) X(base_instance) X(draw_index) \
    X(invocation_id) X(primitive_id) X(patch_vertices) X(tess_level_outer) X(tess_level_inner) X(tess_coord) \
    X(frag_coord) X(front_facing) X(point_coord) X(sample_id) X(sample_position) X(sample_mask) X(frag_depth) \
    X(local_invocation_id) X(local_invocation_index) X(workgroup_id) X(workgroup_count)
// clang-format on

/// front_facing is a boolean. The global invocation id is computed from the others, and the helper flag is an Op.
enum class BuiltIn : uint8_t {
#define PGFX_IR_ENUMERATOR(name) name,
    PGFX_IR_BUILT_INS(PGFX_IR_ENUMERATOR)
#undef PGFX_IR_ENUMERATOR
};

enum class Interpolation : uint8_t { perspective, linear, flat };
enum class Sampling : uint8_t { center, centroid, sample };

/// One scalar of a stage's inputs or outputs.
struct Port {
    BuiltIn built_in = BuiltIn::none;
    uint8_t location = 0;  ///< Zero for a built-in.
    uint8_t component = 0; ///< 0 to 3; for a built-in, its component or array element.
    Type type = Type::real;
    bool per_vertex = false; ///< In a tessellation stage: there is one for each control point.
    bool per_patch = false;
    Interpolation interpolation = Interpolation::perspective; ///< This and the next: of a fragment input.
    Sampling sampling = Sampling::center;

    bool operator==(const Port&) const = default;

    /// Whether an output and the next stage's input are the same scalar.
    bool connects_to(const Port& other) const {
        return built_in == other.built_in && location == other.location && component == other.component &&
               per_patch == other.per_patch;
    }
};

enum class BindingKind : uint8_t { uniform_buffer, storage_buffer, image, sampler, combined, storage_image };

struct Binding {
    uint32_t group = 0;
    uint32_t binding = 0;
    uint32_t count = 1;                             ///< The length of an array of bindings.
    BindingKind kind = BindingKind::uniform_buffer; ///< A texel buffer is an image of Dimension::buffer.

    bool operator==(const Binding&) const = default;
};

enum class TessDomain : uint8_t { unspecified, triangles, quads, isolines };
enum class TessSpacing : uint8_t { unspecified, equal, fractional_even, fractional_odd };
enum class TessWinding : uint8_t { unspecified, clockwise, counter_clockwise };

/// Either tessellation stage may declare each of these.
struct TessModes {
    TessDomain domain = TessDomain::unspecified;
    TessSpacing spacing = TessSpacing::unspecified;
    TessWinding winding = TessWinding::unspecified;
    bool point_mode = false;
    uint32_t output_vertices = 0;
};

/// Where both stages declare a mode they agree, and an unspecified one is zero.
inline TessModes merge(const TessModes& a, const TessModes& b) {
    return {std::max(a.domain, b.domain), std::max(a.spacing, b.spacing), std::max(a.winding, b.winding),
            a.point_mode || b.point_mode, std::max(a.output_vertices, b.output_vertices)};
}

inline bool any_connects(const std::vector<Port>& ports, const Port& port) {
    return std::ranges::any_of(ports, [&](const Port& other) { return other.connects_to(port); });
}

/// A fragment shader's promise about the depth that it writes.
enum class DepthPromise : uint8_t { none, greater, less, unchanged };

struct Summary {
    Stage stage = Stage::vertex;
    std::vector<Port> inputs;  ///< Sorted by built-in, location and component, as are the outputs.
    std::vector<Port> outputs; ///< Those written on some path. On the other paths they are zero.
    std::vector<Binding> bindings;
    uint32_t push_constant_begin = 0; ///< The bytes that may be read.
    uint32_t push_constant_end = 0;

    bool discards = false;          ///< Or demotes.
    bool takes_derivatives = false; ///< Also by an implicit LOD, so it needs whole quads.
    bool has_side_effects = false;  ///< Writes a buffer or an image.
    bool has_loops = false;
    bool has_barriers = false;
    bool reads_helper_flag = false;
    bool interpolates_explicitly = false; ///< Uses an interpolate_at operation.
    bool per_sample = false;              ///< Must run once for each sample.

    bool early_fragment_tests = false;
    DepthPromise depth_promise = DepthPromise::none;
    TessModes tessellation;
    std::array<uint32_t, 3> workgroup_size = {1, 1, 1};
    uint32_t shared_bytes = 0;
    uint32_t scratch_bytes = 0;  ///< For each invocation: arrays that are indexed at run time.
    bool zeroes_shared = false;  ///< A variable there has a null initialiser, so that memory must start as zeros.
    bool zeroes_scratch = false; ///< Likewise.

    bool reads(BuiltIn built_in) const { return extent(inputs, built_in) != 0; }
    bool writes(BuiltIn built_in) const { return extent(outputs, built_in) != 0; }

    /// One past the highest component or element of a built-in among `ports`.
    static uint32_t extent(const std::vector<Port>& ports, BuiltIn built_in) {
        uint32_t end = 0;
        for (const Port& port : ports) {
            end = port.built_in == built_in ? std::max(end, port.component + 1U) : end;
        }
        return end;
    }
};

} // namespace pgfx::ir
