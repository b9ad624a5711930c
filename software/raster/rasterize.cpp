#include "raster/rasterize.hpp"

#include "raster/depth_stencil.hpp"

namespace pgfx::software::PGFX_ISA {
namespace {

// The pixels of half a block, in the order of a plane.
constexpr Ints lane_x = {0, 1, 0, 1, 2, 3, 2, 3};
constexpr Ints lane_y = {0, 0, 1, 1, 0, 0, 1, 1};

enum class Tests : uint8_t {
    none,
    depth,      // A float depth that is tested and written, and nothing else.
    read_depth, // The same, not written.
    general,    // Whatever the state asks for.
};

template <uint32_t Samples, Tests Test, bool Deferred>
class TriangleRasterizer {
public:
    PGFX_INLINE explicit TriangleRasterizer(const RasterJob& job)
        : job_(job), tile_(job.tile), group_(job.group), state_(*job.state),
          bias_(splat(state_.raster->depth_comparison.bias)),
          threshold_(splat(state_.raster->depth_comparison.threshold)),
          least_depth_(as_ints(splat<Floats>(state_.least_depth))),
          greatest_depth_(as_ints(splat<Floats>(state_.greatest_depth))) {}

    PGFX_INLINE void draw(uint32_t lane) {
        lane_ = lane;
        id_ = job_.first_id + lane;
        primitive_ = &tile_.primitives[id_ & 0xFFFF];
        scissored_ = ((group_.scissored >> lane) & 1) != 0;
        quad_count_ = job_.queue.quad_count();
        if constexpr (Samples > 1) {
            depth_steps_ = sample_depth_steps(*primitive_);
        }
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
        const uint32_t position = block_y * (quad_row_words / 2) + block_x * 2;
        if (!OnEdge && !Deferred && Test == Tests::none && !scissored_) {
            add_whole_quads(position);
            return;
        }
        const Ints x = lane_x + block_x;
        const Ints y = lane_y + block_y;
        std::array<Ints, 3> upper{};
        std::array<Ints, 3> lower{};
        if constexpr (OnEdge) {
#pragma GCC unroll 3
            for (uint32_t index = 0; index < 3; ++index) {
                const Ints b = splat(group_.edges[index].b[lane_]);
                upper[index] = x * group_.edges[index].a[lane_] + y * b;
                lower[index] = upper[index] + (b + b);
            }
        }
        const uint64_t upper_coverage = draw_half<OnEdge>(x, y, upper, position);
        const uint64_t lower_coverage = draw_half<OnEdge>(x, y + 2, lower, position + quad_row_words);
        if constexpr (!Deferred) {
            add_quads(position, upper_coverage | lower_coverage << 32);
        }
    }

    // `edges` are the edge functions without their constants. Gives the coverage of two quads, 16 bits each.
    template <bool OnEdge>
    PGFX_INLINE uint64_t draw_half(Ints x, Ints y, const std::array<Ints, 3>& edges, uint32_t position) {
        const Ints cut = scissored_ ? outside_scissor(x, y) : Ints{};
        std::array<Ints, Samples> outside;
        Ints all_outside = ~Ints{};
#pragma GCC unroll 4
        for (uint32_t sample = 0; sample < Samples; ++sample) {
            const auto edge = [&](uint32_t index) { return edges[index] + group_.edges[index].c[sample][lane_]; };
            outside[sample] = OnEdge ? cut | edge(0) | edge(1) | edge(2) : cut;
            all_outside &= outside[sample];
        }
        // With one sample, the work that this would save costs less than a wrong guess.
        if (Samples > 1 && OnEdge && sign_bits(all_outside) == 0xFF) {
            return 0;
        }
        const Floats depth = centre_depth(*primitive_, to_floats(x), to_floats(y));
        uint64_t coverage = 0;
#pragma GCC unroll 4
        for (uint32_t sample = 0; sample < Samples; ++sample) {
            const uint32_t word = sample * plane_words + position;
            const Ints passes =
                test(~outside[sample], as_ints(Samples > 1 ? depth + depth_steps_[sample] : depth), word);
            if constexpr (Deferred) {
                store(&tile_.visible[word],
                      select(passes, splat(static_cast<int32_t>(id_)), load(&tile_.visible[word])));
            } else {
                const uint32_t bits = sign_bits(passes);
                coverage |= ((bits | bits << 12) & 0x000F000F) << (4 * sample);
            }
        }
        return coverage;
    }

