// Copies a shader, and rearranges its products now that it is known how often each value is used. Vulkan allows that
// wherever an operation is not exact.
#include "shader/ir/builder.hpp"
#include "shader/ir/passes.hpp"

#include <bit>
#include <cmath>
#include <tuple>

namespace pgfx::ir {
namespace {

constexpr size_t max_factors = 8;

bool is_sum(const Node& node) {
    return (node.op == Op::fadd || node.op == Op::fsub) && !node.exact;
}

/// Lower for a value that is computed less often.
uint32_t rank_of(const Node* value) {
    if (value->per_draw) {
        return is_constant(value) ? 0 : 1;
    }
    uint32_t rank = 2;
    for (const Node* owner = value->block->owner; owner != nullptr; owner = owner->block->owner) {
        rank += owner->op == Op::loop ? 1 : 0;
    }
    return rank;
}

class Regrouper {
public:
    Regrouper(const Shader& source, Shader& copy) : builder_(copy), facts_(source.nodes.size()) {
        builder_.fuses = false;
        for_each_node(source.body(), [&](const Node& node) { count_uses(node); });
        copy_block(source.body());
    }

private:
    struct Factor {
        Node* value;
        uint32_t uses;
    };
    struct Facts {
        Node* copy = nullptr;
        uint32_t uses = 0;
        uint32_t uses_in_sums = 0;
        uint32_t uses_as_divisor = 0;
        std::vector<Factor> factors; ///< Of a product.
    };

    void count_uses(const Node& node) {
        for (const Node* operand : node.operands) {
            if (operand != nullptr) {
                ++facts_[operand->id].uses;
                facts_[operand->id].uses_in_sums += is_sum(node) ? 1 : 0;
            }
        }
        if (node.op == Op::fdiv && !node.exact) {
            ++facts_[node.operands[1]->id].uses_as_divisor;
        }
    }

    Node* copy_of(const Node* value) {
        if (value == nullptr || (value->op != Op::constant && value->op != Op::undefined)) {
            return value == nullptr ? nullptr : facts_[value->id].copy;
        }
        return is_constant(value) ? builder_.constant(value->type, value->immediate) : builder_.undefined(value->type);
    }

    std::vector<Node*> copies_of(const std::vector<Node*>& values) {
        std::vector<Node*> copies(values.size());
        std::ranges::transform(values, copies.begin(), [&](const Node* value) { return copy_of(value); });
        return copies;
    }

    void copy_block(const Block& block) {
        for (const Node* node : block.nodes) {
            builder_.exact = node->exact;
            if (is_construct(node->op)) {
                copy_construct(*node);
            } else if (node->op == Op::leave) {
                facts_[node->id].copy = builder_.leave(copy_of(node->parent));
            } else if (node->op == Op::repeat) {
                builder_.repeat(copy_of(node->parent), copies_of(node->operands));
            } else if (info(node->op).kind == Kind::pure && node->detail.index() == 0) {
                facts_[node->id].copy = copy_arithmetic(*node);
            } else {
                copy_other(*node);
            }
        }
    }

    void copy_construct(const Node& node) {
        Node* copy = builder_.open(node.op, node.op == Op::branch ? copy_of(node.operands[0]) : nullptr);
        facts_[node.id].copy = copy;
        for (size_t index = 0; index < node.parameters.size(); ++index) {
            facts_[node.parameters[index]->id].copy = builder_.add_parameter(copy, copy_of(node.operands[index]));
        }
        copy_block(*node.body);
        if (node.otherwise != nullptr) {
            builder_.begin_otherwise(copy);
            copy_block(*node.otherwise);
        }
        builder_.close(copy);
        // The source lists its leaves as they were made, and some have moved since.
        std::vector<Node*> leaves = node.leaves;
        std::ranges::sort(leaves, {}, [&](const Node* leave) { return copy_of(leave)->id; });
        std::vector<Node*> values(leaves.size());
        for (size_t index = 0; index < node.results.size(); ++index) {
            std::ranges::transform(leaves, values.begin(),
                                   [&](const Node* leave) { return copy_of(leave->operands[index]); });
            facts_[node.results[index]->id].copy = builder_.merge(copy, values);
        }
    }

    void copy_other(const Node& node) {
        const auto used = std::ranges::find_if(node.results, [](const Node* result) { return result != nullptr; });
        Node* copy = builder_.add({.op = node.op,
                                   .type = node.type,
                                   .immediate = node.immediate,
                                   .detail = node.detail,
                                   .operands = copies_of(node.operands)},
                                  used == node.results.end() ? Type::integer : (*used)->type, node.results.size());
        facts_[node.id].copy = copy;
        for (size_t index = 0; index < node.results.size(); ++index) {
            if (node.results[index] != nullptr) {
                facts_[node.results[index]->id].copy = copy->results[index];
            }
        }
    }

