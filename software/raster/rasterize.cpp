#include "raster/rasterize.hpp"

#include "raster/depth_stencil.hpp"

namespace pgfx::software::PGFX_ISA {
namespace {

// The pixels of half a block, in the order of a plane.
constexpr Ints lane_x = {0, 1, 0, 1, 2, 3, 2, 3};
constexpr Ints lane_y = {0, 0, 1, 1, 0, 0, 1, 1};

enum class Tests : uint8_t {
    none,
    depth,   // A float depth that is tested and written, and nothing else.
    general, // Whatever the state asks for.
};

/// Moves each four bits of 16 to the bottom of a 16-bit field.
PGFX_INLINE uint64_t spread_quads(uint64_t bits) {
    bits = (bits | bits << 24) & 0x000000FF000000FF;
    return (bits | bits << 12) & 0x000F000F000F000F;
}

template <uint32_t Samples, Tests Test, bool Deferred>
class TriangleRasterizer {
public:
    PGFX_INLINE explicit TriangleRasterizer(const RasterJob& job)
        : job_(job), tile_(job.tile), group_(job.group), state_(*job.state),
          comparison_(state_.raster->depth_comparison) {}

    PGFX_INLINE void draw(uint32_t lane) {
        lane_ = lane;
        id_ = job_.first_id + lane;
        primitive_ = &tile_.primitives[id_ & 0xFFFF];
        scissored_ = ((group_.scissored >> lane) & 1) != 0;
        quad_count_ = job_.queue.quad_count();
        const int32_t x = group_.block_x[lane];
        const int32_t y = group_.block_y[lane];
        if (((group_.one_block >> lane) & 1) != 0) {
            draw_block<true>(x, y);
        } else {
            draw_blocks(x, y);
        }
        if constexpr (Deferred) {
            job_.queue.mark_visible(x, y, group_.last_x[lane], group_.last_y[lane]);
        } else if (state_.raster->shading != Shading::never) {
            job_.queue.add_triangle(quad_count_);
        }
    }

    void report_samples() const {
        if (Test == Tests::general && state_.samples_passed != nullptr) {
            state_.samples_passed->fetch_add(samples_passed_, std::memory_order_relaxed);
        }
    }

private:
    /// A bit for each of 8 x 8 blocks, row by row.
    struct BlockSets {
        uint64_t touched = 0;
        uint64_t inside = 0;
    };

    PGFX_INLINE void draw_blocks(int32_t first_x, int32_t first_y) {
        constexpr int32_t reach = block_size * width;
        for (int32_t y = first_y; y <= group_.last_y[lane_]; y += reach) {
            for (int32_t x = first_x; x <= group_.last_x[lane_]; x += reach) {
                const BlockSets sets = classify_blocks(x, y);
                for (uint64_t rest = sets.touched & ~sets.inside; rest != 0; rest &= rest - 1) {
                    const int32_t block = std::countr_zero(rest);
                    draw_block<true>(x + block % 8 * block_size, y + block / 8 * block_size);
                }
                for (uint64_t rest = sets.inside; rest != 0; rest &= rest - 1) {
                    const int32_t block = std::countr_zero(rest);
                    draw_block<false>(x + block % 8 * block_size, y + block / 8 * block_size);
                }
            }
        }
    }

    // Evaluates each edge at the sample of each block that is furthest inside it, and at the one furthest outside.
    PGFX_INLINE BlockSets classify_blocks(int32_t x, int32_t y) const {
        const int32_t columns = std::min<int32_t>((group_.last_x[lane_] - x) / block_size + 1, width);
        const int32_t rows = std::min<int32_t>((group_.last_y[lane_] - y) / block_size + 1, width);
        const uint64_t row_bits = (1U << columns) - 1;
        if (columns <= 2 && rows <= 2) {
            return {rows == 1 ? row_bits : row_bits * 0x101, 0};
        }
        std::array<Ints, 3> best;
        std::array<int32_t, 3> spread;
#pragma GCC unroll 3
        for (uint32_t index = 0; index < 3; ++index) {
            const EdgeGroup& edge = group_.edges[index];
            const int32_t a = edge.a[lane_];
            const int32_t b = edge.b[lane_];
            int32_t least = edge.c[0][lane_];
            int32_t greatest = least;
            for (uint32_t sample = 1; sample < Samples; ++sample) {
                least = std::min(least, edge.c[sample][lane_]);
                greatest = std::max(greatest, edge.c[sample][lane_]);
            }
            const int32_t corner = greatest + (std::max(a, 0) + std::max(b, 0)) * (block_size - 1);
            best[index] = (lane_numbers * block_size + x) * a + (corner + b * y);
            spread[index] = greatest - least + (std::abs(a) + std::abs(b)) * (block_size - 1);
        }
        BlockSets sets;
        for (int32_t row = 0; row < rows; ++row) {
            const Ints worst = (best[0] - spread[0]) | (best[1] - spread[1]) | (best[2] - spread[2]);
            const uint64_t touched = ~sign_bits(best[0] | best[1] | best[2]) & row_bits;
            sets.touched |= touched << (8 * row);
            sets.inside |= (~sign_bits(worst) & touched) << (8 * row);
#pragma GCC unroll 3
            for (uint32_t index = 0; index < 3; ++index) {
                best[index] += group_.edges[index].b[lane_] * block_size;
            }
        }
        return sets;
    }

