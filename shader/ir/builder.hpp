// Builds a shader in program order, and simplifies it on the way.
#pragma once

#include "shader/ir/shader.hpp"

#include <map>
#include <optional>
#include <span>
#include <unordered_map>

namespace pgfx::ir {

/// The bits that a pure operation gives for constant operands; nothing if it is left to the target's own library.
std::optional<uint32_t> evaluate(Op op, uint32_t a, uint32_t b, uint32_t c);

/// Folds constants, shares equal values and lifts them out of loops. An operand may be any value whose definition
/// dominates the use: one from a construct that has ended is handed out through that construct's results.
class Builder {
public:
    explicit Builder(Shader& shader);

    /// While set, floating-point operations are rounded as written.
    bool exact = false;
    /// While set, rounding does not depend on where operands come from, so equal expressions give equal bits.
    bool invariant = false;
    /// While clear, products and sums are kept apart, for regroup_products to join.
    bool fuses = true;

    Node* constant(Type type, uint32_t bits);
    Node* integer(uint32_t value) { return constant(Type::integer, value); }
    Node* real(float value);
    Node* boolean(bool value) { return constant(Type::boolean, value ? 1 : 0); }
    Node* undefined(Type type);

    /// A pure operation with no detail. A bitcast goes to the other of integer and real.
    Node* apply(Op op, Node* a, Node* b = nullptr, Node* c = nullptr);
    Node* select(Node* condition, Node* if_true, Node* if_false);
    Node* multiply_add(Node* a, Node* b, Node* c);
    /// Any other operation but a control one.
    Node* add(Node&& node, Type result_type = Type::none, size_t result_count = 0);

    /// Starts a construct, and continues in its body.
    Node* open(Op op, Node* condition = nullptr);
    void begin_otherwise(Node* branch);
    /// Ends the innermost construct. It is dissolved where straight code can do its job; `merge` works either way.
    void close(Node* construct);
    /// Ends the innermost construct and forgets it.
    void drop();
    Node* leave(Node* construct);
    /// After `close`: the value that is `values[i]` on coming through `leaves[i]`.
    Node* merge(Node* construct, std::span<Node* const> values);
    Node* add_parameter(Node* loop, Node* first_value);
    void repeat(Node* loop, std::span<Node* const> values);

    /// Whether a branch or loop lies between `construct` and the current position.
    bool is_conditional_within(const Node* construct) const;
    /// The cost of all that was added so far.
    size_t cost() const { return cost_; }

private:
    Node* make(Node&& node, Block* block);
    void append(Block* block, Node* node);
    Block* make_block(Node* owner);
    Node* find_equal(const Node& node, size_t hash, Type result_type, size_t result_count) const;
    Block* outermost_home(const Node& node) const;
    Node* visible(Node* value) { return value == nullptr || value->block->open ? value : reach(value, path_.back()); }
    Node* reach(Node* value, const Block* from, const Node* user = nullptr);
    Node* add_result(Node* construct, Type type, std::span<Node* const> values);
    void move_out(Block* block, size_t kept = 1);

    // simplify.cpp; each gives null if it has nothing better.
    Node* simplify(Op op, Node* a, Node* b, Node* c);
    Node* simplify_integer(Op op, Node* a, Node* b);
    Node* simplify_logic(Op op, Node* a, Node* b);
    Node* simplify_real(Op op, Node* a, Node* b, Node* c);
    Node* simplify_select(Node* condition, Node* a, Node* b);
    Node* fuse(Op op, Node* a, Node* b);
    Node* expand_power(Node* base, Node* exponent);

    Shader& shader_;
    std::vector<Block*> path_; ///< The open blocks, outermost first.
    std::unordered_map<uint64_t, Node*> constants_;
    std::unordered_multimap<size_t, Node*> shared_;
    std::map<std::pair<uint32_t, uint32_t>, Node*> handed_out_; ///< By the ids of the construct and the value.
    size_t cost_ = 0;
    uint32_t appended_ = 0;
};

/// Sets Builder::exact for a while.
class ExactScope {
public:
    explicit ExactScope(Builder& builder) : builder_(builder), previous_(builder.exact) { builder.exact = true; }
    ~ExactScope() { builder_.exact = previous_; }
    ExactScope(const ExactScope&) = delete;
    ExactScope& operator=(const ExactScope&) = delete;

private:
    Builder& builder_;
    bool previous_;
};

inline bool is_constant(const Node* value) {
    return value != nullptr && value->op == Op::constant;
}

inline bool is_constant(const Node* value, uint32_t bits) {
    return is_constant(value) && value->immediate == bits;
}

/// Whether `inner` is `outer` or lies in it.
inline bool encloses(const Block* outer, const Block* inner) {
    while (inner != outer && inner->owner != nullptr) {
        inner = inner->owner->block;
    }
    return inner == outer;
}

} // namespace pgfx::ir
