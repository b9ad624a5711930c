#include "compute/workgroup_layout.hpp"

#include <bit>

namespace pgfx::software {

using namespace jit;

namespace {

using Extent = std::array<uint32_t, 3>;

constexpr uint32_t max_alignment = 1U << 30;

uint32_t volume(const Extent& extent) {
    return extent[0] * extent[1] * extent[2];
}

/// The distance between neighbours along an axis, where x counts fastest.
uint32_t stride(const Extent& extent, uint32_t axis) {
    return (axis > 0 ? extent[0] : 1) * (axis > 1 ? extent[1] : 1);
}

Extent boxes_in(const Extent& size, const Extent& box) {
    return {(size[0] + box[0] - 1) / box[0], (size[1] + box[1] - 1) / box[1], (size[2] + box[2] - 1) / box[2]};
}

/// The box that takes fewest vectors, and of those the widest, as memory is mostly laid out along x.
Extent choose_box(const Extent& size) {
    Extent best = {std::bit_ceil(size[0]), std::bit_ceil(size[1]), std::bit_ceil(size[2])};
    if (volume(best) <= lane_count) {
        return best;
    }
    best = {lane_count, 1, 1};
    for (uint32_t x = lane_count; x != 0; x /= 2) {
        for (uint32_t y = lane_count / x; y != 0; y /= 2) {
            const Extent box = {x, y, lane_count / x / y};
            best = volume(boxes_in(size, box)) < volume(boxes_in(size, best)) ? box : best;
        }
    }
    return best;
}

} // namespace

WorkgroupLayout::WorkgroupLayout(const ir::Summary& summary)
    : size_(summary.workgroup_size), box_(choose_box(size_)), counts_(boxes_in(size_, box_)),
      groups_per_vector_(summary.shared_bytes == 0 ? lane_count / volume(box_) : 1) {}

InputShape WorkgroupLayout::local_id(uint32_t axis) const {
    LanePattern pattern{.alignment = counts_[axis] == 1 ? max_alignment : box_[axis]};
    for (uint32_t lane = 0; lane < lane_count; ++lane) {
        pattern.offsets[lane] = static_cast<int32_t>(lane / stride(box_, axis) % box_[axis]);
    }
    return {pattern, counts_[axis] * box_[axis] - 1};
}

InputShape WorkgroupLayout::local_index() const {
    LanePattern pattern;
    uint32_t steps = max_alignment;
    uint32_t highest = 0;
    for (uint32_t axis = 0; axis < 3; ++axis) {
        const InputShape id = local_id(axis);
        for (uint32_t lane = 0; lane < lane_count; ++lane) {
            pattern.offsets[lane] += id.pattern->offsets[lane] * static_cast<int32_t>(stride(size_, axis));
        }
        steps |= counts_[axis] == 1 ? 0 : box_[axis] * stride(size_, axis);
        highest += id.highest * stride(size_, axis);
    }
    pattern.alignment = 1U << std::countr_zero(steps);
    return {pattern, highest};
}

InputShape WorkgroupLayout::workgroup_x() const {
    LanePattern pattern;
    for (uint32_t lane = 0; lane < lane_count; ++lane) {
        pattern.offsets[lane] = static_cast<int32_t>(lane / volume(box_) % groups_per_vector_);
    }
    return {pattern};
}

Value WorkgroupLayout::local_id_base(Value vector, uint32_t axis) const {
    return remainder_unsigned(divide_unsigned(vector, stride(counts_, axis)), counts_[axis]) * box_[axis];
}

Value WorkgroupLayout::local_index_base(Value vector) const {
    return local_id_base(vector, 0) + local_id_base(vector, 1) * stride(size_, 1) +
           local_id_base(vector, 2) * stride(size_, 2);
}

Value WorkgroupLayout::active_lanes(Value vector, Value groups_left) const {
    Builder& builder = vector.builder();
    Value active;
    if (volume(box_) < lane_count) {
        active = builder.lane_index() < min(groups_left, groups_per_vector_) * volume(box_);
    }
    for (uint32_t axis = 0; axis < 3; ++axis) {
        if (size_[axis] % box_[axis] != 0) {
            const Value inside =
                builder.constant_vector(local_id(axis).pattern->offsets) < size_[axis] - local_id_base(vector, axis);
            active = active.empty() ? inside : active & inside;
        }
    }
    return active;
}

} // namespace pgfx::software
