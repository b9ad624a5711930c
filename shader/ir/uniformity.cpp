#include "shader/ir/uniformity.hpp"

namespace pgfx::ir {
namespace {

bool varies_by_itself(const Node& node, const std::function<bool(const Port&)>& is_uniform) {
    switch (node.op) {
    case Op::load_input:
        return !is_uniform(node.port());
    case Op::load:
        return node.access().space == Space::scratch;
    case Op::image_size:
    case Op::image_levels:
    case Op::image_samples:
        return false;
    case Op::atomic:
    case Op::load_output:
    case Op::is_helper:
        return true;
    default:
        return is_image(node.op) || is_interpolation(node.op) || is_derivative(node.op);
    }
}

} // namespace

bool may_recur(const Node& leave) {
    const Node* construct = leave.block->owner;
    while (construct->op != Op::loop && construct != leave.parent) {
        construct = construct->block->owner;
    }
    return construct->op == Op::loop;
}

Uniformity::Uniformity(const Shader& shader, const std::function<bool(const Port&)>& is_uniform)
    : varying_(shader.nodes.size()), divergent_(shader.nodes.size()) {
    do {
        changed_ = false;
        for_each_node(shader.body(), [&](const Node& node) { visit(node, is_uniform); });
    } while (changed_);
}

const Node* Uniformity::innermost_divergent(const Block& block, const Node* last) const {
    for (const Node* construct = block.owner; construct != nullptr; construct = construct->block->owner) {
        if (diverges(*construct)) {
            return construct;
        }
        if (construct == last) {
            break;
        }
    }
    return nullptr;
}

void Uniformity::mark(std::vector<bool>& flags, const Node* node, bool condition) {
    if (condition && node != nullptr && !flags[node->id]) {
        flags[node->id] = true;
        changed_ = true;
    }
}

void Uniformity::visit(const Node& node, const std::function<bool(const Port&)>& is_uniform) {
    if (node.op == Op::leave) {
        visit_leave(node);
    } else if (node.op == Op::branch) {
        mark(divergent_, &node, varies(node.operands[0]));
    } else if (node.op == Op::loop || node.op == Op::repeat) {
        const Node& loop = node.op == Op::loop ? node : *node.parent;
        for (size_t index = 0; index < node.operands.size(); ++index) {
            mark(varying_, loop.parameters[index], varies(node.operands[index]));
        }
    } else if (node.op != Op::scope) {
        const bool varying = varies_by_itself(node, is_uniform) ||
                             std::ranges::any_of(node.operands, [&](const Node* value) { return varies(value); });
        mark(varying_, &node, varying);
        for (const Node* result : node.results) {
            mark(varying_, result, varying);
        }
    }
}

/// Invocations that reach the end of a construct by different ways, or in different iterations, bring different values.
void Uniformity::visit_leave(const Node& leave) {
    const Node& target = *leave.parent;
    mark(divergent_, &target, innermost_divergent(*leave.block, &target) != nullptr);
    for (size_t index = 0; index < leave.operands.size(); ++index) {
        const Node* value = leave.operands[index];
        if (value->op == Op::undefined || varies(target.results[index])) {
            continue;
        }
        const auto brings_another = [&](const Node* other) {
            return other->operands[index] != value && other->operands[index]->op != Op::undefined;
        };
        const bool mixes = diverges(target) && ((may_recur(leave) && value->op != Op::constant) ||
                                                std::ranges::any_of(target.leaves, brings_another));
        mark(varying_, target.results[index], mixes || varies(value));
    }
}

} // namespace pgfx::ir
