#include "compiler/lane_analysis.hpp"

#include <bit>

namespace pgfx::software {
namespace {

using ir::Op;

constexpr int64_t max_offset = 1 << 28;
constexpr uint64_t max_alignment = 1U << 31;
constexpr LanePattern uniform_pattern;

bool is_constant(const ir::Node* value) {
    return value->op == Op::constant;
}

uint32_t alignment_of(uint64_t number) {
    return uint32_t{1} << std::countr_zero(number | max_alignment);
}

template <typename Offset>
std::optional<LanePattern> make_pattern(uint32_t alignment, Offset&& offset_of) {
    LanePattern pattern{.alignment = alignment};
    for (uint32_t lane = 0; lane < lane_count; ++lane) {
        const int64_t offset = offset_of(lane);
        if (std::abs(offset) > max_offset) {
            return std::nullopt;
        }
        pattern.offsets[lane] = static_cast<int32_t>(offset);
    }
    return pattern;
}

/// Whether the base and the offsets have no bit in common, so that a mask or a shift can treat them apart.
bool has_disjoint_bits(const LanePattern& pattern) {
    return std::ranges::all_of(pattern.offsets,
                               [&](int64_t offset) { return offset >= 0 && offset < pattern.alignment; });
}

} // namespace

LaneAnalysis::LaneAnalysis(const ir::Shader& shader, const ir::Uniformity& uniformity, const StageIo& io)
    : uniformity_(uniformity), io_(io), patterns_(shader.nodes.size()), ranges_(shader.nodes.size()),
      irregular_(shader.nodes.size()) {
    do {
        changed_ = false;
        ir::for_each_node(shader.body(), [&](const ir::Node& node) { visit(node); });
    } while (changed_);
}

const LanePattern* LaneAnalysis::pattern(const ir::Node* value) const {
    if (value != nullptr && patterns_[value->id]) {
        return &*patterns_[value->id];
    }
    return uniformity_.varies(value) ? nullptr : &uniform_pattern;
}

Range LaneAnalysis::range(const ir::Node* value) const {
    if (value == nullptr || is_constant(value)) {
        const int32_t number = value == nullptr ? 0 : static_cast<int32_t>(value->immediate);
        return {number, number};
    }
    return ranges_[value->id];
}

LanePattern LaneAnalysis::known(const ir::Node* value) const {
    return is_constant(value) ? LanePattern{.alignment = alignment_of(value->immediate)} : *pattern(value);
}

void LaneAnalysis::visit(const ir::Node& node) {
    if (node.op == Op::loop) {
        for (size_t index = 0; index < node.parameters.size(); ++index) {
            const LanePattern* first = pattern(node.operands[index]);
            const uint32_t id = node.parameters[index]->id;
            patterns_[id].reset();
            if (first != nullptr && !irregular_[id] && node.parameters[index]->type == ir::Type::integer) {
                patterns_[id] = LanePattern{.offsets = first->offsets};
            }
        }
    } else if (node.op == Op::repeat) {
        for (size_t index = 0; index < node.operands.size(); ++index) {
            const LanePattern* next = pattern(node.operands[index]);
            const uint32_t id = node.parent->parameters[index]->id;
            if (patterns_[id] && (next == nullptr || next->offsets != patterns_[id]->offsets)) {
                irregular_[id] = true;
                changed_ = true;
            }
        }
    } else if (node.type == ir::Type::integer) {
        patterns_[node.id] = derive_pattern(node);
        const Range range = derive_range(node);
        ranges_[node.id] = range.lowest < INT32_MIN || range.highest > INT32_MAX ? Range{} : range;
    }
}

std::optional<LanePattern> LaneAnalysis::derive_pattern(const ir::Node& node) const {
    if (node.op == Op::load_input) {
        return io_.shape(node.port()).pattern;
    }
    const auto is_known = [&](const ir::Node* value) { return pattern(value) != nullptr; };
    if (node.operands.size() != 2 || node.detail.index() != 0 || !std::ranges::all_of(node.operands, is_known)) {
        return std::nullopt;
    }
    const LanePattern a = known(node.operands[0]);
    const LanePattern b = known(node.operands[1]);
    if (node.op == Op::iadd || node.op == Op::isub) {
        const int64_t sign = node.op == Op::iadd ? 1 : -1;
        return make_pattern(std::min(a.alignment, b.alignment),
                            [&](uint32_t lane) { return a.offsets[lane] + sign * b.offsets[lane]; });
    }
    const uint32_t number = node.operands[1]->immediate;
    if (is_constant(node.operands[1]) && node.op == Op::imul) {
        return make_pattern(alignment_of(uint64_t{a.alignment} * number),
                            [&](uint32_t lane) { return int64_t{a.offsets[lane]} * static_cast<int32_t>(number); });
    }
    if (is_constant(node.operands[1]) && node.op == Op::bit_and && has_disjoint_bits(a)) {
        return make_pattern(alignment_of(number & (0 - a.alignment)),
                            [&](uint32_t lane) { return a.offsets[lane] & number; });
    }
    if (is_constant(node.operands[1]) && node.op == Op::shift_right && has_disjoint_bits(a)) {
        return make_pattern(std::max(a.alignment >> (number & 31), 1U),
                            [&](uint32_t lane) { return a.offsets[lane] >> (number & 31); });
    }
    return a.is_uniform() && b.is_uniform() ? std::optional(uniform_pattern) : std::nullopt;
}

Range LaneAnalysis::derive_range(const ir::Node& node) const {
    if (node.op == Op::load_input) {
        return {0, io_.shape(node.port()).highest};
    }
    if (node.operands.size() < 2 || node.detail.index() != 0) {
        return {};
    }
    const Range a = range(node.operands[node.operands.size() - 2]);
    const Range b = range(node.operands.back());
    switch (node.op) {
    case Op::iadd:
        return {a.lowest + b.lowest, a.highest + b.highest};
    case Op::isub:
        return {a.lowest - b.highest, a.highest - b.lowest};
    case Op::imul: {
        const auto [lowest, highest] =
            std::minmax({a.lowest * b.lowest, a.lowest * b.highest, a.highest * b.lowest, a.highest * b.highest});
        return {lowest, highest};
    }
    case Op::bit_and:
    case Op::umin:
        return {0, std::min<int64_t>(a.lowest < 0 ? UINT32_MAX : a.highest, b.lowest < 0 ? UINT32_MAX : b.highest)};
    case Op::urem:
        return b.lowest > 0 ? Range{0, b.highest - 1} : Range{};
    case Op::udiv:
        return b.lowest > 0 ? Range{0, (a.lowest < 0 ? UINT32_MAX : a.highest) / b.lowest} : Range{};
    case Op::shift_right:
        return b.lowest == b.highest ? Range{0, (a.lowest < 0 ? UINT32_MAX : a.highest) >> (b.lowest & 31)} : Range{};
    case Op::smin:
        return {std::min(a.lowest, b.lowest), std::min(a.highest, b.highest)};
    case Op::smax:
        return {std::max(a.lowest, b.lowest), std::max(a.highest, b.highest)};
    case Op::select:
        return {std::min(a.lowest, b.lowest), std::max(a.highest, b.highest)};
    default:
        return {};
    }
}

} // namespace pgfx::software
