// The geometry stage's kernels; raster/kernels.hpp describes them.
#pragma once

#include "raster/kernels.hpp"
#include "raster/simd.hpp"

namespace pgfx::software::PGFX_ISA {

IndexRange widen_indices(const std::byte* indices, uint32_t index_bytes, uint32_t count, uint32_t* widened);
void scale_and_offset(uint32_t* numbers, uint32_t count, uint32_t stride, uint32_t base);
uint32_t cull_triangles(const CullJob& job);

} // namespace pgfx::software::PGFX_ISA
