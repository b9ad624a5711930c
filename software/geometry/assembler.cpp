#include "geometry/assembler.hpp"

#include <polygfx/sdk/adapter.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

namespace pgfx::software {
namespace {

constexpr float largest_point = sdk::maximum_limits().point_size;

uint32_t outside_bits(const Vertex& vertex) {
    return vertex.x == Vertex::unprojected ? static_cast<uint32_t>(vertex.y) : 0;
}

std::array<double, 4> clip_position(const PositionBlock* positions, uint32_t number) {
    const PositionBlock& block = positions[number / lane_count];
    const uint32_t lane = number % lane_count;
    return {block[0][lane], block[1][lane], block[2][lane], block[3][lane]};
}

struct Offset {
    int32_t x;
    int32_t y;
};

/// From a line's end to the corners on one side, and a nudge to the whole.
struct LineShape {
    Offset side;
    Offset nudge;
};

// With one sample a line is Vulkan's parallelogram, which has Bresenham's pixels. The nudge makes the top-left rule
// keep its first pixel and drop its last, whichever way it runs. With four samples it is a rectangle.
LineShape line_shape(int32_t dx, int32_t dy, bool multisampled) {
    constexpr int32_t half = subpixels / 2;
    if (multisampled) {
        const double scale = half / std::sqrt(std::max(1.0, 1.0 * dx * dx + 1.0 * dy * dy));
        return {{static_cast<int32_t>(std::lrint(-dy * scale)), static_cast<int32_t>(std::lrint(dx * scale))}, {0, 0}};
    }
    if (std::abs(dx) >= std::abs(dy)) {
        return {{0, half}, {dx < 0 ? 1 : 0, 0}};
    }
    return {{half, 0}, {0, dy < 0 ? 1 : 0}};
}

} // namespace

Assembler::Assembler(const Kernels& kernels, ArenaCursor& memory, Binner& binner)
    : kernels_(kernels), memory_(memory), binner_(binner) {}

void Assembler::assemble(const Draw& draw, const ShadedVertices& vertices, uint32_t* corners, uint32_t count,
                         uint32_t first_id, uint32_t id_step) {
    const GeometryState& geometry = *draw.geometry;
    if (geometry.rasterized == PrimitiveKind::point) {
        assemble_each<1>(draw, vertices, corners, count, first_id, id_step);
    } else if (geometry.rasterized == PrimitiveKind::line) {
        assemble_each<2>(draw, vertices, corners, count, first_id, id_step);
    } else if (vertices.any_unprojected || geometry.primitive_id_word) {
        assemble_each<3>(draw, vertices, corners, count, first_id, id_step);
    } else {
        const uint32_t stride = geometry.varyings.vertex_bytes();
        kernels_.scale_and_offset(corners, 3 * count, stride,
                                  memory_.arena().offset_of(vertices.outputs.records) - vertices.first_number * stride);
        binner_.add(draw, corners, count);
    }
}

template <size_t Corners>
void Assembler::assemble_each(const Draw& draw, const ShadedVertices& vertices, const uint32_t* corners, uint32_t count,
                              uint32_t first_id, uint32_t id_step) {
    const GeometryState& geometry = *draw.geometry;
    const uint32_t stride = geometry.varyings.vertex_bytes();
    Clipper clipper(draw, memory_);
    for (uint32_t primitive = 0; primitive < count; ++primitive, corners += Corners) {
        std::array<const Vertex*, Corners> ends;
        uint32_t all_outside = UINT32_MAX;
        bool needs_clipping = false;
        for (size_t corner = 0; corner < Corners; ++corner) {
            ends[corner] = reinterpret_cast<const Vertex*>(vertices.outputs.records +
                                                           size_t{corners[corner] - vertices.first_number} * stride);
            all_outside &= outside_bits(*ends[corner]);
            needs_clipping |= ends[corner]->x == Vertex::unprojected;
        }
        if (all_outside != 0) {
            continue;
        }
        if (geometry.primitive_id_word) {
            Vertex* provoking = clipper.copy(*ends[0]);
            provoking->varyings()[*geometry.primitive_id_word] = first_id + primitive * id_step;
            ends[0] = provoking;
        }
        if (Corners == 3 && !needs_clipping) {
            add_fan(draw, ends);
            continue;
        }
        std::array<ClipCorner, Corners> whole;
        for (size_t corner = 0; corner < Corners; ++corner) {
            whole[corner] = {clip_position(vertices.outputs.positions, corners[corner] - vertices.first_number),
                             ends[corner]};
        }
        add_primitive(draw, clipper, whole);
    }
    flush(draw);
}

void Assembler::add_primitive(const Draw& draw, Clipper& clipper, const std::array<ClipCorner, 1>& point) {
    const auto& [position, centre] = point[0];
    if (centre->x == Vertex::unprojected || std::max(std::abs(position[0]), std::abs(position[1])) > position[3]) {
        return;
    }
    const GeometryState& geometry = *draw.geometry;
    const float wanted =
        geometry.point_size_word ? std::bit_cast<float>(centre->varyings()[*geometry.point_size_word]) : 1;
    const auto radius =
        static_cast<int32_t>(std::lrint((wanted > 1 ? std::min(wanted, largest_point) : 1) * (subpixels / 2.0F)));
    constexpr std::array<std::array<int32_t, 2>, 4> square = {{{0, 0}, {1, 0}, {1, 1}, {0, 1}}};
    std::array<const Vertex*, 4> polygon;
    for (size_t index = 0; index < square.size(); ++index) {
        Vertex* corner = clipper.copy(*centre);
        corner->x += (2 * square[index][0] - 1) * radius;
        corner->y += (2 * square[index][1] - 1) * radius;
        for (size_t axis = 0; axis < 2; ++axis) {
            if (const auto word = geometry.point_coord_words[axis]) {
                corner->varyings()[*word] = std::bit_cast<uint32_t>(static_cast<float>(square[index][axis]));
            }
        }
        polygon[index] = corner;
    }
    add_fan(draw, polygon);
}

void Assembler::add_primitive(const Draw& draw, Clipper& clipper, const std::array<ClipCorner, 2>& line) {
    const auto ends = clipper.clip_line(line);
    if (ends.empty()) {
        return;
    }
    const LineShape shape =
        line_shape(ends[1]->x - ends[0]->x, ends[1]->y - ends[0]->y, draw.state->raster->multisampled);
    const auto corner = [&](const Vertex& end, int32_t side) {
        Vertex* moved = clipper.copy(end);
        moved->x += side * shape.side.x + shape.nudge.x;
        moved->y += side * shape.side.y + shape.nudge.y;
        return moved;
    };
    const std::array<const Vertex*, 4> polygon = {corner(*ends[0], -1), corner(*ends[1], -1), corner(*ends[1], 1),
                                                  corner(*ends[0], 1)};
    add_fan(draw, polygon);
}

void Assembler::add_primitive(const Draw& draw, Clipper& clipper, const std::array<ClipCorner, 3>& triangle) {
    add_fan(draw, clipper.clip_triangle(triangle));
}

void Assembler::add_fan(const Draw& draw, std::span<const Vertex* const> polygon) {
    for (size_t last = 2; last < polygon.size(); ++last) {
        if (count_ == capacity) {
            flush(draw);
        }
        uint32_t* corners = &triangles_[3 * count_++];
        corners[0] = memory_.arena().offset_of(polygon[0]);
        corners[1] = memory_.arena().offset_of(polygon[last - 1]);
        corners[2] = memory_.arena().offset_of(polygon[last]);
    }
}

void Assembler::flush(const Draw& draw) {
    if (count_ != 0) {
        binner_.add(draw, triangles_.data(), count_);
        count_ = 0;
    }
}

} // namespace pgfx::software
