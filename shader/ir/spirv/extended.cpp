// The instruction set GLSL.std.450.
#include "shader/ir/spirv/expression.hpp"
#include "shader/ir/spirv/translator.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <numbers>

namespace pgfx::ir::spirv {
namespace {

using Operands = std::vector<const Scalars*>;

constexpr uint32_t sign_bit = 0x80000000U;
/// Below this, two terms of a series are more accurate than a difference of exponentials.
constexpr float small_angle = 0.04F;

/// fmin and fmax give their second operand for a NaN, so a constant goes there and the NaN is dropped.
Expression extreme(Op op, Expression a, Expression b) {
    return is_constant(a) ? b(op, a) : a(op, b);
}

Expression extreme_number(Op op, Expression a, Expression b) {
    return b(Op::fne, b).select(a, a(op, b));
}

Expression with_sign_of(Expression size, Expression sign) {
    return (size.bitcast() | (sign.bitcast() & sign_bit)).bitcast();
}

/// `large`, or for a small x the series x + cubic * x^3.
Expression odd_function(Expression x, float cubic, Expression large) {
    return (x(Op::fabs) < small_angle).select((x * x * cubic).multiply_add(x, x), large);
}

Expression hyperbolic_tangent(Expression x) {
    const Expression growth = (x.clamp(-10.0F, 10.0F) * 2.0F)(Op::exp);
    return odd_function(x, -1.0F / 3, (growth - 1.0F) / (growth + 1.0F));
}

Expression inverse_hyperbolic_sine(Expression x) {
    const Expression size = x(Op::fabs);
    return odd_function(x, -1.0F / 6, with_sign_of((size + x.multiply_add(x, 1.0F)(Op::sqrt))(Op::log), x));
}

Expression smooth_step(Expression low, Expression high, Expression x) {
    const Expression t = ((x - low) / (high - low)).clamp(0.0F, 1.0F);
    return t * t * t.multiply_add(-2.0F, 3.0F);
}

Expression subtract_exactly(Builder& builder, Expression a, Expression b) {
    const ExactScope exact(builder);
    return a - b;
}

/// In two steps, as one power of two can't span the range.
Expression scale_by_exponent(Builder& builder, Expression x, Expression exponent) {
    const ExactScope exact(builder);
    const Expression whole = exponent(Op::smax, -252)(Op::smin, 254);
    const Expression half = whole(Op::shift_right_signed, 1);
    return x * ((half + 127) << 23).bitcast() * ((whole - half + 127) << 23).bitcast();
}

/// Denormals count as zero.
Expression split_exponent(Expression x, bool wants_exponent) {
    const Expression field = (x.bitcast() >> 23) & 255;
    if (wants_exponent) {
        return field.equals(0).select(0, field - 126);
    }
    return field.equals(0).select(x.bitcast() & sign_bit, (x.bitcast() & 0x807FFFFFU) | 0x3F000000).bitcast();
}

/// Null if `code` does not work component by component.
// clang-format off
Node* expand_component(Builder& builder, uint32_t code, Expression x, Expression y, Expression z) {
    switch (code) {
    case GLSLstd450Round:
    case GLSLstd450RoundEven: return x(Op::round_even);
    case GLSLstd450Trunc: return x(Op::trunc);
    case GLSLstd450Floor: return x(Op::floor);
    case GLSLstd450Ceil: return x(Op::ceil);
    case GLSLstd450Fract: return subtract_exactly(builder, x, x(Op::floor));
    case GLSLstd450FAbs: return x(Op::fabs);
    case GLSLstd450SAbs: return x(Op::smax, -x);
    case GLSLstd450FSign: return (x > 0.0F).select(1.0F, (x < 0.0F).select(-1.0F, 0.0F));
    case GLSLstd450SSign: return x(Op::smax, -1)(Op::smin, 1);
    case GLSLstd450Radians: return x * static_cast<float>(std::numbers::pi / 180);
    case GLSLstd450Degrees: return x * static_cast<float>(180 / std::numbers::pi);
    case GLSLstd450Sin: return x(Op::sin);
    case GLSLstd450Cos: return x(Op::cos);
    case GLSLstd450Tan: return x(Op::tan);
    case GLSLstd450Asin: return x(Op::asin);
    case GLSLstd450Acos: return x(Op::acos);
    case GLSLstd450Atan: return x(Op::atan);
    case GLSLstd450Atan2: return x(Op::atan2, y);
    case GLSLstd450Sinh: return odd_function(x, 1.0F / 6, (x(Op::exp) - (-x)(Op::exp)) * 0.5F);
    case GLSLstd450Cosh: return (x(Op::exp) + (-x)(Op::exp)) * 0.5F;
    case GLSLstd450Tanh: return hyperbolic_tangent(x);
    case GLSLstd450Asinh: return inverse_hyperbolic_sine(x);
    case GLSLstd450Acosh: return (x + x.multiply_add(x, -1.0F)(Op::sqrt))(Op::log);
    case GLSLstd450Atanh: return odd_function(x, 1.0F / 3, ((x + 1.0F) / (x.of(1.0F) - x))(Op::log) * 0.5F);
    case GLSLstd450Pow: return x(Op::pow, y);
    case GLSLstd450Exp: return x(Op::exp);
    case GLSLstd450Log: return x(Op::log);
    case GLSLstd450Exp2: return x(Op::exp2);
    case GLSLstd450Log2: return x(Op::log2);
    case GLSLstd450Sqrt: return x(Op::sqrt);
    case GLSLstd450InverseSqrt: return x(Op::inverse_sqrt);
    case GLSLstd450FMin: return extreme(Op::fmin, x, y);
    case GLSLstd450FMax: return extreme(Op::fmax, x, y);
    case GLSLstd450NMin: return extreme_number(Op::fmin, x, y);
    case GLSLstd450NMax: return extreme_number(Op::fmax, x, y);
    case GLSLstd450UMin: return x(Op::umin, y);
    case GLSLstd450UMax: return x(Op::umax, y);
    case GLSLstd450SMin: return x(Op::smin, y);
    case GLSLstd450SMax: return x(Op::smax, y);
    case GLSLstd450FClamp: return x.clamp(y, z);
    case GLSLstd450NClamp: return extreme_number(Op::fmin, extreme_number(Op::fmax, x, y), z);
    case GLSLstd450UClamp: return x(Op::umax, y)(Op::umin, z);
    case GLSLstd450SClamp: return x(Op::smax, y)(Op::smin, z);
    case GLSLstd450FMix: return z.multiply_add(y, (-z).multiply_add(x, x));
    case GLSLstd450Step: return (y < x).select(0.0F, 1.0F);
    case GLSLstd450SmoothStep: return smooth_step(x, y, z);
    case GLSLstd450Fma: return builder.apply(Op::fma, x, y, z);
    case GLSLstd450Ldexp: return scale_by_exponent(builder, x, y);
    case GLSLstd450FindILsb: return x(Op::find_lowest_bit);
    case GLSLstd450FindUMsb: return x(Op::find_highest_bit);
    case GLSLstd450FindSMsb: return (x ^ x(Op::shift_right_signed, 31))(Op::find_highest_bit);
    default: return nullptr;
    }
}
// clang-format on

Node* length_of(Builder& builder, const Scalars& vector) {
    return vector.size() == 1 ? builder.apply(Op::fabs, vector[0])
                              : builder.apply(Op::sqrt, dot(builder, vector, vector));
}

/// Empty if `code` is not a geometric function.
Scalars expand_geometric(Builder& builder, uint32_t code, const Operands& operands) {
    const Scalars& first = *operands[0];
    const auto each = [&](auto&& function) {
        return for_components(builder, operands, first.size(),
                              [&](auto x, auto y, auto, auto) { return function(x, y); });
    };
    const auto dot_of = [&](size_t a, size_t b) {
        return Expression(builder, dot(builder, *operands[a], *operands[b]));
    };
    switch (code) {
    case GLSLstd450Length:
        return {length_of(builder, first)};
    case GLSLstd450Distance:
        return {length_of(builder, each([](auto x, auto y) { return x - y; }))};
    case GLSLstd450Normalize:
        return each([scale = dot_of(0, 0)(Op::inverse_sqrt)](auto x, auto) { return x * scale; });
    case GLSLstd450FaceForward:
        return each([faces = dot_of(2, 1) < 0.0F](auto x, auto) { return faces.select(x, -x); });
    case GLSLstd450Reflect:
        return each([scale = dot_of(1, 0) * -2.0F](auto x, auto y) { return scale.multiply_add(y, x); });
    case GLSLstd450Refract: {
        const Expression ratio(builder, operands[2]->front());
        const Expression cosine = dot_of(1, 0);
        const Expression square = (ratio * ratio).multiply_add(cosine.multiply_add(cosine, -1.0F), 1.0F);
        const Expression scale = -ratio.multiply_add(cosine, square(Op::sqrt));
        return each([&](auto x, auto y) { return (square < 0.0F).select(0.0F, scale.multiply_add(y, ratio * x)); });
    }
    case GLSLstd450Cross: {
        // Unfused, so that parallel vectors give exactly zero.
        const auto term = [&](size_t a, size_t b) { return Expression(builder, first[a % 3]) * (*operands[1])[b % 3]; };
        Scalars result;
        for (size_t axis = 0; axis < 3; ++axis) {
            result.push_back(subtract_exactly(builder, term(axis + 1, axis + 2), term(axis + 2, axis + 1)));
        }
        return result;
    }
    default:
        return {};
    }
}

Node* determinant(Builder& builder, const Scalars& matrix, size_t side);

Node* cofactor(Builder& builder, const Scalars& matrix, size_t side, size_t column, size_t row) {
    Scalars rest;
    for (size_t index = 0; index < matrix.size(); ++index) {
        if (index / side != column && index % side != row) {
            rest.push_back(matrix[index]);
        }
    }
    Node* minor = determinant(builder, rest, side - 1);
    return (column + row) % 2 == 0 ? minor : builder.apply(Op::fneg, minor);
}

/// Laplace's expansion. The builder shares the minors that recur.
Node* determinant(Builder& builder, const Scalars& matrix, size_t side) {
    if (side == 1) {
        return matrix[0];
    }
    Scalars cofactors;
    for (size_t row = 0; row < side; ++row) {
        cofactors.push_back(cofactor(builder, matrix, side, 0, row));
    }
    return dot(builder, std::span(matrix).first(side), cofactors);
}

Scalars inverse(Builder& builder, const Scalars& matrix, size_t side) {
    Node* scale = builder.apply(Op::fdiv, builder.real(1), determinant(builder, matrix, side));
    Scalars result;
    for (size_t index = 0; index < matrix.size(); ++index) {
        result.push_back(builder.apply(Op::fmul, cofactor(builder, matrix, side, index % side, index / side), scale));
    }
    return result;
}

struct Packing {
    uint32_t pack;
    uint32_t unpack;
    uint32_t bits;
    float lowest;
    float scale; ///< 0 for halves.
};

constexpr Packing packings[] = {
    {GLSLstd450PackSnorm4x8, GLSLstd450UnpackSnorm4x8, 8, -1, 127},
    {GLSLstd450PackUnorm4x8, GLSLstd450UnpackUnorm4x8, 8, 0, 255},
    {GLSLstd450PackSnorm2x16, GLSLstd450UnpackSnorm2x16, 16, -1, 32767},
    {GLSLstd450PackUnorm2x16, GLSLstd450UnpackUnorm2x16, 16, 0, 65535},
    {GLSLstd450PackHalf2x16, GLSLstd450UnpackHalf2x16, 16, 0, 0},
};

Node* pack(Builder& builder, const Packing& packing, const Scalars& values) {
    Expression word(builder, builder.integer(0));
    for (uint32_t index = 0; index < values.size(); ++index) {
        const Expression value(builder, values[index]);
        const Expression field =
            packing.scale == 0
                ? value(Op::float_to_half)
                : (value.clamp(packing.lowest, 1.0F) * packing.scale)(Op::round_even)(Op::float_to_signed);
        word = word | (field & ((1U << packing.bits) - 1)) << (index * packing.bits);
    }
    return word;
}

Scalars unpack(const Packing& packing, Expression word) {
    Scalars values;
    for (uint32_t end = packing.bits; end <= 32; end += packing.bits) {
        const Expression field =
            (word << (32 - end))(packing.lowest < 0 ? Op::shift_right_signed : Op::shift_right, 32 - packing.bits);
        if (packing.scale == 0) {
            values.push_back(field(Op::half_to_float));
        } else {
            const Expression value = field(Op::signed_to_float) / packing.scale;
            values.push_back(packing.lowest < 0 ? value(Op::fmax, -1.0F) : value);
        }
    }
    return values;
}

/// One of the two results of modf or frexp.
Scalars split(Builder& builder, uint32_t code, const Operands& operands, bool second) {
    return for_components(builder, std::span(operands).first(1), operands[0]->size(), [&](auto x, auto, auto, auto) {
        if (code == GLSLstd450Frexp || code == GLSLstd450FrexpStruct) {
            return split_exponent(x, second);
        }
        return second ? x(Op::trunc) : subtract_exactly(builder, x, x(Op::trunc));
    });
}

/// Empty if `code` is not supported.
Scalars expand_function(Builder& builder, uint32_t code, const Operands& operands) {
    const Scalars& first = *operands[0];
    for (const Packing& packing : packings) {
        if (code == packing.pack || code == packing.unpack) {
            return code == packing.pack ? Scalars{pack(builder, packing, first)} : unpack(packing, {builder, first[0]});
        }
    }
    if (code == GLSLstd450Determinant || code == GLSLstd450MatrixInverse) {
        const size_t side = first.size() == 4 ? 2 : (first.size() == 9 ? 3 : 4);
        return code == GLSLstd450Determinant ? Scalars{determinant(builder, first, side)}
                                             : inverse(builder, first, side);
    }
    if (Scalars result = expand_geometric(builder, code, operands); !result.empty()) {
        return result;
    }
    Scalars result = for_components(builder, operands, first.size(), [&](auto x, auto y, auto z, auto) {
        return expand_component(builder, code, x, y, z);
    });
    std::erase(result, nullptr);
    return result;
}

} // namespace

void Translator::translate_extended(const Instruction& instruction) {
    const std::string_view set = module_.definition(instruction[0]).text(0);
    if (set.starts_with("NonSemantic.") || set.find("DebugInfo") != std::string_view::npos) {
        return;
    }
    if (set != "GLSL.std.450") {
        module_.refuse(instruction);
    }
    const uint32_t code = instruction[1];
    Operands operands;
    for (const Id id : instruction.operands.subspan(2)) {
        operands.push_back(&scalars(id));
    }
    Scalars result;
    if (code >= GLSLstd450InterpolateAtCentroid && code <= GLSLstd450InterpolateAtOffset) {
        constexpr Op ops[] = {Op::interpolate_at_centroid, Op::interpolate_at_sample, Op::interpolate_at_offset};
        const Pointer& pointer = item(instruction[2]).pointer;
        if (pointer.variable != nullptr) {
            result = interpolate(ops[code - GLSLstd450InterpolateAtCentroid], pointer,
                                 operands.size() > 1 ? *operands[1] : Scalars());
        }
    } else if (code == GLSLstd450Modf || code == GLSLstd450Frexp) {
        result = split(builder_, code, operands, false);
        store(item(instruction[3]).pointer, split(builder_, code, operands, true));
    } else if (code == GLSLstd450ModfStruct || code == GLSLstd450FrexpStruct) {
        result = split(builder_, code, operands, false);
        std::ranges::copy(split(builder_, code, operands, true), std::back_inserter(result));
    } else {
        result = expand_function(builder_, code, operands);
    }
    if (result.empty()) {
        module_.refuse(instruction);
    }
    define(instruction, std::move(result));
}

} // namespace pgfx::ir::spirv