    template <bool OnEdge>
    PGFX_INLINE void draw_block(int32_t block_x, int32_t block_y) {
        const Ints x = lane_x + block_x;
        const Ints y = lane_y + block_y;
        const uint32_t position = block_y * (quad_row_words / 2) + block_x * 2;
        std::array<Ints, 3> edges{};
        if constexpr (OnEdge) {
#pragma GCC unroll 3
            for (uint32_t index = 0; index < 3; ++index) {
                edges[index] = x * group_.edges[index].a[lane_] + y * group_.edges[index].b[lane_];
            }
        }
        uint64_t coverage = 0;
#pragma GCC unroll 2
        for (int32_t half = 0; half < 2; ++half) {
            const Ints half_y = y + 2 * half;
            const Ints cut = scissored_ ? outside_scissor(x, half_y) : Ints{};
#pragma GCC unroll 4
            for (uint32_t sample = 0; sample < Samples; ++sample) {
                Ints outside = cut;
                if constexpr (OnEdge) {
#pragma GCC unroll 3
                    for (uint32_t index = 0; index < 3; ++index) {
                        const EdgeGroup& edge = group_.edges[index];
                        outside |= edges[index] + splat(edge.b[lane_]) * (2 * half) + edge.c[sample][lane_];
                    }
                }
                const uint32_t word = sample * plane_words + position + half * quad_row_words;
                const Ints passes = test(~outside, x, half_y, sample, word);
                if constexpr (Deferred) {
                    store(&tile_.visible[word],
                          select(passes, splat(static_cast<int32_t>(id_)), load(&tile_.visible[word])));
                } else {
                    coverage |= spread_quads(sign_bits(passes)) << (32 * half + 4 * sample);
                }
            }
        }
        if constexpr (!Deferred) {
            add_quads(position, coverage);
        }
    }

    PGFX_INLINE Ints outside_scissor(Ints x, Ints y) const {
        const PixelRange& scissor = state_.scissor;
        x += job_.queue.tile_x();
        y += job_.queue.tile_y();
        return (x - scissor.first_x) | (y - scissor.first_y) | (scissor.last_x - x) | (scissor.last_y - y);
    }

    PGFX_INLINE Ints test(Ints covered, Ints x, Ints y, uint32_t sample, uint32_t word) {
        if constexpr (Test == Tests::none) {
            return covered;
        }
        const Ints depth = as_ints(interpolate_depth(*primitive_, to_floats(x), to_floats(y), sample, Samples > 1));
        uint32_t* depths = tile_.plane(first_depth_plane) + word;
        if constexpr (Test == Tests::general) {
            return test_generally(covered, depth, depths, tile_.plane(first_stencil_plane) + word);
        }
        const Ints incoming = clamp_depth(state_, depth);
        const Ints stored = load(depths);
        const Ints passes = covered & compare(comparison_, incoming, stored);
        store(depths, select(passes, incoming, stored));
        return passes;
    }

    Ints test_generally(Ints covered, Ints depth, uint32_t* depths, uint32_t* stencil) {
        if (state_.raster->shading == Shading::before_tests) {
            return covered & compare(comparison_, quantize_depth(state_, depth), load(depths));
        }
        const Ints passes =
            test_depth_and_stencil(state_, primitive_->front_facing != 0, covered, depth, depths, stencil);
        samples_passed_ += std::popcount(sign_bits(passes));
        return passes;
    }

    PGFX_INLINE void add_quads(uint32_t position, uint64_t coverage) {
        store(&tile_.quads.ids[quad_count_], splat<Ints4>(static_cast<int32_t>(id_)));
#pragma GCC unroll 4
        for (uint32_t quad = 0; quad < 4; ++quad) {
            const auto bits = static_cast<uint16_t>(coverage >> (16 * quad));
            tile_.quads.places[quad_count_] =
                (position + quad % 2 * 4 + quad / 2 * quad_row_words) | uint32_t{bits} << coverage_shift;
            quad_count_ += bits != 0 ? 1 : 0;
        }
    }

    const RasterJob& job_;
    Tile& tile_;
    const TriangleGroup& group_;
    const DrawState& state_;
    const Comparison comparison_;
    uint64_t samples_passed_ = 0;

    // Of the triangle being drawn.
    const Primitive* primitive_ = nullptr;
    uint32_t lane_ = 0;
    uint32_t id_ = 0;
    uint32_t quad_count_ = 0;
    bool scissored_ = false;
};

template <uint32_t Samples, Tests Test, bool Deferred>
void rasterize(const RasterJob& job) {
    TriangleRasterizer<Samples, Test, Deferred> rasterizer(job);
    for (uint32_t rest = job.lanes; rest != 0; rest &= rest - 1) {
        rasterizer.draw(std::countr_zero(rest));
    }
    rasterizer.report_samples();
}

Tests tests_before_shading(const DrawState& state) {
    const RasterState& raster = *state.raster;
    if (raster.shading == Shading::before_tests) {
        return raster.rejects_early ? Tests::general : Tests::none;
    }
    if (raster.tests_stencil || state.samples_passed != nullptr) {
        return Tests::general;
    }
    if (!raster.tests_depth) {
        return Tests::none;
    }
    return raster.writes_depth && !raster.unorm_depth ? Tests::depth : Tests::general;
}

template <uint32_t Samples, bool Deferred>
constexpr std::array<Rasterizer, 3> by_tests = {rasterize<Samples, Tests::none, Deferred>,
                                                rasterize<Samples, Tests::depth, Deferred>,
                                                rasterize<Samples, Tests::general, Deferred>};

} // namespace

Rasterizer choose_rasterizer(const DrawState& state) {
    const auto tests = static_cast<size_t>(tests_before_shading(state));
    const bool deferred = state.raster->shading == Shading::deferred;
    if (state.raster->multisampled) {
        return deferred ? by_tests<max_samples, true>[tests] : by_tests<max_samples, false>[tests];
    }
    return deferred ? by_tests<1, true>[tests] : by_tests<1, false>[tests];
}

} // namespace pgfx::software::PGFX_ISA
