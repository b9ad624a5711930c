// Operators on IR values, so that an expansion reads as its formula.
#pragma once

#include "shader/ir/builder.hpp"

#include <concepts>

namespace pgfx::ir::spirv {

/// C++ evaluates the two sides of an operator in either order. That moves nodes about, and changes no value.
class Expression {
public:
    Expression(Builder& builder, Node* node) : builder_(&builder), node_(node) {}

    operator Node*() const { return node_; }

    /// A constant or another expression, in this one's builder.
    Expression of(float number) const { return of(builder_->real(number)); }
    Expression of(std::integral auto number) const { return of(builder_->integer(static_cast<uint32_t>(number))); }
    Expression of(Node* node) const { return {*builder_, node}; }

    Expression operator()(Op op) const { return of(builder_->apply(op, node_)); }
    Expression operator()(Op op, auto other) const { return of(builder_->apply(op, node_, of(other))); }
    Expression select(auto if_true, auto if_false) const {
        return of(builder_->select(node_, of(if_true), of(if_false)));
    }
    Expression multiply_add(auto factor, auto term) const {
        return of(builder_->multiply_add(node_, of(factor), of(term)));
    }
    Expression clamp(auto low, auto high) const { return (*this)(Op::fmax, low)(Op::fmin, high); }
    Expression bitcast() const { return (*this)(Op::bitcast); }

    Expression operator-() const { return is_real() ? (*this)(Op::fneg) : of(0) - *this; }
    Expression operator~() const { return (*this)(Op::bit_not); }
    Expression operator+(auto other) const { return (*this)(is_real() ? Op::fadd : Op::iadd, other); }
    Expression operator-(auto other) const { return (*this)(is_real() ? Op::fsub : Op::isub, other); }
    Expression operator*(auto other) const { return (*this)(is_real() ? Op::fmul : Op::imul, other); }
    Expression operator/(auto other) const { return (*this)(Op::fdiv, other); }
    Expression operator&(auto other) const { return (*this)(Op::bit_and, other); }
    Expression operator|(auto other) const { return (*this)(Op::bit_or, other); }
    Expression operator^(auto other) const { return (*this)(Op::bit_xor, other); }
    Expression operator<<(auto other) const { return (*this)(Op::shift_left, other); }
    Expression operator>>(auto other) const { return (*this)(Op::shift_right, other); }
    /// Integers compare as signed.
    Expression operator<(auto other) const { return (*this)(is_real() ? Op::flt : Op::slt, other); }
    Expression operator>(auto other) const { return of(other) < *this; }
    Expression equals(auto other) const { return (*this)(is_real() ? Op::feq : Op::ieq, other); }

private:
    bool is_real() const { return node_->type == Type::real; }

    Builder* builder_;
    Node* node_;
};

/// Calls `function` with up to four operands for each of `count` components. A scalar operand goes to every call, and
/// the first operand stands in for missing ones.
template <typename Function>
std::vector<Node*> for_components(Builder& builder, std::span<const std::vector<Node*>* const> operands, size_t count,
                                  Function&& function) {
    std::vector<Node*> results;
    for (size_t component = 0; component < count; ++component) {
        const auto at = [&](size_t index) {
            const std::vector<Node*>& operand = *operands[index < operands.size() ? index : 0];
            return Expression(builder, operand[operand.size() == 1 ? 0 : component]);
        };
        results.push_back(function(at(0), at(1), at(2), at(3)));
    }
    return results;
}

} // namespace pgfx::ir::spirv
