// The depth and stencil tests, of one quad or two. A tile holds both as integers: a depth from 0 to 1 sorts as its bits
// do. A mask of lanes is read from their signs.
#pragma once

#include "raster/draw_state.hpp"
#include "raster/simd.hpp"

#include <bit>

namespace pgfx::software::PGFX_ISA {

/// The depth at the centres of pixels (x, y) of the tile.
template <class Vector>
PGFX_INLINE Vector centre_depth(const Primitive& primitive, Vector x, Vector y) {
    return (primitive.z + primitive.z_gradient_x * (x - primitive.x)) + primitive.z_gradient_y * (y - primitive.y);
}

/// What each of the four samples adds to that.
PGFX_INLINE Floats4 sample_depth_steps(const Primitive& primitive) {
    const auto in_pixels = [](const auto& offsets) { return to_floats(load<Ints4>(offsets.data())) / subpixels; };
    return primitive.z_gradient_x * in_pixels(sample_offsets_x) + primitive.z_gradient_y * in_pixels(sample_offsets_y);
}

template <class Vector>
PGFX_INLINE Vector clamp_depth(const DrawState& state, Vector bits) {
    return min(max(bits, splat<Vector>(std::bit_cast<int32_t>(state.least_depth))),
               splat<Vector>(std::bit_cast<int32_t>(state.greatest_depth)));
}

/// A depth as the tile holds it.
template <class Vector>
PGFX_INLINE Vector quantize_depth(const DrawState& state, Vector bits) {
    const Vector clamped = clamp_depth(state, bits);
    return state.raster->unorm_depth ? __builtin_convertvector(as_floats(clamped) * 65535.0F + 0.5F, Vector) : clamped;
}

template <class Vector>
PGFX_INLINE Vector compare(const Comparison& comparison, Vector incoming, Vector stored) {
    return incoming - stored + comparison.bias > comparison.threshold;
}

template <class Vector>
Vector apply_stencil_op(pgfx_stencil_op op, Vector stored, int32_t reference) {
    switch (op) {
    case PGFX_STENCIL_ZERO:
        return Vector{};
    case PGFX_STENCIL_REPLACE:
        return splat<Vector>(reference);
    case PGFX_STENCIL_INCREMENT_CLAMP:
        return min(stored + 1, splat<Vector>(255));
    case PGFX_STENCIL_DECREMENT_CLAMP:
        return max(stored - 1, Vector{});
    case PGFX_STENCIL_INVERT:
        return ~stored;
    case PGFX_STENCIL_INCREMENT_WRAP:
        return stored + 1;
    case PGFX_STENCIL_DECREMENT_WRAP:
        return stored - 1;
    default:
        return stored;
    }
}

/// Updates the stencil of the covered lanes, and gives the lanes that pass its test.
template <class Vector>
Vector test_stencil(const DrawState& state, bool front_facing, Vector covered, Vector depth_passes, uint32_t* stencil) {
    const RasterState& raster = *state.raster;
    const StencilFace& face = raster.stencil_faces[front_facing ? 1 : 0];
    const int32_t reference = state.stencil_reference;
    const auto stored = load<Vector>(stencil);
    const Vector passes = compare(face.comparison, splat<Vector>(reference & raster.stencil_read_mask),
                                  stored & raster.stencil_read_mask);
    const Vector on_pass = select(depth_passes, apply_stencil_op(face.pass, stored, reference),
                                  apply_stencil_op(face.depth_fail, stored, reference));
    const Vector updated = select(passes, on_pass, apply_stencil_op(face.fail, stored, reference));
    store(stencil, select(covered, stored ^ ((stored ^ updated) & raster.stencil_write_mask), stored));
    return passes;
}

/// Runs both tests with their writes, and gives the covered lanes that pass. `depth` is the unclamped float's bits.
template <class Vector>
PGFX_INLINE Vector test_depth_and_stencil(const DrawState& state, bool front_facing, Vector covered, Vector depth,
                                          uint32_t* depths, uint32_t* stencil) {
    const RasterState& raster = *state.raster;
    const Vector incoming = quantize_depth(state, depth);
    const auto stored = load<Vector>(depths);
    Vector passes = compare(raster.depth_comparison, incoming, stored);
    if (raster.tests_stencil) {
        passes &= test_stencil(state, front_facing, covered, passes, stencil);
    }
    passes &= covered;
    if (raster.writes_depth) {
        store(depths, select(passes, incoming, stored));
    }
    return passes;
}

} // namespace pgfx::software::PGFX_ISA
