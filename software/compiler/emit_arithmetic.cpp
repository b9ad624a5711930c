// Pure operations. Each is defined for all operands, as inactive lanes may hold anything.
#include "compiler/emitter.hpp"
#include "jit/math.hpp"

#include <stdexcept>

namespace pgfx::software {
namespace {

using namespace jit;
using ir::Op;

Value high_product(Value a, Value b, Value (*widen)(Value, Scalar)) {
    return resize((widen(a, Scalar::i64) * widen(b, Scalar::i64)) >> 32, Scalar::i32);
}

/// The processor traps on a divisor of zero and on INT_MIN / -1, so neither reaches it.
Value divide(Op op, Value a, Value b) {
    const bool is_signed = op == Op::sdiv || op == Op::srem;
    const Value by_zero = equal(b, 0);
    const Value negates = equal(b, -1);
    const Value divisor = select(is_signed ? by_zero | negates : by_zero, 1, b);
    Value result;
    if (op == Op::sdiv) {
        result = select(negates, -a, a / divisor);
    } else if (op == Op::srem) {
        result = a % divisor;
    } else {
        result = op == Op::udiv ? divide_unsigned(a, divisor) : remainder_unsigned(a, divisor);
    }
    return select(by_zero, -1, result);
}

Value saturate_to_signed(Value a) {
    // Out of range, to_int gives INT_MIN, whose complement is INT_MAX.
    return select(equal(a, a), to_int(a) ^ resize_signed(a >= 0x1p31F, Scalar::i32), 0);
}

Value saturate_to_unsigned(Value a) {
    const Value low = to_int(max(a, 0.0F));
    return low | (to_int(a - 0x1p31F) & shift_right_signed(low, 31)) | resize_signed(a >= 0x1p32F, Scalar::i32);
}

/// No processor divides vectors of integers, so this multiplies by an estimate of 2^32 / b that is never too high, and
/// corrects the result. `b` is not zero.
Value divide_lanes_unsigned(Value a, Value b, bool wants_remainder) {
    Value inverse;
    if (b.is_vector()) {
        inverse = saturate_to_unsigned(0x1.fffffcp31F / unsigned_to_float(b));
        inverse = inverse + high_product(inverse, -b * inverse, resize);
    } else {
        inverse = divide_unsigned(-1, b);
    }
    Value quotient = high_product(broadcast(a), broadcast(inverse), resize);
    Value remainder = a - quotient * b;
    for (int corrections = b.is_vector() ? 2 : 1; corrections != 0; --corrections) {
        const Value reduced = min_unsigned(remainder, remainder - b);
        quotient = quotient + 1 + resize_signed(equal(reduced, remainder), Scalar::i32);
        remainder = reduced;
    }
    return wants_remainder ? remainder : quotient;
}

Value divide_lanes(Op op, Value a, Value b) {
    const bool wants_remainder = op == Op::urem || op == Op::srem;
    const Value by_zero = equal(b, 0);
    if (op == Op::udiv || op == Op::urem) {
        return select(by_zero, -1, divide_lanes_unsigned(a, max_unsigned(b, 1), wants_remainder));
    }
    const Value size = divide_lanes_unsigned(abs(a), max_unsigned(abs(b), 1), wants_remainder);
    const Value sign = shift_right_signed(wants_remainder ? a : a ^ b, 31);
    return select(by_zero, -1, (size ^ sign) - sign);
}

/// Lanes are in quads. `across` is 1 for x and 2 for y; a coarse difference is that of the first row or column.
Value derivative(Value a, int across, bool coarse) {
    if (!a.is_vector()) {
        return a.builder().constant(f32, 0);
    }
    std::array<int, lane_count> from{};
    std::array<int, lane_count> to{};
    for (int lane = 0; lane < static_cast<int>(lane_count); ++lane) {
        from[lane] = lane & ~(coarse ? 3 : across);
        to[lane] = from[lane] | across;
    }
    const Value start = shuffle(a, from);
    return shuffle(a, to) - start;
}

// clang-format off
Value emit_integer(Op op, Value a, Value b) {
    switch (op) {
    case Op::iadd: return a + b;
    case Op::isub: return a - b;
    case Op::imul: return a * b;
    case Op::umul_high: return high_product(a, b, resize);
    case Op::smul_high: return high_product(a, b, resize_signed);
    case Op::udiv: case Op::sdiv: case Op::urem: case Op::srem: return divide(op, a, b);
    case Op::umin: return min_unsigned(a, b);
    case Op::umax: return max_unsigned(a, b);
    case Op::smin: return min(a, b);
    case Op::smax: return max(a, b);
    case Op::bit_and: return a & b;
    case Op::bit_or: return a | b;
    case Op::bit_xor: return a ^ b;
    case Op::bit_not: return ~a;
    case Op::shift_left: return a << (b & 31);
    case Op::shift_right: return a >> (b & 31);
    case Op::shift_right_signed: return shift_right_signed(a, b & 31);
    case Op::bit_count: return count_ones(a);
    case Op::bit_reverse: return reverse_bits(a);
    case Op::find_lowest_bit: return 31 - count_leading_zeros(a & -a);
    case Op::find_highest_bit: return 31 - count_leading_zeros(a);
    case Op::ieq: return equal(a, b);
    case Op::ine: return not_equal(a, b);
    case Op::ult: return less_unsigned(a, b);
    case Op::ule: return ~less_unsigned(b, a);
    case Op::slt: return a < b;
    case Op::sle: return a <= b;
    case Op::signed_to_float: return to_float(a);
    case Op::unsigned_to_float: return unsigned_to_float(a);
    case Op::half_to_float: return half_to_float(a);
    case Op::bitcast: return as_float(a);
    default: throw std::logic_error("not an integer operation");
    }
}

Value emit_real(Op op, Value a, Value b, Value c) {
    switch (op) {
    case Op::fadd: return a + b;
    case Op::fsub: return a - b;
    case Op::fmul: return a * b;
    case Op::fdiv: return a / b;
    case Op::fma: return fma(a, b, c);
    case Op::fneg: return -a;
    case Op::fabs: return abs(a);
    case Op::fmin: return min(a, b);
    case Op::fmax: return max(a, b);
    case Op::floor: return floor(a);
    case Op::ceil: return ceil(a);
    case Op::trunc: return trunc(a);
    case Op::round_even: return round_even(a);
    case Op::sqrt: return sqrt(a);
    case Op::inverse_sqrt: return inverse_sqrt(a);
    case Op::exp: return exp(a);
    case Op::exp2: return exp2(a);
    case Op::log: return log(a);
    case Op::log2: return log2(a);
    case Op::pow: return pow(a, b);
    case Op::sin: return sin(a);
    case Op::cos: return cos(a);
    case Op::tan: return tan(a);
    case Op::asin: return asin(a);
    case Op::acos: return acos(a);
    case Op::atan: return atan(a);
    case Op::atan2: return atan2(a, b);
    case Op::feq: return equal(a, b);
    case Op::fne: return not_equal(a, b);
    case Op::flt: return a < b;
    case Op::fle: return a <= b;
    case Op::float_to_signed: return saturate_to_signed(a);
    case Op::float_to_unsigned: return saturate_to_unsigned(a);
    case Op::float_to_half: return float_to_half(a);
    case Op::bitcast: return as_int(a);
    case Op::ddx_fine: case Op::ddx_coarse: return derivative(a, 1, op == Op::ddx_coarse);
    case Op::ddy_fine: case Op::ddy_coarse: return derivative(a, 2, op == Op::ddy_coarse);
    default: throw std::logic_error("not a floating-point operation");
    }
}
// clang-format on

} // namespace

Value emit_arithmetic(const ir::Node& node, const std::array<Value, 3>& operands) {
    const auto& [a, b, c] = operands;
    if (node.op == Op::select) {
        return select(a, b, c);
    }
    // LLVM itself knows what to do with a constant divisor.
    if (node.op >= Op::udiv && node.op <= Op::srem && node.operands[1]->op != Op::constant &&
        (a.is_vector() || b.is_vector())) {
        return divide_lanes(node.op, a, b);
    }
    return node.operands[0]->type == ir::Type::real ? emit_real(node.op, a, b, c) : emit_integer(node.op, a, b);
}

} // namespace pgfx::software
