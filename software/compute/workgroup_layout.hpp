// How a workgroup's invocations are dealt to lanes.
#pragma once

#include "compiler/shader_emitter.hpp"

namespace pgfx::software {

/// Each vector holds a box of invocations whose sides are powers of two, so that every id is a scalar plus constants.
/// Where the box is smaller than a vector, the vector holds several workgroups that are neighbours in x.
class WorkgroupLayout {
public:
    explicit WorkgroupLayout(const ir::Summary& summary);

    uint32_t vector_count() const { return counts_[0] * counts_[1] * counts_[2]; }
    uint32_t groups_per_vector() const { return groups_per_vector_; }

    InputShape local_id(uint32_t axis) const;
    InputShape local_index() const;
    InputShape workgroup_x() const;

    /// The bases of those shapes, for a vector's number.
    jit::Value local_id_base(jit::Value vector, uint32_t axis) const;
    jit::Value local_index_base(jit::Value vector) const;

    /// The lanes that hold invocations when `groups_left` workgroups remain. Empty if that is always all.
    jit::Value active_lanes(jit::Value vector, jit::Value groups_left) const;

private:
    using Extent = std::array<uint32_t, 3>;

    Extent size_;
    Extent box_{};
    Extent counts_{}; ///< Of boxes.
    uint32_t groups_per_vector_ = 1;
};

} // namespace pgfx::software
