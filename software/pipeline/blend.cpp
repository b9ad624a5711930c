#include "pipeline/blend.hpp"

namespace pgfx::software {
namespace {

using namespace jit;

constexpr size_t alpha = 3;

Value clamp_to_format(pgfx_format format, Value value) {
    const pgfx_numeric numeric = pgfx_describe_format(format)->numeric;
    if (numeric == PGFX_NUMERIC_FLOAT || numeric == PGFX_NUMERIC_UFLOAT) {
        return value;
    }
    return clamp(value, numeric == PGFX_NUMERIC_SNORM ? -1.0F : 0.0F, 1.0F);
}

struct Blender {
    pgfx_format format;
    Channels source;
    Channels destination;
    Value constant;

    Value constant_channel(size_t channel) const {
        return clamp_to_format(format, load_constant(f32, constant + 4 * channel));
    }

    Value one_minus(Value value) const {
        const bool may_exceed_one = pgfx_describe_format(format)->numeric == PGFX_NUMERIC_SNORM;
        return may_exceed_one ? min(1.0F - value, 1.0F) : 1.0F - value;
    }

    // Empty for a factor of one.
    Value factor(pgfx_blend_factor which, size_t channel) const {
        switch (which) {
        case PGFX_FACTOR_SOURCE:
            return source[channel];
        case PGFX_FACTOR_ONE_MINUS_SOURCE:
            return one_minus(source[channel]);
        case PGFX_FACTOR_DESTINATION:
            return destination[channel];
        case PGFX_FACTOR_ONE_MINUS_DESTINATION:
            return one_minus(destination[channel]);
        case PGFX_FACTOR_SOURCE_ALPHA:
            return source[alpha];
        case PGFX_FACTOR_ONE_MINUS_SOURCE_ALPHA:
            return one_minus(source[alpha]);
        case PGFX_FACTOR_DESTINATION_ALPHA:
            return destination[alpha];
        case PGFX_FACTOR_ONE_MINUS_DESTINATION_ALPHA:
            return one_minus(destination[alpha]);
        case PGFX_FACTOR_CONSTANT:
            return constant_channel(channel);
        case PGFX_FACTOR_ONE_MINUS_CONSTANT:
            return one_minus(constant_channel(channel));
        case PGFX_FACTOR_SOURCE_ALPHA_SATURATE:
            return channel == alpha ? Value() : min(source[alpha], 1.0F - destination[alpha]);
        default:
            return {};
        }
    }

    // `sum + value * factor`, where an empty sum is zero.
    Value add_term(Value sum, Value value, pgfx_blend_factor which, size_t channel) const {
        if (which == PGFX_FACTOR_ZERO) {
            return sum;
        }
        const Value weight = factor(which, channel);
        if (weight.empty()) {
            return sum.empty() ? value : sum + value;
        }
        return sum.empty() ? value * weight : fma(value, weight, sum);
    }

    Value apply(const pgfx_blend_equation& equation, size_t channel) const {
        const Value from = source[channel];
        const Value onto = destination[channel];
        if (equation.op == PGFX_BLEND_MIN || equation.op == PGFX_BLEND_MAX) {
            return equation.op == PGFX_BLEND_MIN ? min(from, onto) : max(from, onto);
        }
        Value sum = add_term({}, equation.op == PGFX_BLEND_REVERSE_SUBTRACT ? -from : from, equation.source, channel);
        sum = add_term(sum, equation.op == PGFX_BLEND_SUBTRACT ? -onto : onto, equation.destination, channel);
        return sum.empty() ? from.builder().constant(f32_lanes, 0) : sum;
    }
};

} // namespace

Channels blend(const pgfx_color_target& target, const Channels& source, const Channels& destination, Value constant) {
    Blender blender{target.format, source, destination, constant};
    for (Value& channel : blender.source) {
        channel = clamp_to_format(target.format, channel);
    }
    Channels result;
    for (size_t channel = 0; channel < pgfx_describe_format(target.format)->channels; ++channel) {
        result[channel] = blender.apply(channel == alpha ? target.alpha : target.color, channel);
    }
    return result;
}

} // namespace pgfx::software
