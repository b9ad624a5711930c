// The values of a module's constants once it is specialised. SPIRV-Cross folds only scalar operations, which leaves out
// an array as long as gl_WorkGroupSize.x.
#pragma once

#include "instructions.hpp"

namespace pgfx::shader {

class Constants {
public:
    // `overrides` gives the bits of specialisation constants by result id. Throws Error for an array whose length
    // comes out below 1.
    Constants(const Instructions& instructions, const std::unordered_map<uint32_t, uint32_t>& overrides);

    bool contains(uint32_t id) const { return by_id_.contains(id); }

    // The bits of a scalar, or of a vector's component. Zero for what is not a constant.
    uint32_t scalar(uint32_t id, uint32_t component = 0) const { return nodes_[part(node_of(id), component)].bits; }
    // The same in an array of vectors.
    uint32_t scalar(uint32_t id, uint32_t element, uint32_t component) const {
        return nodes_[part(part(node_of(id), element), component)].bits;
    }

private:
    // Composites share their parts, so that nesting can't multiply the memory. Node 0 is zero of any type.
    using NodeIndex = uint32_t;
    struct Node {
        uint32_t bits = 0;
        std::vector<NodeIndex> parts;
    };

    NodeIndex add(Node node);
    NodeIndex node_of(uint32_t id) const;
    NodeIndex part(NodeIndex whole, uint32_t index) const;
    NodeIndex fold(const Instructions& instructions, const Instruction& instruction);
    NodeIndex insert(NodeIndex object, NodeIndex whole, std::span<const uint32_t> path);
    void check_operands(const Instructions& instructions, const Instruction& operation) const;
    void check_array(const Instructions& instructions, const Instruction& array) const;

    std::vector<Node> nodes_{1};
    std::unordered_map<uint32_t, NodeIndex> by_id_;
};

} // namespace pgfx::shader