    PGFX_INLINE Ints outside_scissor(Ints x, Ints y) const {
        const PixelRange& scissor = state_.scissor;
        x += job_.queue.tile_x();
        y += job_.queue.tile_y();
        return (x - scissor.first_x) | (y - scissor.first_y) | (scissor.last_x - x) | (scissor.last_y - y);
    }

    PGFX_INLINE Ints test(Ints covered, Ints depth, uint32_t word) {
        if constexpr (Test == Tests::none) {
            return covered;
        }
        uint32_t* depths = tile_.plane(first_depth_plane) + word;
        if constexpr (Test == Tests::general) {
            return test_generally(covered, depth, depths, tile_.plane(first_stencil_plane) + word);
        }
        const Ints incoming = min(max(depth, least_depth_), greatest_depth_);
        const Ints stored = load(depths);
        const Ints passes = covered & (incoming - stored + bias_ > threshold_);
        if constexpr (Test == Tests::depth) {
            store(depths, select(passes, incoming, stored));
        }
        return passes;
    }

    [[gnu::noinline]] Ints test_generally(Ints covered, Ints depth, uint32_t* depths, uint32_t* stencil) {
        if (state_.raster->shading == Shading::before_tests) {
            return covered & compare(state_.raster->depth_comparison, quantize_depth(state_, depth), load(depths));
        }
        const Ints passes =
            test_depth_and_stencil(state_, primitive_->front_facing != 0, covered, depth, depths, stencil);
        samples_passed_ += std::popcount(sign_bits(passes));
        return passes;
    }

    PGFX_INLINE static Ints4 quad_positions(uint32_t position) {
        return static_cast<int32_t>(position) + Ints4{0, 4, quad_row_words, quad_row_words + 4};
    }

    PGFX_INLINE void add_whole_quads(uint32_t position) {
        constexpr auto full = static_cast<int32_t>(((1U << (4 * Samples)) - 1) << coverage_shift);
        store(&tile_.quads.places[quad_count_], quad_positions(position) | full);
        store(&tile_.quads.ids[quad_count_], splat<Ints4>(static_cast<int32_t>(id_)));
        quad_count_ += 4;
    }

    PGFX_INLINE void add_quads(uint32_t position, uint64_t coverage) {
        const Ints4 masks = widen_fields(coverage);
        const Ints4 places = quad_positions(position) | masks << coverage_shift;
        const uint32_t present = sign_bits(masks > 0);
        store(&tile_.quads.places[quad_count_], low_half(permute(join(places, places), compression(present))));
        store(&tile_.quads.ids[quad_count_], splat<Ints4>(static_cast<int32_t>(id_)));
        quad_count_ += std::popcount(present);
    }

    const RasterJob& job_;
    Tile& tile_;
    const TriangleGroup& group_;
    const DrawState& state_;
    const Ints bias_;
    const Ints threshold_;
    const Ints least_depth_;
    const Ints greatest_depth_;
    uint64_t samples_passed_ = 0;

    // Of the triangle being drawn.
    const Primitive* primitive_ = nullptr;
    Floats4 depth_steps_{};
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
        return !raster.rejects_early ? Tests::none : raster.unorm_depth ? Tests::general : Tests::read_depth;
    }
    if (raster.tests_stencil || state.samples_passed != nullptr) {
        return Tests::general;
    }
    if (!raster.tests_depth) {
        return Tests::none;
    }
    return raster.unorm_depth ? Tests::general : raster.writes_depth ? Tests::depth : Tests::read_depth;
}

template <uint32_t Samples, bool Deferred>
constexpr std::array<Rasterizer, 4> by_tests = {
    rasterize<Samples, Tests::none, Deferred>, rasterize<Samples, Tests::depth, Deferred>,
    rasterize<Samples, Tests::read_depth, Deferred>, rasterize<Samples, Tests::general, Deferred>};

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
