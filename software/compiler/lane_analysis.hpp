// What is known of integers before a shader runs. It turns gathers into plain loads, and removes checks of bounds.
#pragma once

#include "compiler/shader_emitter.hpp"
#include "shader/ir/uniformity.hpp"

namespace pgfx::software {

/// Holds for every lane, active or not, read as signed.
struct Range {
    int64_t lowest = INT32_MIN;
    int64_t highest = INT32_MAX;
};

class LaneAnalysis {
public:
    LaneAnalysis(const ir::Shader& shader, const ir::Uniformity& uniformity, const StageIo& io);

    /// Null if the lanes follow no known pattern. A uniform value has offsets of zero.
    const LanePattern* pattern(const ir::Node* value) const;
    Range range(const ir::Node* value) const;

private:
    void visit(const ir::Node& node);
    std::optional<LanePattern> derive_pattern(const ir::Node& node) const;
    Range derive_range(const ir::Node& node) const;
    LanePattern known(const ir::Node* value) const;

    const ir::Uniformity& uniformity_;
    const StageIo& io_;
    std::vector<std::optional<LanePattern>> patterns_;
    std::vector<Range> ranges_;
    std::vector<bool> irregular_; ///< Loop parameters that don't keep their first value's pattern.
    bool changed_ = false;
};

} // namespace pgfx::software
