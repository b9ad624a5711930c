// Pure operations. Those that a host lacks are built from the ones that it has.
#include "emitter.hpp"

#include <numbers>
#include <stdexcept>

namespace pgfx::virgl::tgsi {
namespace {

using ir::Op;

struct Direct {
    Op op;
    const char* opcode;
    bool swaps = false;
};

// clang-format off
constexpr Direct direct_operations[] = {
    {Op::iadd, "UADD"}, {Op::imul, "UMUL"}, {Op::umul_high, "UMUL_HI"}, {Op::smul_high, "IMUL_HI"},
    {Op::udiv, "UDIV"}, {Op::sdiv, "IDIV"}, {Op::urem, "UMOD"},
    {Op::umin, "UMIN"}, {Op::umax, "UMAX"}, {Op::smin, "IMIN"}, {Op::smax, "IMAX"},
    {Op::bit_and, "AND"}, {Op::bit_or, "OR"}, {Op::bit_xor, "XOR"}, {Op::bit_not, "NOT"},
    {Op::bit_count, "POPC"}, {Op::bit_reverse, "BREV"}, {Op::find_lowest_bit, "LSB"}, {Op::find_highest_bit, "UMSB"},
    {Op::ieq, "USEQ"}, {Op::ine, "USNE"}, {Op::ult, "USLT"}, {Op::ule, "USGE", true},
    {Op::slt, "ISLT"}, {Op::sle, "ISGE", true},
    {Op::fadd, "ADD"}, {Op::fsub, "SUB"}, {Op::fmul, "MUL"}, {Op::fdiv, "DIV"}, {Op::fma, "MAD"},
    {Op::fabs, "ABS"}, {Op::fmin, "MIN"}, {Op::fmax, "MAX"},
    {Op::floor, "FLR"}, {Op::ceil, "CEIL"}, {Op::trunc, "TRUNC"}, {Op::round_even, "ROUND"},
    {Op::sqrt, "SQRT"}, {Op::inverse_sqrt, "RSQ"}, {Op::exp2, "EX2"}, {Op::log2, "LG2"}, {Op::pow, "POW"},
    {Op::sin, "SIN"}, {Op::cos, "COS"},
    {Op::feq, "FSEQ"}, {Op::fne, "FSNE"}, {Op::flt, "FSLT"}, {Op::fle, "FSGE", true},
    {Op::float_to_signed, "F2I"}, {Op::float_to_unsigned, "F2U"},
    {Op::signed_to_float, "I2F"}, {Op::unsigned_to_float, "U2F"},
    {Op::bitcast, "MOV"}, {Op::select, "UCMP"}, {Op::ddx_coarse, "DDX"}, {Op::ddy_coarse, "DDY"},
};
// clang-format on

constexpr uint32_t sign_bit = 0x80000000;
constexpr uint32_t infinity_bits = 0x7F800000;

// The exponent of a half is 112 less than a float's, and its fraction 13 bits shorter.
constexpr uint32_t half_exponent_change = 112U << 23;
constexpr uint32_t half_infinity = 0x7C00;

struct Formulas {
    Assembly& code;

    Scalar with(const char* opcode, const Scalar& a, uint32_t bits) const {
        return code.compute(opcode, {a, code.integer(bits)});
    }
    Scalar times(const Scalar& a, float factor) const { return code.compute("MUL", {a, code.real(factor)}); }
    Scalar subtract(const Scalar& a, const Scalar& b) const {
        return code.compute("UADD", {a, code.compute("INEG", {b})});
    }

    // The arc tangent of the lesser magnitude over the greater, then moved to its octant. The ratio is brought below
    // tan(pi / 8), where the Taylor series to the ninth power is within 2e-5 of the value.
    Scalar atan2(const Scalar& y, const Scalar& x) const {
        constexpr float pi = std::numbers::pi_v<float>;
        const Scalar across = code.compute("ABS", {x});
        const Scalar up = code.compute("ABS", {y});
        const Scalar greater = code.compute("MAX", {code.compute("MAX", {across, up}), code.real(0x1p-126F)});
        const Scalar ratio = code.compute("DIV", {code.compute("MIN", {across, up}), greater});
        const Scalar is_large = code.compute("FSLT", {code.real(std::numbers::sqrt2_v<float> - 1), ratio});
        const Scalar turned = code.compute(
            "DIV", {code.compute("SUB", {ratio, code.real(1)}), code.compute("ADD", {ratio, code.real(1)})});
        const Scalar small = code.compute("UCMP", {is_large, turned, ratio});
        const Scalar square = code.compute("MUL", {small, small});
        Scalar series = code.real(1.0F / 9);
        for (const float coefficient : {-1.0F / 7, 1.0F / 5, -1.0F / 3, 1.0F}) {
            series = code.compute("MAD", {series, square, code.real(coefficient)});
        }
        Scalar angle = code.compute("MAD", {series, small, code.compute("AND", {is_large, code.real(pi / 4)})});
        angle = code.compute(
            "UCMP", {code.compute("FSLT", {across, up}), code.compute("SUB", {code.real(pi / 2), angle}), angle});
        angle = code.compute(
            "UCMP", {code.compute("FSLT", {x, code.real(0)}), code.compute("SUB", {code.real(pi), angle}), angle});
        return code.compute("OR", {angle, with("AND", y, sign_bit)});
    }

