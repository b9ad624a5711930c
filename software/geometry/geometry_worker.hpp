#pragma once

#include "geometry/assembler.hpp"
#include "geometry/topology.hpp"

namespace pgfx::software {

/// The same primitives of some instances of a draw.
struct WorkItem {
    const Draw* draw;
    PrimitiveRange primitives;
    uint32_t first_instance;
    uint32_t instance_count;
};

/// One thread's geometry stage: it shades vertices, tessellates, and passes the primitives on to the bins.
class GeometryWorker {
public:
    static constexpr uint32_t max_item_primitives = 8192;
    static constexpr uint32_t max_item_patches = 8;

    GeometryWorker(const Kernels& kernels, Arena& arena, Bins& bins);

    /// Follows a reset of the bins.
    void begin_pass() { binner_.fit_bins(); }

    void run_batch(uint32_t number, std::span<const WorkItem> items);

    /// Follows a reset of the arena.
    void forget_memory() { memory_.reset(); }

private:
    static constexpr uint32_t max_corners = 3 * max_item_primitives;
    static constexpr uint32_t cache_size = 8192;

    /// The vertices to shade, and the number by which corners name the first.
    struct VertexSet {
        uint32_t count;
        uint32_t first_number;
    };

    void run_item(const WorkItem& item);
    VertexSet choose_vertices(const Draw& draw, const PrimitiveList& list);
    uint32_t remove_repeats(uint32_t corner_count);
    VertexOutputs allocate_vertices(const GeometryState& geometry, uint32_t count);
    void tessellate(const WorkItem& item, uint32_t instance, const VertexSet& vertices, uint32_t patches);

    const Kernels& kernels_;
    ArenaCursor memory_;
    Binner binner_;
    Assembler assembler_;
    Tessellator tessellator_;
    Memory control_points_;
    Memory patch_;
    std::array<uint32_t, max_corners + list_slack> corners_;
    std::array<uint32_t, max_corners + list_slack> spare_corners_;
    std::array<uint32_t, max_corners + list_slack> indices_;
    std::array<uint16_t, cache_size> cache_{};
    alignas(64) std::array<PositionBlock, max_corners / lane_count> positions_;
};

} // namespace pgfx::software
