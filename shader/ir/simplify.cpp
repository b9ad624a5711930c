// The builder's algebra. No rule looks at how often a value is used, so an expression rounds alike in every shader.
#include "shader/ir/builder.hpp"

#include <bit>
#include <cmath>

namespace pgfx::ir {
namespace {

constexpr float max_expanded_exponent = 128;

float real_of(const Node* constant) {
    return std::bit_cast<float>(constant->immediate);
}

bool equals(const Node* value, float number) {
    return is_constant(value) && real_of(value) == number;
}

bool commutes(Op op) {
    switch (op) {
    case Op::iadd:
    case Op::imul:
    case Op::bit_and:
    case Op::bit_or:
    case Op::bit_xor:
    case Op::ieq:
    case Op::ine:
    case Op::fadd:
    case Op::fmul:
    case Op::fma:
        return true;
    default:
        return false;
    }
}

/// Whether `value` is `op` of something and a constant.
bool has_constant(const Node* value, Op op) {
    return value->op == op && is_constant(value->operands[1]);
}

/// x - floor(x) must stay in [0, 1], which it would not if only one side saw the unrounded product.
bool is_rounding_of(const Node* rounded, const Node* value) {
    return rounded->op >= Op::floor && rounded->op <= Op::round_even && rounded->operands[0] == value;
}

} // namespace

Node* Builder::simplify(Op op, Node* a, Node* b, Node* c) {
    if (commutes(op) && is_constant(a) && !is_constant(b)) {
        return apply(op, b, a, c);
    }
    if (op == Op::select) {
        return simplify_select(a, b, c);
    }
    if ((op == Op::bitcast || op == Op::bit_not || op == Op::fneg) && a->op == op) {
        return a->operands[0];
    }
    if (is_derivative(op)) {
        return a->per_draw ? real(0) : nullptr;
    }
    if (a->type == Type::real) {
        return simplify_real(op, a, b, c);
    }
    if (op >= Op::bit_and && op <= Op::bit_not) {
        return simplify_logic(op, a, b);
    }
    return b == nullptr ? nullptr : simplify_integer(op, a, b);
}

/// Constant terms move outwards, where they meet other constants and end up in the immediate of an address.
Node* Builder::simplify_integer(Op op, Node* a, Node* b) {
    if (!is_constant(b)) {
        if ((op == Op::iadd || op == Op::isub) && has_constant(a, Op::iadd)) {
            return apply(Op::iadd, apply(op, a->operands[0], b), a->operands[1]);
        }
        if ((op == Op::iadd || op == Op::isub) && has_constant(b, Op::iadd)) {
            return apply(op, apply(op, a, b->operands[0]), b->operands[1]);
        }
        return op == Op::isub && a == b ? integer(0) : nullptr;
    }
    const uint32_t number = b->immediate;
    if ((op == Op::iadd || op == Op::imul) && has_constant(a, op)) {
        return apply(op, a->operands[0], apply(op, a->operands[1], b));
    }
    switch (op) {
    case Op::iadd:
    case Op::shift_right:
    case Op::shift_right_signed:
        return number == 0 ? a : nullptr;
    case Op::isub:
        return apply(Op::iadd, a, integer(0 - number));
    case Op::shift_left:
        return apply(Op::imul, a, integer(1U << (number & 31)));
    case Op::imul:
        if (has_constant(a, Op::iadd)) {
            return apply(Op::iadd, apply(op, a->operands[0], b), apply(op, a->operands[1], b));
        }
        return number == 0 ? b : (number == 1 ? a : nullptr);
    case Op::udiv:
        return std::has_single_bit(number) ? apply(Op::shift_right, a, integer(std::countr_zero(number))) : nullptr;
    case Op::urem:
        return std::has_single_bit(number) ? apply(Op::bit_and, a, integer(number - 1)) : nullptr;
    case Op::ieq:
    case Op::ine:
        if (has_constant(a, Op::select) && is_constant(a->operands[2])) {
            return select(a->operands[0], apply(op, a->operands[1], b), apply(op, a->operands[2], b));
        }
        return nullptr;
    default:
        return nullptr;
    }
}

Node* Builder::simplify_logic(Op op, Node* a, Node* b) {
    if (op == Op::bit_not) {
        static constexpr std::pair<Op, Op> opposites[] = {
            {Op::ieq, Op::ine}, {Op::feq, Op::fne}, {Op::ult, Op::ule}, {Op::slt, Op::sle}};
        for (const auto& [one, other] : opposites) {
            if (a->op == one || a->op == other) {
                return apply(a->op == one ? other : one, a->operands[1], a->operands[0]);
            }
        }
        return nullptr;
    }
    if (a == b) {
        return op == Op::bit_xor ? constant(a->type, 0) : a;
    }
    if (is_constant(b, 0)) {
        return op == Op::bit_and ? b : a;
    }
    if (is_constant(b, a->type == Type::boolean ? 1 : ~0U)) {
        return op == Op::bit_xor ? apply(Op::bit_not, a) : (op == Op::bit_and ? a : b);
    }
    return nullptr;
}

Node* Builder::simplify_select(Node* condition, Node* a, Node* b) {
    if (is_constant(condition) || a == b) {
        return is_constant(condition, 0) ? b : a;
    }
    if (condition->op == Op::bit_not) {
        return select(condition->operands[0], b, a);
    }
    if (a->type != Type::boolean) {
        return nullptr;
    }
    if (is_constant(b, 0) || b == condition) {
        return apply(Op::bit_and, condition, a);
    }
    if (is_constant(a, 1) || a == condition) {
        return apply(Op::bit_or, condition, b);
    }
    return is_constant(a, 0) ? apply(Op::bit_and, apply(Op::bit_not, condition), b) : nullptr;
}

/// Vulkan lets an operation that is not exact ignore the sign of zero, infinities and NaNs.
Node* Builder::simplify_real(Op op, Node* a, Node* b, Node* c) {
    if ((op == Op::fmul || op == Op::fdiv) && equals(b, 1)) {
        return a;
    }
    if (exact) {
        return nullptr;
    }
    switch (op) {
    case Op::fadd:
    case Op::fsub:
        return equals(b, 0) ? a : fuse(op, a, b);
    case Op::fmul:
        return equals(b, 0) ? b : (equals(b, -1) ? apply(Op::fneg, a) : nullptr);
    case Op::fma:
        if (equals(b, 0) || equals(b, 1) || (is_constant(a) && !invariant)) {
            return apply(Op::fadd, apply(Op::fmul, a, b), c);
        }
        return equals(c, 0) ? apply(Op::fmul, a, b) : nullptr;
    case Op::fdiv: {
        const bool has_reciprocal = !is_constant(b) || std::isnormal(1 / real_of(b));
        const bool is_cheaper = b->per_draw && (is_constant(b) || !a->per_draw);
        return is_cheaper && has_reciprocal && !invariant ? apply(Op::fmul, a, apply(Op::fdiv, real(1), b)) : nullptr;
    }
    case Op::pow:
        return invariant ? nullptr : expand_power(a, b);
    default:
        return nullptr;
    }
}

Node* Builder::fuse(Op op, Node* a, Node* b) {
    const auto can_fuse = [&](const Node* product, const Node* other) {
        return fuses && !invariant && product->op == Op::fmul && !product->exact && product != other &&
               !is_rounding_of(other, product);
    };
    const auto signed_term = [&](Node* value) { return op == Op::fsub ? apply(Op::fneg, value) : value; };
    if (can_fuse(b, a)) {
        return apply(Op::fma, signed_term(b->operands[0]), b->operands[1], a);
    }
    return can_fuse(a, b) ? apply(Op::fma, a->operands[0], a->operands[1], signed_term(b)) : nullptr;
}

Node* Builder::expand_power(Node* base, Node* exponent) {
    if (equals(base, 2)) {
        return apply(Op::exp2, exponent);
    }
    if (!is_constant(exponent)) {
        return nullptr;
    }
    const float power = real_of(exponent);
    if (std::fabs(power) == 0.5F) {
        return apply(power > 0 ? Op::sqrt : Op::inverse_sqrt, base);
    }
    if (power != std::trunc(power) || std::fabs(power) > max_expanded_exponent) {
        return nullptr;
    }
    Node* product = real(1);
    for (auto rest = static_cast<uint32_t>(std::fabs(power)); rest != 0; rest >>= 1) {
        product = (rest & 1) != 0 ? apply(Op::fmul, product, base) : product;
        base = rest > 1 ? apply(Op::fmul, base, base) : base;
    }
    return power < 0 ? apply(Op::fdiv, real(1), product) : product;
}

} // namespace pgfx::ir