    Scalar other_leg(const Scalar& a) const {
        return code.compute("SQRT", {code.compute("MUL", {code.compute("SUB", {code.real(1), a}),
                                                          code.compute("ADD", {code.real(1), a})})});
    }

    Scalar half_to_float(const Scalar& half) const {
        const Scalar size = with("AND", half, 0x7FFF);
        const Scalar shifted = with("SHL", size, 13);
        const Scalar finite =
            code.compute("UCMP", {with("USLT", size, 0x400), times(code.compute("U2F", {size}), 0x1p-24F),
                                  with("UADD", shifted, half_exponent_change)});
        const Scalar magnitude =
            code.compute("UCMP", {with("USLT", size, half_infinity), finite, with("OR", shifted, infinity_bits)});
        return code.compute("OR", {magnitude, with("AND", with("SHL", half, 16), sign_bit)});
    }

    Scalar float_to_half(const Scalar& a) const {
        const Scalar size = with("AND", a, ~sign_bit);
        const Scalar subnormal = code.compute("F2U", {code.compute("ROUND", {times(size, 0x1p24F)})});
        const Scalar odd = with("AND", with("USHR", size, 13), 1);
        const Scalar normal =
            with("USHR", code.compute("UADD", {with("UADD", size, 0xFFF - half_exponent_change), odd}), 13);
        const Scalar number = code.compute("UCMP", {with("USLT", size, std::bit_cast<uint32_t>(0x1p-14F)), subnormal,
                                                    with("UMIN", normal, half_infinity)});
        const Scalar magnitude =
            code.compute("UCMP", {with("USLT", size, infinity_bits + 1), number, code.integer(half_infinity | 0x200)});
        return code.compute("OR", {magnitude, with("USHR", with("AND", a, sign_bit), 16)});
    }

    // clang-format off
    Scalar build(Op op, const Scalar& a, const Scalar& b, bool has_fine_derivatives) const {
        switch (op) {
        case Op::isub: return subtract(a, b);
        case Op::srem: return subtract(a, code.compute("UMUL", {code.compute("IDIV", {a, b}), b}));
        case Op::shift_left: return code.compute("SHL", {a, with("AND", b, 31)});
        case Op::shift_right: return code.compute("USHR", {a, with("AND", b, 31)});
        case Op::shift_right_signed: return code.compute("ISHR", {a, with("AND", b, 31)});
        case Op::fneg: return code.compute("MOV", {{'-' + a.name, a.component}});
        case Op::exp: return code.compute("EX2", {times(a, std::numbers::log2e_v<float>)});
        case Op::log: return times(code.compute("LG2", {a}), std::numbers::ln2_v<float>);
        case Op::tan: return code.compute("DIV", {code.compute("SIN", {a}), code.compute("COS", {a})});
        case Op::asin: return atan2(a, other_leg(a));
        case Op::acos: return atan2(other_leg(a), a);
        case Op::atan: return atan2(a, code.real(1));
        case Op::atan2: return atan2(a, b);
        case Op::half_to_float: return half_to_float(a);
        case Op::float_to_half: return float_to_half(a);
        case Op::ddx_fine: return code.compute(has_fine_derivatives ? "DDX_FINE" : "DDX", {a});
        case Op::ddy_fine: return code.compute(has_fine_derivatives ? "DDY_FINE" : "DDY", {a});
        default: throw std::logic_error("TGSI has no form of " + std::string(ir::info(op).name));
        }
    }
    // clang-format on
};

} // namespace

Scalar Emitter::emit_arithmetic(const ir::Node& node) {
    const auto* direct = std::ranges::find(direct_operations, node.op, &Direct::op);
    if (direct == std::end(direct_operations)) {
        const Scalar first = value(node.operands.front());
        return Formulas{code_}.build(node.op, first, value(node.operands.back()), plan_.host.glsl_version >= 450);
    }
    const Scalar& result = registers_[node.id];
    std::vector<std::string> operands = {result.destination()};
    for (const ir::Node* operand : node.operands) {
        operands.push_back(value(operand).source());
    }
    if (direct->swaps) {
        std::swap(operands[1], operands[2]);
    }
    code_.emit(std::string(direct->opcode) + (node.exact ? "_PRECISE" : ""), operands);
    return result;
}

} // namespace pgfx::virgl::tgsi
