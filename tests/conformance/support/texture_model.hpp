// A texture of random texels, with a copy that is sampled by the Vulkan specification's "Image Operations" chapter.
#pragma once

#include "support/case.hpp"

namespace conformance {

// The specification leaves the precision of filtering open. This allows for weights and sums of 8 bits on three axes.
inline constexpr Tolerance filtered{.absolute = 3.0 / 255};
// For texels that were converted to float and no more.
inline constexpr Tolerance unfiltered{.absolute = 2e-7};

class TextureModel {
public:
    TextureModel(Test& test, const pgfx_texture_desc& wanted, uint64_t seed = 1);

    const pgfx::Texture texture;
    const pgfx_texture_desc desc;

    // The width, the height, and the number of slices or layers.
    [[nodiscard]] int size(int axis, int level) const;

    // `z` is the slice or layer.
    [[nodiscard]] Texel fetch(int x, int y, int z = 0, int level = 0) const;

    // `at` is as in GLSL: the coordinates or the direction, then any layer. `change` sees each texel before it is
    // filtered, as a depth comparison does. `offset` is in texels.
    [[nodiscard]] Texel sample(const pgfx_sampler_desc& sampler, const Texel& at, double lod = 0,
                               const Texel& offset = {}) const;
    [[nodiscard]] Texel sample(const pgfx_sampler_desc& sampler, const Texel& at, double lod, const Texel& offset,
                               FunctionRef<Texel(const Texel&)> change) const;

    // One channel of the four texels that a linear filter would read in level 0, in textureGather's order.
    [[nodiscard]] Texel gather(const pgfx_sampler_desc& sampler, const Texel& at, int channel,
                               const Texel& offset = {}) const;

private:
    // Normalised coordinates, and the layer, which for a cube counts faces.
    struct Place {
        Texel coordinates;
        int layer;
    };

    [[nodiscard]] int axes() const;
    [[nodiscard]] bool is_cube() const;
    [[nodiscard]] Place place_of(const Texel& at) const;
    [[nodiscard]] Texel fetch_wrapped(const pgfx_sampler_desc& sampler, const int (&index)[3], int layer,
                                      int level) const;
    [[nodiscard]] Texel filter(const pgfx_sampler_desc& sampler, pgfx_filter kind, const Place& place, int level,
                               const Texel& offset, FunctionRef<Texel(const Texel&)> change) const;

    std::vector<Image> levels_;
};

// The direction to a point of a cube's face, whose coordinates run from 0 to 1.
Texel cube_direction(int face, double s, double t);

inline constexpr Named<pgfx_compare> compares[] = {{"never", PGFX_COMPARE_NEVER},
                                                   {"less", PGFX_COMPARE_LESS},
                                                   {"equal", PGFX_COMPARE_EQUAL},
                                                   {"less_equal", PGFX_COMPARE_LESS_EQUAL},
                                                   {"greater", PGFX_COMPARE_GREATER},
                                                   {"not_equal", PGFX_COMPARE_NOT_EQUAL},
                                                   {"greater_equal", PGFX_COMPARE_GREATER_EQUAL},
                                                   {"always", PGFX_COMPARE_ALWAYS}};

// Whether an incoming value passes against a stored one.
bool passes(pgfx_compare compare, double incoming, double stored);

} // namespace conformance
