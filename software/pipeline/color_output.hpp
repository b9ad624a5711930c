#pragma once

#include "pipeline/emit_support.hpp"
#include "pipeline/fragment_plan.hpp"
#include "texture/texel_codec.hpp"

namespace pgfx::software {

/// Writes a packet's colours to the tile.
class ColorOutput {
public:
    /// Converts the colours that need no blending, so that quads and pixels share that code.
    ColorOutput(const FragmentPlan& plan, const ShaderOutputs& shaded, jit::Value job);

    void write_quads(jit::Value places, jit::Value coverage) const;

    /// Only for a pipeline that replaces every channel.
    void write_pixels(jit::Value places) const;

private:
    struct Target {
        const pgfx_color_target* desc;
        uint32_t first_plane;
        Channels color;
        TexelWords words; // Unless it blends.
    };

    using QuadAddresses = std::array<jit::Value, quads_per_packet>;

    void write_sample(const Target& target, const QuadAddresses& quads, jit::Value covered) const;
    void scatter_pixels(jit::Value colors, jit::Value places) const;
    size_t plane_offset(const Target& target, uint32_t word) const;

    const FragmentPlan& plan_;
    jit::Value job_;
    std::vector<Target> targets_;
};

} // namespace pgfx::software
