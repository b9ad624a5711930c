// The core instructions that work component by component.
#include "shader/ir/spirv/expression.hpp"
#include "shader/ir/spirv/translator.hpp"

#include <limits>

namespace pgfx::ir::spirv {
namespace {

enum Form : uint8_t { binary = 0, unary = 1, swapped = 2, negated = 4 };

struct Direct {
    spv::Op opcode;
    Op op;
    int form = binary;
};

// clang-format off
constexpr Direct directs[] = {
    {spv::OpFAdd, Op::fadd}, {spv::OpFSub, Op::fsub}, {spv::OpFMul, Op::fmul}, {spv::OpFDiv, Op::fdiv},
    {spv::OpVectorTimesScalar, Op::fmul}, {spv::OpMatrixTimesScalar, Op::fmul}, {spv::OpFNegate, Op::fneg, unary},
    {spv::OpIAdd, Op::iadd}, {spv::OpISub, Op::isub}, {spv::OpIMul, Op::imul},
    {spv::OpUDiv, Op::udiv}, {spv::OpSDiv, Op::sdiv}, {spv::OpUMod, Op::urem}, {spv::OpSRem, Op::srem},
    {spv::OpShiftLeftLogical, Op::shift_left}, {spv::OpShiftRightLogical, Op::shift_right},
    {spv::OpShiftRightArithmetic, Op::shift_right_signed},
    {spv::OpBitwiseAnd, Op::bit_and}, {spv::OpBitwiseOr, Op::bit_or}, {spv::OpBitwiseXor, Op::bit_xor},
    {spv::OpNot, Op::bit_not, unary}, {spv::OpBitReverse, Op::bit_reverse, unary}, {spv::OpBitCount, Op::bit_count, unary},
    {spv::OpLogicalAnd, Op::bit_and}, {spv::OpLogicalOr, Op::bit_or}, {spv::OpLogicalNot, Op::bit_not, unary},
    {spv::OpLogicalNotEqual, Op::bit_xor}, {spv::OpLogicalEqual, Op::bit_xor, negated},
    {spv::OpIEqual, Op::ieq}, {spv::OpINotEqual, Op::ine},
    {spv::OpULessThan, Op::ult}, {spv::OpUGreaterThan, Op::ult, swapped},
    {spv::OpULessThanEqual, Op::ule}, {spv::OpUGreaterThanEqual, Op::ule, swapped},
    {spv::OpSLessThan, Op::slt}, {spv::OpSGreaterThan, Op::slt, swapped},
    {spv::OpSLessThanEqual, Op::sle}, {spv::OpSGreaterThanEqual, Op::sle, swapped},
    {spv::OpFOrdEqual, Op::feq}, {spv::OpFUnordNotEqual, Op::fne},
    {spv::OpFOrdLessThan, Op::flt}, {spv::OpFOrdGreaterThan, Op::flt, swapped},
    {spv::OpFOrdLessThanEqual, Op::fle}, {spv::OpFOrdGreaterThanEqual, Op::fle, swapped},
    {spv::OpFUnordGreaterThanEqual, Op::flt, negated}, {spv::OpFUnordLessThanEqual, Op::flt, swapped | negated},
    {spv::OpFUnordGreaterThan, Op::fle, negated}, {spv::OpFUnordLessThan, Op::fle, swapped | negated},
    {spv::OpConvertFToS, Op::float_to_signed, unary}, {spv::OpConvertFToU, Op::float_to_unsigned, unary},
    {spv::OpConvertSToF, Op::signed_to_float, unary}, {spv::OpConvertUToF, Op::unsigned_to_float, unary},
    {spv::OpDPdx, Op::ddx_fine, unary}, {spv::OpDPdxFine, Op::ddx_fine, unary}, {spv::OpDPdxCoarse, Op::ddx_coarse, unary},
    {spv::OpDPdy, Op::ddy_fine, unary}, {spv::OpDPdyFine, Op::ddy_fine, unary}, {spv::OpDPdyCoarse, Op::ddy_coarse, unary},
};
// clang-format on

Expression apply_direct(const Direct& direct, Expression a, Expression b) {
    if (direct.form == unary) {
        return a(direct.op);
    }
    const Expression result = (direct.form & swapped) != 0 ? b(direct.op, a) : a(direct.op, b);
    return (direct.form & negated) != 0 ? ~result : result;
}

/// The lowest `count` bits, for a count from 0 to 32.
Expression low_bits(Expression count) {
    return (count < 32).select((count.of(1) << count) - 1, ~0U);
}

Expression extract_signed(Expression base, Expression offset, Expression count) {
    const Expression spare = count.of(32) - count;
    return count.equals(0).select(0, (base << (spare - offset))(Op::shift_right_signed, spare));
}

Expression signed_modulo(Expression a, Expression b) {
    const Expression remainder = a(Op::srem, b);
    return (((remainder ^ b) < 0) & ~remainder.equals(0)).select(remainder + b, remainder);
}

/// Rounded as written: with a reciprocal or a fused product, mod(x, x) would not be 0.
Expression real_modulo(Builder& builder, Expression a, Expression b, Op rounding) {
    const ExactScope exact(builder);
    return a - b * (a / b)(rounding);
}

Expression quantize_to_half(Expression value) {
    const Expression rounded = value(Op::float_to_half)(Op::half_to_float);
    return (rounded(Op::fabs) < 0x1p-14F).select((value.bitcast() & 0x80000000U).bitcast(), rounded);
}

/// Null if `opcode` is none of these.
// clang-format off
Node* expand(Builder& builder, spv::Op opcode, Expression a, Expression b, Expression c, Expression d) {
    switch (opcode) {
    case spv::OpSelect: return a.select(b, c);
    case spv::OpSNegate: return -a;
    case spv::OpSMod: return signed_modulo(a, b);
    case spv::OpFMod: return real_modulo(builder, a, b, Op::floor);
    case spv::OpFRem: return real_modulo(builder, a, b, Op::trunc);
    case spv::OpIsNan: return a(Op::fne, a);
    case spv::OpIsInf: return a(Op::fabs).equals(std::numeric_limits<float>::infinity());
    case spv::OpFOrdNotEqual: return (a < b) | (b < a);
    case spv::OpFUnordEqual: return ~((a < b) | (b < a));
    case spv::OpQuantizeToF16: return quantize_to_half(a);
    case spv::OpBitFieldInsert: return a ^ ((a ^ (b << c)) & (low_bits(d) << c));
    case spv::OpBitFieldUExtract: return (a >> b) & low_bits(c);
    case spv::OpBitFieldSExtract: return extract_signed(a, b, c);
    case spv::OpFwidth:
    case spv::OpFwidthFine: return a(Op::ddx_fine)(Op::fabs) + a(Op::ddy_fine)(Op::fabs);
    case spv::OpFwidthCoarse: return a(Op::ddx_coarse)(Op::fabs) + a(Op::ddy_coarse)(Op::fabs);
    default: return nullptr;
    }
}

/// One of the two members of an instruction that gives a wide result.
Node* expand_wide(spv::Op opcode, bool high, Expression a, Expression b) {
    switch (opcode) {
    case spv::OpIAddCarry: return high ? (a + b)(Op::ult, a).select(1, 0) : a + b;
    case spv::OpISubBorrow: return high ? a(Op::ult, b).select(1, 0) : a - b;
    case spv::OpUMulExtended: return high ? a(Op::umul_high, b) : a * b;
    default: return high ? a(Op::smul_high, b) : a * b;
    }
}
// clang-format on

bool is_arithmetic(spv::Op opcode) {
    return (opcode >= spv::OpConvertFToU && opcode <= spv::OpQuantizeToF16) ||
           (opcode >= spv::OpBitcast && opcode <= spv::OpFwidthCoarse);
}

/// For a vector divided by one scalar: the reciprocal of that scalar.
Node* shared_reciprocal(Builder& builder, const Scalars& divisors) {
    const bool is_shared = divisors.size() > 1 && std::ranges::count(divisors, divisors[0]) == std::ssize(divisors);
    return is_shared && !is_constant(divisors[0]) && !builder.exact && !builder.invariant
               ? builder.apply(Op::fdiv, builder.real(1), divisors[0])
               : nullptr;
}

} // namespace

bool Translator::translate_arithmetic(const Instruction& instruction) {
    const spv::Op opcode = instruction.opcode;
    if (!is_arithmetic(opcode) || type(instruction.type).words == 0) {
        return false;
    }
    std::vector<const Scalars*> operands;
    for (const Id id : instruction.operands) {
        operands.push_back(&scalars(id));
    }
    const TypeInfo& result_type = type(instruction.type);
    Scalars result;
    if (opcode == spv::OpAny || opcode == spv::OpAll) {
        result = {operands[0]->front()};
        for (Node* value : *operands[0]) {
            result[0] = builder_.apply(opcode == spv::OpAny ? Op::bit_or : Op::bit_and, result[0], value);
        }
    } else if (opcode >= spv::OpIAddCarry && opcode <= spv::OpSMulExtended) {
        for (const bool high : {false, true}) {
            const Scalars half =
                for_components(builder_, operands, operands[0]->size(),
                               [&](auto a, auto b, auto, auto) { return expand_wide(opcode, high, a, b); });
            result.insert(result.end(), half.begin(), half.end());
        }
    } else {
        const Direct* direct = std::ranges::find(directs, opcode, &Direct::opcode);
        Node* reciprocal = opcode == spv::OpFDiv ? shared_reciprocal(builder_, *operands[1]) : nullptr;
        result = for_components(builder_, operands, result_type.words, [&](auto a, auto b, auto c, auto d) -> Node* {
            if (opcode == spv::OpBitcast) {
                return static_cast<Node*>(a)->type == result_type.scalar ? a : a.bitcast();
            }
            if (direct != std::end(directs)) {
                return reciprocal != nullptr ? a * reciprocal : apply_direct(*direct, a, b);
            }
            return expand(builder_, opcode, a, b, c, d);
        });
    }
    const bool known = result[0] != nullptr;
    define(instruction, std::move(result));
    return known;
}

} // namespace pgfx::ir::spirv
