#pragma once

#include "raster/records.hpp"
#include "runtime/bindings.hpp"

#include <polygfx/pipelines.h>

#include <atomic>

namespace pgfx::software {

/// When a pipeline's fragment shader runs.
enum class Shading : uint8_t {
    never,        // It has no effect.
    deferred,     // It only replaces colours, so it waits until the visible primitive of each pixel is known.
    after_tests,  // In the order drawn.
    before_tests, // It decides depth or coverage, or has side effects.
};

/// Any of the eight comparisons of integers from 0 to 2^30, as `incoming - stored + bias > threshold` with wrapping.
struct Comparison {
    int32_t bias = 0;
    int32_t threshold = INT32_MIN;

    static constexpr Comparison of(pgfx_compare compare) {
        switch (compare) {
        case PGFX_COMPARE_NEVER:
            return {0, INT32_MAX};
        case PGFX_COMPARE_LESS:
            return {INT32_MIN, 0};
        case PGFX_COMPARE_EQUAL:
            return {INT32_MAX, INT32_MAX - 1};
        case PGFX_COMPARE_LESS_EQUAL:
            return {INT32_MAX, 0};
        case PGFX_COMPARE_GREATER:
            return {0, 0};
        case PGFX_COMPARE_NOT_EQUAL:
            return {INT32_MIN, INT32_MIN};
        case PGFX_COMPARE_GREATER_EQUAL:
            return {0, -1};
        default:
            return {};
        }
    }
};

/// Rounds as quantize_depth does, so that a clear and a triangle at the same depth compare equal.
constexpr uint32_t to_unorm_depth(float depth) {
    const float biased = depth * 65535.0F + 0.5F;
    return static_cast<uint32_t>(biased);
}

struct StencilFace {
    Comparison comparison;
    pgfx_stencil_op fail = PGFX_STENCIL_KEEP;
    pgfx_stencil_op depth_fail = PGFX_STENCIL_KEEP;
    pgfx_stencil_op pass = PGFX_STENCIL_KEEP;
};

/// What the rasteriser needs of a pipeline.
struct RasterState {
    FragmentRoutine shade = nullptr;
    Shading shading = Shading::never;
    bool packs_pixels = false;  // The routine also takes single pixels.
    bool rejects_early = false; // Though it is shaded before the tests, what fails the depth test now can be dropped.
    bool multisampled = false;

    // Indexed by whether a triangle is clockwise. Those made from points and lines all face the front.
    std::array<bool, 2> culled{};
    std::array<bool, 2> front_facing{};

    bool tests_depth = false;
    bool writes_depth = false;
    bool unorm_depth = false;
    bool biases_depth = false;
    Comparison depth_comparison;
    float bias = 0;
    float bias_slope = 0;
    float bias_clamp = 0;

    bool tests_stencil = false;
    int32_t stencil_read_mask = 0;
    int32_t stencil_write_mask = 0;
    std::array<StencilFace, 2> stencil_faces; // Back, then front.
};

/// Both ends are included.
struct PixelRange {
    int32_t first_x = 0;
    int32_t first_y = 0;
    int32_t last_x = -1;
    int32_t last_y = -1;

    bool empty() const { return last_x < first_x || last_y < first_y; }
};

/// All that a tile needs of a draw. Consecutive draws share one for as long as it stays the same, and only fragments
/// that share one can be shaded together.
struct DrawState {
    PixelRange scissor; // Within the viewport and the target.
    const RasterState* raster = nullptr;
    const Bindings* bindings = nullptr;
    const std::byte* push_constants = nullptr;
    std::atomic<uint64_t>* samples_passed = nullptr; // The open occlusion query.
    std::array<float, 4> blend_constant{};
    float least_depth = 0;
    float greatest_depth = 1;
    int32_t stencil_reference = 0;
};

} // namespace pgfx::software
