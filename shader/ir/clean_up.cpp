#include "shader/ir/builder.hpp"
#include "shader/ir/passes.hpp"

namespace pgfx::ir {
namespace {

Node* repeat_of(const Node& loop) {
    return loop.body->nodes.back()->op == Op::repeat ? loop.body->nodes.back() : nullptr;
}

size_t index_of(const std::vector<Node*>& nodes, const Node* node) {
    return std::ranges::find(nodes, node) - nodes.begin();
}

class Forwarder {
public:
    explicit Forwarder(Shader& shader) : replacement_(shader.nodes.size()) {
        do {
            changed_ = false;
            for_each_node(shader.body(), [&](Node& node) { visit(node); });
        } while (changed_);
    }

private:
    Node* resolve(Node* value) const {
        while (value != nullptr && replacement_[value->id] != nullptr) {
            value = replacement_[value->id];
        }
        return value;
    }

    void replace(const Node* value, Node* by) {
        changed_ = changed_ || replacement_[value->id] == nullptr;
        replacement_[value->id] = by;
    }

    void visit(Node& node) {
        for (Node*& operand : node.operands) {
            operand = resolve(operand);
        }
        for (size_t index = 0; index < node.parameters.size(); ++index) {
            const Node* repeat = repeat_of(node);
            const Node* next = repeat == nullptr ? node.parameters[index] : resolve(repeat->operands[index]);
            if (next == node.parameters[index] || next == node.operands[index]) {
                replace(node.parameters[index], node.operands[index]);
            }
        }
        for (size_t index = 0; !node.leaves.empty() && index < node.results.size(); ++index) {
            Node* first = resolve(node.leaves[0]->operands[index]);
            const auto agrees = [&](const Node* leave) { return resolve(leave->operands[index]) == first; };
            if (std::ranges::all_of(node.leaves, agrees) && encloses(first->block, node.block)) {
                replace(node.results[index], first);
            }
        }
    }

    std::vector<Node*> replacement_;
    bool changed_ = false;
};

class Sweeper {
public:
    explicit Sweeper(Shader& shader) : live_(shader.nodes.size()) {
        // A loop stays even if it computes nothing: it may be waiting for another workgroup, or never end.
        for_each_node(shader.body(), [&](Node& node) {
            if (info(node.op).kind == Kind::effect || node.op == Op::repeat) {
                keep(&node);
            }
        });
        while (!pending_.empty()) {
            const Node* node = pending_.back();
            pending_.pop_back();
            keep_sources(*node);
        }
        sweep(shader.body());
    }

private:
    void keep(const Node* node) {
        if (node != nullptr && !live_[node->id]) {
            live_[node->id] = true;
            pending_.push_back(node);
        }
    }

    void keep_sources(const Node& node) {
        keep(node.block->owner);
        keep(node.parent);
        for (const Node* leave : node.leaves) {
            keep(leave);
        }
        if (node.op == Op::result && is_construct(node.parent->op)) {
            const size_t index = index_of(node.parent->results, &node);
            for (const Node* leave : node.parent->leaves) {
                keep(leave->operands[index]);
            }
        } else if (node.op == Op::parameter) {
            const size_t index = index_of(node.parent->parameters, &node);
            keep(node.parent->operands[index]);
            keep(repeat_of(*node.parent)->operands[index]);
        } else if (node.op != Op::leave && node.op != Op::repeat && node.op != Op::loop) {
            for (const Node* operand : node.operands) {
                keep(operand);
            }
        }
    }

    /// Removes from `values` the positions at which `keys` is dead.
    void compact(std::vector<Node*>& values, const std::vector<Node*>& keys) const {
        size_t kept = 0;
        for (size_t index = 0; index < keys.size(); ++index) {
            if (live_[keys[index]->id]) {
                values[kept++] = values[index];
            }
        }
        values.resize(kept);
    }

    void sweep_construct(Node& construct) {
        for (Node* leave : construct.leaves) {
            compact(leave->operands, construct.results);
        }
        compact(construct.results, construct.results);
        if (construct.op == Op::loop) {
            if (Node* repeat = repeat_of(construct)) {
                compact(repeat->operands, construct.parameters);
            } else {
                construct.op = Op::scope;
            }
            compact(construct.operands, construct.parameters);
            compact(construct.parameters, construct.parameters);
        }
        sweep(*construct.body);
        if (construct.otherwise != nullptr) {
            sweep(*construct.otherwise);
        }
    }

    void sweep(Block& block) {
        std::erase_if(block.nodes, [&](const Node* node) { return !live_[node->id]; });
        for (Node* node : block.nodes) {
            if (is_construct(node->op)) {
                sweep_construct(*node);
                continue;
            }
            for (Node*& result : node->results) {
                result = result != nullptr && live_[result->id] ? result : nullptr;
            }
        }
    }

    std::vector<bool> live_;
    std::vector<const Node*> pending_;
};

} // namespace

void clean_up(Shader& shader) {
    const Forwarder forwarder(shader);
    const Sweeper sweeper(shader);
}

} // namespace pgfx::ir
