#pragma once

#include "pipeline/emit_support.hpp"

#include <map>

namespace pgfx::software {

/// From a pixel's centre, in pixels: scalars or lanes, and empty for none.
struct PixelOffset {
    jit::Value x;
    jit::Value y;
};

/// The weights of vertices 1 and 2 at one point of each pixel.
struct Weights {
    std::array<jit::Value, 2> linear;
    std::array<jit::Value, 2> perspective;
    jit::Value w_ratio; // w0 / w.
};

/// One vector of fragments, four quads or sixteen single pixels, each with its own triangle. It remembers what it has
/// loaded, so code under a condition must work on a copy. Both kinds do the same arithmetic, and give the same bits.
class FragmentPacket {
public:
    /// `places` and `ids` point to the packet's first.
    FragmentPacket(jit::Value job, jit::Value places, jit::Value ids, bool single_pixels);

    /// A lane's coverage has bit 4 * sample.
    static jit::Value quad_coverage(jit::Value places, uint32_t samples);

    /// In the tile.
    jit::Value x() const { return x_; }
    jit::Value y() const { return y_; }

    Weights weights(const PixelOffset& offset);
    jit::Value varying(uint32_t word, ir::Interpolation interpolation, const Weights& weights);
    jit::Value depth(const PixelOffset& offset);
    jit::Value inverse_w(const Weights& weights);
    jit::Value front_facing();

private:
    using Row = std::array<jit::Value, 4>;

    /// Four words of vertex 0, and the steps from them to those of vertices 1 and 2.
    using VaryingRows = std::array<Row, 3>;

    PixelOffset distance_from_origin(const PixelOffset& offset);
    jit::Value primitive_word(size_t offset);
    const VaryingRows& varying_rows(uint32_t row);
    std::vector<jit::Value> load_rows(const std::vector<jit::Value>& addresses, size_t offset) const;
    Row to_lanes(const std::vector<jit::Value>& loaded) const;

    jit::Value geometry_;
    jit::Value x_;
    jit::Value y_;
    std::vector<jit::Value> primitives_; // An address for each quad or pixel.
    std::map<size_t, Row> primitive_rows_;
    std::map<uint32_t, VaryingRows> varying_rows_;
};

} // namespace pgfx::software