    Node* copy_arithmetic(const Node& node) {
        std::vector<Factor>& factors = facts_[node.id].factors;
        const Node* last = node.operands.back();
        if (node.op == Op::fmul && !node.exact) {
            add_factors(factors, node.operands[0], node);
            add_factors(factors, last, node);
        } else if (node.op == Op::fdiv && !node.exact && !is_constant(last) && facts_[last->id].uses_as_divisor > 1) {
            add_factors(factors, node.operands[0], node);
            factors.push_back(
                {builder_.apply(Op::fdiv, builder_.real(1), copy_of(last)), facts_[last->id].uses_as_divisor});
        } else if (Node* fused = is_sum(node) ? fuse(node) : nullptr) {
            return fused;
        } else {
            std::vector<Node*> operands = copies_of(node.operands);
            operands.resize(3);
            return builder_.apply(node.op, operands[0], operands[1], operands[2]);
        }
        return multiply(factors);
    }

    /// A product that has no other use gives up its factors.
    void add_factors(std::vector<Factor>& factors, const Node* value, const Node& user) {
        const Facts& facts = facts_[value->id];
        if (facts.uses == 1 && !facts.factors.empty() && facts.factors.size() < max_factors &&
            rank_of(value) == rank_of(&user)) {
            factors.insert(factors.end(), facts.factors.begin(), facts.factors.end());
        } else {
            factors.push_back({copy_of(value), facts.uses});
        }
    }

    /// What changes seldom is multiplied apart, so that it folds or leaves the loop. Of the rest the most used come
    /// first, so that the channels of a colour share the product of the scalars that scale them.
    Node* multiply(std::vector<Factor> factors) {
        if (!are_constants_tame(factors)) {
            return chain(factors);
        }
        std::ranges::stable_sort(factors, {}, [](const Factor& factor) { return rank_of(factor.value); });
        const uint32_t top = rank_of(factors.back().value);
        const auto first =
            std::ranges::find_if(factors, [&](const Factor& factor) { return rank_of(factor.value) == top; });
        if (first - factors.begin() > 1) {
            const std::span<const Factor> steady(factors.begin(), first);
            *(first - 1) = {chain(steady), std::ranges::min(steady, {}, &Factor::uses).uses};
            factors.erase(factors.begin(), first - 1);
        }
        std::ranges::sort(factors, {}, [](const Factor& factor) { return std::tuple(~factor.uses, factor.value->id); });
        return chain(factors);
    }

    /// A very large or small constant is there to keep something in range, so its place matters.
    static bool are_constants_tame(const std::vector<Factor>& factors) {
        return std::ranges::all_of(factors, [](const Factor& factor) {
            const float size = is_constant(factor.value) ? std::fabs(std::bit_cast<float>(factor.value->immediate)) : 1;
            return size >= 0x1p-12F && size <= 0x1p12F;
        });
    }

    Node* chain(std::span<const Factor> factors) {
        Node* product = factors[0].value;
        for (const Factor& factor : factors.subspan(1)) {
            product = builder_.apply(Op::fmul, product, factor.value);
        }
        return product;
    }

    /// Fusing pays only where it makes the product itself unnecessary. Null if it doesn't.
    Node* fuse(const Node& sum) {
        const auto can_fuse = [&](const Node* term) {
            const Facts& facts = facts_[term->id];
            return !facts.factors.empty() && facts.copy->op == Op::fmul && !facts.copy->exact &&
                   facts.copy->block->open && facts.uses == facts.uses_in_sums && rank_of(term) == rank_of(&sum);
        };
        const Node* a = sum.operands[0];
        const Node* b = sum.operands[1];
        if (a == b || (!can_fuse(a) && !can_fuse(b))) {
            return nullptr;
        }
        const auto signed_term = [&](Node* value) {
            return sum.op == Op::fsub ? builder_.apply(Op::fneg, value) : value;
        };
        if (can_fuse(a) && (!can_fuse(b) || facts_[a->id].uses <= facts_[b->id].uses)) {
            return builder_.apply(Op::fma, copy_of(a)->operands[0], copy_of(a)->operands[1], signed_term(copy_of(b)));
        }
        return builder_.apply(Op::fma, signed_term(copy_of(b)->operands[0]), copy_of(b)->operands[1], copy_of(a));
    }

    Builder builder_;
    std::vector<Facts> facts_; ///< By node of the source.
};

} // namespace

Shader regroup_products(const Shader& shader) {
    Shader copy;
    copy.summary = shader.summary;
    copy.tables = shader.tables;
    const Regrouper regrouper(shader, copy);
    return copy;
}

} // namespace pgfx::ir
