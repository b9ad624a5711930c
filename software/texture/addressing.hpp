// From coordinates to texels: address modes and cube faces. Whatever comes in, NaN too, what goes out is in range.
// Private to texture/.
#pragma once

#include "texture/routine.hpp"

namespace pgfx::software {

/// Where a sample is taken, as far as that is the same at every level.
struct SamplePoint {
    Coordinates position; // Normalised and reduced to a small range; on a cube, within the face.
    std::array<pgfx_address_mode, 3> address{};
    Coordinates offset; // Empty if there is none.
    jit::Value layer;   // Of an array; of a cube array, that of the cube's first face.
    jit::Value face;
    jit::Value nearest; // The lanes that aren't filtered, where the minifying and magnifying filters differ.
    bool linear = false;

    /// Whether it is always linear, has no offset, and is from 0 to 1 (or NaN) on every axis.
    bool plain = false;
};

/// `magnified` is needed only if the filters differ.
SamplePoint make_sample_point(const Routine& routine, const Coordinates& coordinates, jit::Value magnified);

/// The texel at or before a position, before any wrapping, and the distance on to the next in units of 2^-bits.
struct AxisPosition {
    jit::Value texel;
    jit::Value fraction; // Empty unless the point is linear.
};

AxisPosition locate_on_axis(const SamplePoint& point, uint32_t axis, jit::Value size, uint32_t bits);

/// A border is treated as a clamp.
jit::Value wrap_texel(const SamplePoint& point, uint32_t axis, jit::Value texel, jit::Value size);

/// The face of a cube that a direction points to.
class CubeFace {
public:
    explicit CubeFace(const Coordinates& direction);

    jit::Value number() const;

    /// A vector along the face's s and t axes, and outwards.
    Coordinates project(const Coordinates& vector) const;

private:
    jit::Value is_y_;
    jit::Value is_z_;
    jit::Value sign_;
};

struct CubeTexel {
    jit::Value x;
    jit::Value y;
    jit::Value face;
};

/// Moves a texel that is one past an edge of its face to the next face.
CubeTexel cross_cube_edge(const CubeTexel& texel, jit::Value size);

} // namespace pgfx::software
