#include "texture/level_of_detail.hpp"

#include "texture/addressing.hpp"
#include "texture/texel_access.hpp"

namespace pgfx::software {

namespace {

using namespace jit;

/// A pixel's place in the texture, and how that changes to the next pixel across and down.
struct Footprint {
    Coordinates origin;
    std::array<Coordinates, 2> steps;
    bool in_pairs = false; // Then the first steps alternate between across and down, and the second are the reverse.
};

Value swap_pairs(Value pairs) {
    return shuffle(pairs, std::array{1, 0, 3, 2, 5, 4, 7, 6});
}

/// Two lanes of each quad, as pairs.
Value pick_pairs(Value lanes, int first, int second) {
    std::array<int, lane_count / 2> picks{};
    for (size_t pair = 0; pair < quad_of_pair.size(); ++pair) {
        picks[2 * pair] = 4 * quad_of_pair[pair] + first;
        picks[2 * pair + 1] = 4 * quad_of_pair[pair] + second;
    }
    return shuffle(lanes, picks);
}

Footprint find_footprint(const Routine& routine, const Coordinates& coordinates) {
    Footprint footprint{.origin = coordinates, .in_pairs = routine.variant.op != RoutineOp::sample_gradient};
    for (uint32_t axis = 0; axis < routine.image.sample_axes(); ++axis) {
        if (footprint.in_pairs) {
            footprint.origin[axis] = pick_pairs(coordinates[axis], 0, 0);
            footprint.steps[0][axis] = pick_pairs(coordinates[axis], 1, 2) - footprint.origin[axis];
            footprint.steps[1][axis] = swap_pairs(footprint.steps[0][axis]);
        } else {
            footprint.steps[0][axis] = routine.operand(f32_lanes, offsetof(ImageCall, gradient_x), axis);
            footprint.steps[1][axis] = routine.operand(f32_lanes, offsetof(ImageCall, gradient_y), axis);
        }
    }
    return footprint;
}

/// In texels of the first level.
Value squared_length(const Routine& routine, const Coordinates& origin, Coordinates step) {
    if (routine.image.is_cube()) {
        const CubeFace face(origin);
        const Coordinates at = face.project(origin);
        const Coordinates change = face.project(step);
        const Value inverse = 1.0F / at[2];
        for (uint32_t axis = 0; axis < 2; ++axis) {
            step[axis] = (change[axis] - at[axis] * inverse * change[2]) * (0.5F * inverse);
        }
    }
    const LevelValues first_level = load_level(routine.view);
    Value sum;
    for (uint32_t axis = 0; axis < routine.image.axes(); ++axis) {
        const Value texels = step[axis] * to_float(broadcast(first_level.size[axis], step[axis].type().lanes));
        sum = sum.empty() ? texels * texels : fma(texels, texels, sum);
    }
    return sum;
}

/// log2(sqrt(x)) to within 1/256, and exactly at powers of two. A float's bits are its logarithm, but for a bow.
Value log2_of_root(Value x) {
    const Value bits = as_int(abs(x)); // The sign of a NaN depends on the order of the operands that made it.
    const Value fraction = to_float(bits & 0x7FFFFF);
    const Value straight = to_float(bits - 0x3F800000) * 0x1p-24F;
    constexpr float bow = 0.346555F;
    return fma(fraction, fma(fraction, -bow * 0x1p-47F, bow * 0x1p-24F), straight);
}

Value lod_from_footprint(const Routine& routine, const Footprint& footprint, LevelOfDetail& result) {
    const Value across = squared_length(routine, footprint.origin, footprint.steps[0]);
    const Value down =
        footprint.in_pairs ? swap_pairs(across) : squared_length(routine, footprint.origin, footprint.steps[1]);
    const Value longer = max(across, down);
    if (!routine.state.anisotropic) {
        return log2_of_root(longer);
    }
    // Taps closer together than a texel would add nothing.
    const Value ratio =
        clamp(sqrt(longer / max(min(across, down), 1.0F)), 1.0F, routine.sampler_field(offsetof(Sampler, anisotropy)));
    constexpr float rounding_noise = 1.0F / 64;
    result.tap_count = ceil(ratio - rounding_noise);
    for (uint32_t axis = 0; axis < routine.image.sample_axes(); ++axis) {
        result.long_axis[axis] = select(across > down, footprint.steps[0][axis], footprint.steps[1][axis]);
    }
    return log2_of_root(longer / (ratio * ratio));
}

} // namespace

LevelOfDetail choose_level(const Routine& routine, const Coordinates& coordinates) {
    const RoutineVariant& variant = routine.variant;
    const Value given = routine.operand(variant.lod_per_lane ? f32_lanes : f32, offsetof(ImageCall, lod));
    LevelOfDetail result{.unclamped = given};
    if (variant.op != RoutineOp::sample_lod) {
        result.unclamped = lod_from_footprint(routine, find_footprint(routine, coordinates), result);
    }
    if (variant.op == RoutineOp::sample_bias) {
        result.unclamped = (variant.lod_per_lane ? spread_over_quads(result.unclamped) : result.unclamped) + given;
    }

    const Value lowest = routine.sampler_field(offsetof(Sampler, min_lod));
    const Value highest = routine.sampler_field(offsetof(Sampler, max_lod));
    result.magnified = clamp(result.unclamped, lowest, highest) <= 0.0F;
    if (!routine.image.mipmapped) {
        return result;
    }
    const Value last = routine.view_field(f32, offsetof(ImageView, last_level));
    const Value lod = clamp(result.unclamped, min(lowest, last), min(highest, last));
    if (routine.state.linear_mip) {
        const Value fixed = round_to_int(lod * (1U << weight_bits));
        result.level = fixed >> weight_bits;
        result.next_weight = fixed & ((1U << weight_bits) - 1);
    } else {
        result.level = to_int(ceil(lod - 0.5F));
    }
    return result;
}

} // namespace pgfx::software
