// The fixed-function code that works across lanes. This folder is compiled once for each instruction set, into a
// namespace of that name, and the rest of the backend reaches it through this table alone.
#pragma once

#include "jit/isa.hpp"
#include "raster/draw_state.hpp"
#include "raster/tile.hpp"

#include <span>

namespace pgfx::software {

/// Kernels read and write lists eight items at a time, so each list has this much room after its end.
inline constexpr uint32_t list_slack = 32;

struct IndexRange {
    uint32_t least;
    uint32_t greatest;
};

struct CullJob {
    const std::byte* geometry;
    const uint32_t* corners; // Three vertex offsets a triangle.
    uint32_t count;
    const DrawState* state;
    uint32_t state_offset;
    Triangle* triangles;
    TileRange* tiles;
};

struct Kernels {
    /// Copies at least one index of 2 or 4 bytes into 32-bit words, and finds their range.
    IndexRange (*widen_indices)(const std::byte* indices, uint32_t index_bytes, uint32_t count, uint32_t* widened);

    /// Replaces each number by `base + number * stride`, with wrapping.
    void (*scale_and_offset)(uint32_t* numbers, uint32_t count, uint32_t stride, uint32_t base);

    /// Keeps the triangles that face the right way and whose bounds hold a sample, and returns their number.
    uint32_t (*cull_triangles)(const CullJob& job);

    /// Loads or clears the tile, draws its segments, and resolves and stores it.
    void (*render_tile)(Tile& tile, const TileJob& job);
};

namespace portable {
extern const Kernels kernels;
}

namespace avx2 {
extern const Kernels kernels;
}

/// AVX-512 machines take the AVX2 kernels: eight lanes already hold most triangles, and wider ones go to the shaders.
inline const Kernels& kernels_for([[maybe_unused]] Isa isa) {
#if defined(__x86_64__)
    if (isa != Isa::portable) {
        return avx2::kernels;
    }
#endif
    return portable::kernels;
}

} // namespace pgfx::software
