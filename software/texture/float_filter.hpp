// Reading and blending the texels around a point. Private to texture/.
#pragma once

#include "texture/addressing.hpp"
#include "texture/level_of_detail.hpp"
#include "texture/texel_access.hpp"

namespace pgfx::software {

/// Channels that are set in more than one place.
class ChannelVariables {
public:
    ChannelVariables(jit::Builder& builder, pgfx_format format);

    Channels get() const;
    void set(const Channels& channels) const;

private:
    std::array<jit::Variable, 4> variables_;
};

/// The texels around a point, after borders and comparison. Bit n of a texel's number is its side on axis n.
struct Neighborhood {
    std::vector<Channels> texels;
    Coordinates weights;
};

Neighborhood read_neighborhood(const Routine& routine, const SamplePoint& point, const LevelValues& level);

/// These work for every format and sampler.
Channels filter_level(const Routine& routine, const SamplePoint& point, const LevelValues& level);
Channels filter_in_floats(const Routine& routine, const SamplePoint& point, const LevelOfDetail& lod);

} // namespace pgfx::software
