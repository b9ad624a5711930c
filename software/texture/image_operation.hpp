// How a shader uses an image. Code that is specialised on the format and the sampler is found when it runs, so a
// pipeline compiles once, whatever is bound to it later.
#pragma once

#include "texture/texel_codec.hpp"

#include <polygfx/bindings.h>

namespace pgfx::software {

enum class ImageOp : uint8_t {
    sample,      // The LOD comes from the coordinates in each quad: four lanes, top left to bottom right.
    sample_bias, // The same, plus `lod`.
    sample_lod,
    sample_gradient,
    gather,
    query_lod, // The level and the LOD.
    fetch,     // Sampled and storage textures, and texel buffers.
    store,
    atomic, // Gives the old value.
    compare_exchange,
    query_size, // At `lod`, if given; the layers come after the last axis.
    query_levels,
    query_samples,
};

/// Operands are scalars or lanes, and empty where the operation has none. Coordinates are floats, already projected,
/// for sampling, and integers otherwise. Out of range, a fetch gives zeros and a store does nothing.
struct ImageOperation {
    ImageOp op = ImageOp::sample;
    pgfx_dimension dimension = PGFX_DIMENSION_2D; // A texel buffer is 1D.
    pgfx_scalar_type scalar_type = PGFX_SCALAR_FLOAT;
    uint32_t gather_channel = 0;
    jit::AtomicOp atomic_op = jit::AtomicOp::add;

    jit::Value image;                      // const ImageView*
    jit::Value sampler;                    // const Sampler*
    jit::Value mask;                       // The lanes that store. Other operations are safe with anything in any lane.
    std::array<jit::Value, 4> coordinates; // The layer comes after the last axis.
    jit::Value lod;
    jit::Value sample;
    jit::Value reference; // Of a depth comparison; or the value that compare_exchange expects.
    std::array<jit::Value, 3> offset;
    std::array<jit::Value, 3> gradient_x;
    std::array<jit::Value, 3> gradient_y;
    Channels value; // To store; an atomic's operand is the first.
};

/// The results are lanes, but a query with scalar operands may give scalars.
Channels emit_image_operation(const ImageOperation& operation);

} // namespace pgfx::software
