#include "geometry/geometry_worker.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace pgfx::software {

GeometryWorker::GeometryWorker(const Kernels& kernels, Arena& arena, Bins& bins)
    : kernels_(kernels), memory_(arena), binner_(kernels, memory_, bins), assembler_(kernels, memory_, binner_) {}

void GeometryWorker::run_batch(uint32_t number, std::span<const WorkItem> items) {
    binner_.begin_batch(number);
    for (const WorkItem& item : items) {
        run_item(item);
    }
    binner_.flush();
}

void GeometryWorker::run_item(const WorkItem& item) {
    const Draw& draw = *item.draw;
    const GeometryState& geometry = *draw.geometry;
    const PrimitiveList list = list_primitives(kernels_, draw, item.primitives, corners_.data());
    if (list.count == 0) {
        return;
    }
    const VertexSet vertices = choose_vertices(draw, list);
    for (uint32_t done = 0; done < item.instance_count; ++done) {
        const uint32_t instance = item.first_instance + done;
        if (geometry.tessellation) {
            tessellate(item, instance, vertices, list.count);
            continue;
        }
        const VertexJob job{&draw.inputs, allocate_vertices(geometry, vertices.count), indices_.data(), vertices.count,
                            instance};
        const ShadedVertices shaded{job.outputs, vertices.first_number, geometry.shade_vertices(&job) != 0};
        uint32_t* corners = corners_.data();
        if (done + 1 < item.instance_count) {
            corners = spare_corners_.data();
            std::copy_n(corners_.data(), list.count * geometry.input_corners, corners);
        }
        assembler_.assemble(draw, shaded, corners, list.count, item.primitives.first_id, 1);
    }
}

// Indices that lie close together are shaded as one range, which needs no search and little more shading.
GeometryWorker::VertexSet GeometryWorker::choose_vertices(const Draw& draw, const PrimitiveList& list) {
    const uint32_t corner_count = list.count * draw.geometry->input_corners;
    const uint32_t spread = list.indices.greatest - list.indices.least;
    const bool is_dense = spread < corner_count / 3 + 2 * lane_count && !draw.geometry->has_side_effects;
    if (draw.index_bytes == 0 || is_dense) {
        std::iota(indices_.begin(), indices_.begin() + spread + 1, list.indices.least);
        return {spread + 1, list.indices.least};
    }
    return {remove_repeats(corner_count), 0};
}

// The cache maps the low bits of an index to its place in indices_. It is never cleared: an entry is believed only if
// that place is in use and holds the same index.
uint32_t GeometryWorker::remove_repeats(uint32_t corner_count) {
    uint32_t count = 0;
    for (uint32_t& corner : std::span(corners_).first(corner_count)) {
        const uint32_t index = corner;
        uint16_t& entry = cache_[index % cache_size];
        const uint32_t known = entry;
        const auto is_new = static_cast<uint32_t>(known >= count) | static_cast<uint32_t>(indices_[known] != index);
        indices_[count] = index;
        corner = known ^ ((known ^ count) & -is_new);
        entry = static_cast<uint16_t>(corner);
        count += is_new;
    }
    return count;
}

VertexOutputs GeometryWorker::allocate_vertices(const GeometryState& geometry, uint32_t count) {
    const size_t stride = geometry.varyings.vertex_bytes();
    return {memory_.allocate(count * stride, lane_count * stride), positions_.data()};
}

void GeometryWorker::tessellate(const WorkItem& item, uint32_t instance, const VertexSet& vertices, uint32_t patches) {
    const Draw& draw = *item.draw;
    const GeometryState& geometry = *draw.geometry;
    const TessellationState& state = *geometry.tessellation;
    control_points_.reserve(size_t{vertices.count + lane_count} * state.input_bytes);
    patch_.reserve(state.patch_bytes);
    const VertexJob vertex_job{
        &draw.inputs, {control_points_.data(), nullptr}, indices_.data(), vertices.count, instance};
    geometry.shade_vertices(&vertex_job);

    const uint32_t corner_count = patches * geometry.input_corners;
    std::copy_n(corners_.data(), corner_count, spare_corners_.data());
    kernels_.scale_and_offset(spare_corners_.data(), corner_count, state.input_bytes,
                              -vertices.first_number * state.input_bytes);
    PatchJob job{.draw = &draw.inputs,
                 .inputs = control_points_.data(),
                 .patch = patch_.data(),
                 .u = tessellator_.u(),
                 .v = tessellator_.v()};
    for (uint32_t patch = 0; patch < patches; ++patch) {
        job.input_offsets = &spare_corners_[patch * geometry.input_corners];
        job.primitive_id = item.primitives.first_id + patch;
        std::memset(patch_.data(), 0, state.patch_bytes);
        state.control(&job);
        tessellator_.tessellate(state.modes, *patch_.as<TessLevels>());
        job.count = tessellator_.point_count();
        if (job.count != 0) {
            job.outputs = allocate_vertices(geometry, job.count);
            const ShadedVertices shaded{job.outputs, 0, state.evaluate(&job) != 0};
            const std::span<uint32_t> corners = tessellator_.corners();
            assembler_.assemble(draw, shaded, corners.data(),
                                corners.size() / static_cast<uint32_t>(geometry.rasterized), job.primitive_id, 0);
        }
    }
}

} // namespace pgfx::software
