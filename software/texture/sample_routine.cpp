// The routines that have a sampler: samples, gathers and the query of a level of detail.
#include "texture/packed_filter.hpp"

namespace pgfx::software {

namespace {

using namespace jit;

Channels filter_at(const Routine& routine, const Coordinates& coordinates, const LevelOfDetail& lod) {
    const SamplePoint point = make_sample_point(routine, coordinates, spread_over_quads(lod.magnified));
    return can_filter_packed(routine) ? filter_packed(routine, point, lod) : filter_in_floats(routine, point, lod);
}

Channels filter_anisotropic(const Routine& routine, const Coordinates& coordinates, const LevelOfDetail& lod) {
    Builder& builder = routine.builder();
    const Value count = spread_over_quads(lod.tap_count);
    const Value spacing = spread_over_quads(1.0F / lod.tap_count);
    const Variable tap(builder.constant(f32, 0));
    const ChannelVariables sum(builder, routine.image.format);
    const auto add_tap = [&] {
        const Value along = fma(tap.get() + 0.5F, spacing, -0.5F);
        Coordinates moved;
        for (uint32_t axis = 0; axis < routine.image.sample_axes(); ++axis) {
            const Value long_axis = select(lod.tap_count > 1.0F, lod.long_axis[axis], 0.0F);
            moved[axis] = fma(along, spread_over_quads(long_axis), coordinates[axis]);
        }
        const Channels color = filter_at(routine, moved, lod);
        Channels total = sum.get();
        for (uint32_t channel = 0; channel < 4; ++channel) {
            total[channel] = select(tap.get() < count, total[channel] + color[channel], total[channel]);
        }
        sum.set(total);
        tap.set(tap.get() + 1.0F);
    };
    builder.while_loop([&] { return any(tap.get() < lod.tap_count); }, add_tap);
    Channels mean = sum.get();
    for (Value& channel : mean) {
        channel = channel / count;
    }
    return mean;
}

Channels gather_texels(const Routine& routine, const Coordinates& coordinates) {
    const size_t channel = static_cast<size_t>(routine.variant.op) - static_cast<size_t>(RoutineOp::gather_red);
    const std::vector<Channels> texels =
        read_neighborhood(routine, make_sample_point(routine, coordinates, {}), load_level(routine.view)).texels;
    return {texels[2][channel], texels[3][channel], texels[1][channel], texels[0][channel]};
}

Channels query_lod(const Routine& routine, const LevelOfDetail& lod) {
    const Value zero = routine.builder().constant(f32, 0);
    Value level = lod.level.empty() ? zero : to_float(lod.level);
    if (!lod.next_weight.empty()) {
        level = level + to_float(lod.next_weight) * (1.0F / (1U << weight_bits));
    }
    return {spread_over_quads(level), spread_over_quads(lod.unclamped), zero, zero};
}

} // namespace

void emit_sample_routine(const Routine& routine) {
    Coordinates coordinates;
    for (uint32_t axis = 0; axis < routine.image.sample_axes(); ++axis) {
        coordinates[axis] = routine.operand(f32_lanes, offsetof(ImageCall, coordinates), axis);
    }
    if (routine.variant.is_gather()) {
        routine.give(gather_texels(routine, coordinates));
        return;
    }
    const LevelOfDetail lod = choose_level(routine, coordinates);
    if (routine.variant.op == RoutineOp::query_lod) {
        routine.give(query_lod(routine, lod));
    } else if (lod.tap_count.empty()) {
        routine.give(filter_at(routine, coordinates, lod));
    } else {
        routine.give(filter_anisotropic(routine, coordinates, lod));
    }
}

} // namespace pgfx::software
