#include "plan.hpp"

#include "dice.hpp"
#include "proxy.hpp"

#include <algorithm>
#include <numeric>

namespace random_programs {
namespace {

constexpr pgfx_format depth_formats[] = {PGFX_FORMAT_D16_UNORM, PGFX_FORMAT_D32_FLOAT, PGFX_FORMAT_D32_FLOAT_S8_UINT,
                                         PGFX_FORMAT_D32_FLOAT_S8_UINT};

// The formats that programs use most come up most.
pgfx_format color_format(Dice& dice, pgfx_format_abilities abilities, pgfx_scalar_type type) {
    for (int attempt = 0; attempt < 200; ++attempt) {
        const pgfx_format format =
            dice.one_in(3) ? dice.one_of({PGFX_FORMAT_RGBA8_UNORM, PGFX_FORMAT_BGRA8_UNORM, PGFX_FORMAT_RGBA8_SRGB})
                           : dice.up_to(PGFX_FORMAT_RG11B10_UFLOAT);
        if (can(format, abilities) && scalar_type_of(format) == type) {
            return format;
        }
    }
    return PGFX_FORMAT_RGBA8_UNORM;
}

// A pass may load and store a texel that it doesn't draw, which need not keep a NaN's bits, a subnormal or the lesser
// code for -1. Only a multisampled texture can't hold those, since nothing is uploaded to it.
bool is_exact(const Target& target) {
    return target.samples > 1 || std::ranges::none_of(target.colors, [](pgfx_format format) {
               const pgfx_numeric numeric = pgfx_describe_format(format)->numeric;
               return numeric == PGFX_NUMERIC_FLOAT || numeric == PGFX_NUMERIC_UFLOAT || numeric == PGFX_NUMERIC_SNORM;
           });
}

Target make_target(Dice& dice) {
    Target target{.samples = dice.one_in(4) ? 4U : 1U};
    const pgfx_format_abilities abilities = PGFX_CAN_ATTACH | (target.samples > 1 ? PGFX_CAN_MULTISAMPLE : 0);
    const pgfx_scalar_type type =
        dice.one_of({PGFX_SCALAR_FLOAT, PGFX_SCALAR_FLOAT, PGFX_SCALAR_UINT, PGFX_SCALAR_SINT});
    const uint32_t present = dice.one_of({0U, 1U, 1U, 1U, 1U, 2U, 3U, 3U});
    for (uint32_t index = 0; index < target.colors.size(); ++index) {
        target.colors[index] = (present >> index & 1) != 0 ? color_format(dice, abilities, type) : PGFX_FORMAT_NONE;
    }
    target.depth = present == 0 || dice.one_in(2) ? dice.among(depth_formats) : PGFX_FORMAT_NONE;
    target.width = dice.one_in(6) ? dice.between(63, 70) : dice.between(1, 16);
    target.height = dice.between(1, 16);
    return target;
}

} // namespace

pgfx_scalar_type scalar_type_of(pgfx_format format) {
    const pgfx_numeric numeric = pgfx_describe_format(format)->numeric;
    if (numeric == PGFX_NUMERIC_UINT) {
        return PGFX_SCALAR_UINT;
    }
    return numeric == PGFX_NUMERIC_SINT ? PGFX_SCALAR_SINT : PGFX_SCALAR_FLOAT;
}

bool can(pgfx_format format, pgfx_format_abilities abilities) {
    return format < PGFX_FORMAT_COUNT && format != PGFX_FORMAT_NONE &&
           (proxy_controls().capabilities.abilities[format] & abilities) == abilities;
}

Plan make_plan(uint64_t seed, uint32_t length) {
    // Any twelve seeds in a row have every pair of these.
    constexpr Restraint restraints[] = {Restraint::none, Restraint::exact, Restraint::exact, Restraint::safe};
    constexpr Weather weathers[] = {Weather::losses, Weather::calm, Weather::out_of_memory};
    Dice dice(seed);
    Plan plan{seed, std::vector<uint32_t>(length), length, restraints[seed % 4], weathers[seed % 3]};
    std::iota(plan.steps.begin(), plan.steps.end(), 0);
    plan.bare = plan.weather != Weather::calm;
    plan.mischief = dice.between(30, 120) / (plan.restraint == Restraint::none ? 3 : 1);
    while (plan.targets.size() < 2) {
        if (const Target target = make_target(dice); plan.restraint != Restraint::exact || is_exact(target)) {
            plan.targets.push_back(target);
        }
    }
    plan.formats = {color_format(dice, PGFX_CAN_SAMPLE, PGFX_SCALAR_FLOAT),
                    color_format(dice, PGFX_CAN_SAMPLE, PGFX_SCALAR_UINT), PGFX_FORMAT_R32_UINT};
    for (const Target& target : plan.targets) {
        for (const pgfx_format format : {target.colors[0], target.colors[1], target.depth}) {
            if (format != PGFX_FORMAT_NONE) {
                plan.formats.push_back(format);
            }
        }
    }
    return plan;
}

std::string describe(const Plan& plan) {
    constexpr const char* restraints[] = {"exact work", "any safe work", "any work on the mock"};
    constexpr const char* weathers[] = {"no faults", "out of memory", "losses"};
    return std::string(restraints[static_cast<int>(plan.restraint)]) + ", " + weathers[static_cast<int>(plan.weather)];
}

} // namespace random_programs
