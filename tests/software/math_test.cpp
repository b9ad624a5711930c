#include "jit/math.hpp"
#include "jit_support.hpp"

#include <cmath>

namespace pgfx::software::test {
namespace {

constexpr size_t point_count = 8192;
constexpr float infinity = std::numeric_limits<float>::infinity();

/// The error allowed at x is `absolute`, or `ulps` plus `ulps_per_x` times |x| units in the last place.
struct Bound {
    const char* name;
    jit::Value (*function)(jit::Value);
    double (*reference)(double);
    float low;
    float high;
    double ulps;
    double ulps_per_x = 0;
    double absolute = 0;
};

// Vulkan's bounds for the first seven. It allows the rest far more than they get here.
const std::array<Bound, 13> bounds = {{
    {"inverse_sqrt", jit::inverse_sqrt, [](double x) { return 1 / std::sqrt(x); }, 1e-37F, 1e38F, 2},
    {"exp2", jit::exp2, std::exp2, -125, 127.9F, 3, 2},
    {"exp2 near 0", jit::exp2, std::exp2, -1, 1, 3, 2},
    {"exp", jit::exp, std::exp, -87, 88, 3, 2},
    {"log2", jit::log2, std::log2, 1e-37F, 1e38F, 3, 0, 0x1p-21},
    {"log2 near 1", jit::log2, std::log2, 0.2F, 5, 3, 0, 0x1p-22},
    {"log", jit::log, std::log, 1e-5F, 1e5F, 3, 0, 0x1p-22},
    {"sin", jit::sin, std::sin, -1000, 1000, 4},
    {"cos", jit::cos, std::cos, -1000, 1000, 4},
    {"tan", jit::tan, std::tan, -10, 10, 8},
    {"asin", jit::asin, std::asin, -1, 1, 8},
    {"acos", jit::acos, std::acos, -1, 1, 8},
    {"atan", jit::atan, std::atan, -20, 20, 8},
}};

double ulp_of(double value) {
    return value == 0 ? 0 : std::ldexp(1.0, std::ilogb(value) - 23);
}

/// Half of them evenly spread, and half spread over the magnitudes.
Column points_between(float low, float high) {
    std::mt19937 random(1);
    Column points = {bits_of(low), bits_of(high)};
    const uint32_t least = bits_of(low > 0 ? low : 1e-10F);
    while (points.size() < point_count) {
        points.push_back(bits_of(std::uniform_real_distribution(low, high)(random)));
        const float size = float_of(std::uniform_int_distribution(least, bits_of(high))(random));
        points.push_back(bits_of(-size >= low && random() % 2 == 0 ? -size : size));
    }
    return points;
}

Column evaluate(jit::Value (*function)(jit::Value), const Column& inputs) {
    return run_everywhere({inputs}, [&](const Values& x, jit::Value) { return Values{function(as_float(x[0]))}; })[0];
}

Column evaluate(jit::Value (*function)(jit::Value, jit::Value), const Column& first, const Column& second) {
    return run_everywhere({first, second}, [&](const Values& x, jit::Value) {
        return Values{function(as_float(x[0]), as_float(x[1]))};
    })[0];
}

float at(jit::Value (*function)(jit::Value), float x) {
    return float_of(evaluate(function, Column(lane_count, bits_of(x)))[0]);
}

double half_value(uint32_t bits) {
    const int exponent = static_cast<int>(bits >> 10) & 31;
    const double size = std::ldexp((bits & 1023) + (exponent != 0 ? 1024 : 0), std::max(exponent, 1) - 25);
    return (bits & 0x8000) != 0 ? -size : size;
}

} // namespace

BOOST_AUTO_TEST_SUITE(math)

BOOST_AUTO_TEST_CASE(functions_stay_within_their_bounds) {
    for (const Bound& bound : bounds) {
        const Column points = points_between(bound.low, bound.high);
        const Column results = evaluate(bound.function, points);
        for (size_t index = 0; index < points.size(); ++index) {
            const double x = float_of(points[index]);
            const double expected = bound.reference(x);
            const double allowed = (bound.ulps + bound.ulps_per_x * std::abs(x)) * ulp_of(expected);
            if (!(std::abs(float_of(results[index]) - expected) <= std::max(allowed, bound.absolute))) {
                BOOST_ERROR(bound.name << " of " << x << " is off by "
                                       << (float_of(results[index]) - expected) / ulp_of(expected) << " ulps");
                break;
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(pow_and_atan2_follow_the_c_library) {
    const Column bases = points_between(0.01F, 4);
    Column exponents = points_between(-16, 16);
    Column rises = exponents;
    std::ranges::reverse(exponents);
    const Column powers = evaluate(jit::pow, bases, exponents);
    const Column angles = evaluate(jit::atan2, rises, exponents);
    double worst_power = 0;
    double worst_angle = 0;
    for (size_t index = 0; index < bases.size(); ++index) {
        const double y = float_of(exponents[index]);
        const double power = std::pow(float_of(bases[index]), y);
        const double angle = std::atan2(float_of(rises[index]), y);
        const double allowed = 3 + 5 * std::abs(std::log2(power));
        worst_power = std::max(worst_power, std::abs(float_of(powers[index]) - power) / ulp_of(power) / allowed);
        worst_angle = std::max(worst_angle, std::abs(float_of(angles[index]) - angle) / ulp_of(angle));
    }
    BOOST_TEST(worst_power <= 1);
    BOOST_TEST(worst_angle <= 8);
}

BOOST_AUTO_TEST_CASE(plain_cases_are_exact) {
    BOOST_TEST(at(jit::exp2, 10) == 1024);
    BOOST_TEST(at(jit::exp2, -infinity) == 0);
    BOOST_TEST(at(jit::exp2, 128) == infinity);
    BOOST_TEST(at(jit::log2, 0.125F) == -3);
    BOOST_TEST(at(jit::log2, 0) == -infinity);
    BOOST_TEST(at(jit::log2, infinity) == infinity);
    BOOST_TEST(std::isnan(at(jit::log2, -1)));
    BOOST_TEST(at(jit::cos, 0) == 1);
    BOOST_TEST(std::abs(at(jit::sin, 1e30F)) <= 1);
    BOOST_TEST(evaluate(jit::pow, Column(lane_count, 0), Column(lane_count, bits_of(0.01F)))[0] == 0U);
}

BOOST_AUTO_TEST_CASE(every_half_converts_exactly_and_ties_round_to_even) {
    Column halves;
    Column midpoints;
    for (uint32_t bits = 0; bits < 0x10000; ++bits) {
        halves.push_back(bits | 0xABCD0000);
        midpoints.push_back(bits_of(static_cast<float>((half_value(bits) + half_value(bits + 1)) / 2)));
    }
    const std::vector<Column> results = run_everywhere({halves, midpoints}, [](const Values& x, jit::Value) {
        return Values{half_to_float(x[0]), float_to_half(as_float(x[1])), float_to_half(as_float(x[1] - 1)),
                      float_to_half(as_float(x[0] << 16))};
    });
    uint32_t wrong = 0;
    for (uint32_t bits = 0; bits < 0x10000; ++bits) {
        const float value = float_of(results[0][bits]);
        if ((bits & 0x7FFF) >= 0x7C00) {
            wrong += (bits & 0x3FF) == 0 ? !std::isinf(value) : !std::isnan(value);
        } else {
            wrong += value != half_value(bits) || results[1][bits] != ((bits + 1) & ~1U) || results[2][bits] != bits;
        }
    }
    BOOST_TEST(wrong == 0U);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace pgfx::software::test
