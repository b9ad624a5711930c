// Which values and branches are the same for invocations that run in lockstep.
#pragma once

#include "shader.hpp"

#include <functional>

namespace pgfx::ir {

class Uniformity {
public:
    /// `is_uniform` says which inputs all invocations of a lockstep group share.
    Uniformity(const Shader& shader, const std::function<bool(const Port&)>& is_uniform);

    /// Whether the invocations that reach a value together may see different ones. False for null.
    bool varies(const Node* value) const { return value != nullptr && varying_[value->id]; }

    /// Whether some invocations may wait at a construct's end, or for a branch's other side, while the rest run.
    bool diverges(const Node& construct) const { return divergent_[construct.id]; }

    /// The innermost construct that diverges, from the one around `block` out to `last` (or to the function, if that is
    /// null). With none, a leave from `block` to `last` is a plain jump.
    const Node* innermost_divergent(const Block& block, const Node* last) const;

private:
    void visit(const Node& node, const std::function<bool(const Port&)>& is_uniform);
    void visit_leave(const Node& leave);
    void mark(std::vector<bool>& flags, const Node* node, bool condition);

    std::vector<bool> varying_;
    std::vector<bool> divergent_;
    bool changed_ = false;
};

/// Whether a loop can bring control to `leave` more than once before its construct ends.
bool may_recur(const Node& leave);

} // namespace pgfx::ir
