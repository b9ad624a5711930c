#pragma once

#include "geometry/binner.hpp"
#include "geometry/clipper.hpp"

namespace pgfx::software {

/// What one call of a routine made.
struct ShadedVertices {
    VertexOutputs outputs;
    uint32_t first_number; // By which corners name the first of them.
    bool any_unprojected;
};

/// Turns primitives of shaded vertices into triangles for the binner. Points and lines become two triangles each.
class Assembler {
public:
    Assembler(const Kernels& kernels, ArenaCursor& memory, Binner& binner);

    /// Overwrites `corners`, which has list_slack more words. The primitive id grows by `id_step` from each to the
    /// next.
    void assemble(const Draw& draw, const ShadedVertices& vertices, uint32_t* corners, uint32_t count,
                  uint32_t first_id, uint32_t id_step);

private:
    static constexpr uint32_t capacity = 2048;

    template <size_t Corners>
    void assemble_each(const Draw& draw, const ShadedVertices& vertices, const uint32_t* corners, uint32_t count,
                       uint32_t first_id, uint32_t id_step);

    void add_primitive(const Draw& draw, Clipper& clipper, const std::array<ClipCorner, 1>& point);
    void add_primitive(const Draw& draw, Clipper& clipper, const std::array<ClipCorner, 2>& line);
    void add_primitive(const Draw& draw, Clipper& clipper, const std::array<ClipCorner, 3>& triangle);
    void add_fan(const Draw& draw, std::span<const Vertex* const> polygon);
    void flush(const Draw& draw);

    const Kernels& kernels_;
    ArenaCursor& memory_;
    Binner& binner_;
    uint32_t count_ = 0;
    std::array<uint32_t, 3 * capacity + list_slack> triangles_;
};

} // namespace pgfx::software
