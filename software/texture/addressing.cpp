#include "texture/addressing.hpp"

#include <bit>

namespace pgfx::software {

namespace {

using namespace jit;

constexpr uint32_t sign_bit = 0x80000000;
constexpr float below_one = 1 - 0x1p-24F;

/// A clamped coordinate this far out stays outside with any offset, and still fits fixed point.
constexpr float far_outside = 128;

Value flip(Value number, Value sign) {
    return as_float(as_int(number) ^ sign);
}

Value modulo(Value number, Value divisor) {
    const Value quotient = to_int(floor((to_float(number) + 0.5F) / to_float(divisor)));
    return min_unsigned(number - quotient * divisor, divisor - 1);
}

void reduce_axis(const Routine& routine, SamplePoint& point, uint32_t axis, Value coordinate) {
    const bool always_linear = point.linear && point.nearest.empty();
    pgfx_address_mode& mode = point.address[axis];
    Value& position = point.position[axis];
    mode = routine.state.address[axis];
    if (mode == PGFX_ADDRESS_REPEAT) {
        // Just below a whole number, the difference rounds up to 1.
        position = coordinate - floor(coordinate);
        position = always_linear ? position : min(position, below_one);
    } else if (mode == PGFX_ADDRESS_MIRROR) {
        position = coordinate - 2.0F * round_even(coordinate * 0.5F);
        // A linear filter is symmetric, so the mirror image can be folded onto the original.
        if (always_linear && !routine.variant.has_offset && !routine.variant.is_gather()) {
            position = abs(position);
            mode = PGFX_ADDRESS_CLAMP;
        }
    } else if (mode == PGFX_ADDRESS_CLAMP && !routine.variant.has_offset) {
        position = clamp(coordinate, 0.0F, 1.0F);
    } else {
        position = clamp(coordinate, -far_outside, far_outside);
    }
    point.plain = point.plain && (mode == PGFX_ADDRESS_REPEAT || mode == PGFX_ADDRESS_CLAMP);
}

} // namespace

SamplePoint make_sample_point(const Routine& routine, const Coordinates& coordinates, Value magnified) {
    const ViewClass& image = routine.image;
    SamplePoint point{.linear = routine.state.linear_min || routine.state.linear_mag};
    if (routine.state.linear_min != routine.state.linear_mag) {
        point.nearest = routine.state.linear_min ? magnified : ~magnified;
    }
    point.plain = point.linear && point.nearest.empty() && !routine.variant.has_offset;
    if (image.is_array()) {
        const Value layer = routine.operand(f32_lanes, offsetof(ImageCall, coordinates), image.sample_axes());
        const Value last = to_float(routine.view_field(i32, offsetof(ImageView, array_size)) - 1);
        point.layer = round_to_int(clamp(layer, 0.0F, last)) * (image.is_cube() ? 6 : 1);
    }
    if (image.is_cube()) {
        const CubeFace face(coordinates);
        const Coordinates projected = face.project(coordinates);
        point.face = face.number();
        for (uint32_t axis = 0; axis < 2; ++axis) {
            point.position[axis] = clamp(fma(projected[axis], 0.5F / projected[2], 0.5F), 0.0F, below_one);
            point.address[axis] = PGFX_ADDRESS_CLAMP;
        }
        return point;
    }
    for (uint32_t axis = 0; axis < image.axes(); ++axis) {
        reduce_axis(routine, point, axis, coordinates[axis]);
        if (routine.variant.has_offset) {
            point.offset[axis] = routine.operand(i32_lanes, offsetof(ImageCall, offset), axis);
        }
    }
    return point;
}

AxisPosition locate_on_axis(const SamplePoint& point, uint32_t axis, Value size, uint32_t bits) {
    const Value position = point.position[axis];
    AxisPosition result{.texel = to_int(floor(position * to_float(size)))};
    if (point.linear) {
        const auto one = static_cast<float>(1U << bits);
        // Adding this leaves a small number in the low bits of the sum, in fixed point.
        const float rounder = 0x1.8p23F / one;
        Value fixed = point.plain
                          ? as_int(fma(position, to_float(size), rounder - 0.5F)) - std::bit_cast<int32_t>(rounder)
                          : round_to_int(fma(position * one, to_float(size), -one / 2));
        if (!point.nearest.empty()) {
            fixed = select(point.nearest, result.texel << bits, fixed);
        }
        result = {shift_right_signed(fixed, bits), fixed & ((1U << bits) - 1)};
    }
    if (!point.offset[axis].empty()) {
        result.texel = result.texel + point.offset[axis];
    }
    return result;
}

Value wrap_texel(const SamplePoint& point, uint32_t axis, Value texel, Value size) {
    if (point.address[axis] == PGFX_ADDRESS_MIRROR) {
        const Value place = modulo(texel, size + size);
        return min(place, size + size - 1 - place);
    }
    if (point.address[axis] != PGFX_ADDRESS_REPEAT) {
        return clamp(texel, 0, size - 1);
    }
    if (!point.offset[axis].empty()) {
        return modulo(texel, size);
    }
    return min_unsigned(select(texel < size, texel, 0), size - 1);
}

CubeFace::CubeFace(const Coordinates& direction) {
    const auto& [x, y, z] = direction;
    is_z_ = abs(z) >= max(abs(x), abs(y));
    is_y_ = (abs(y) >= abs(x)) & ~is_z_;
    sign_ = resize_signed(select(is_z_, z, select(is_y_, y, x)) < 0.0F, Scalar::i32) & sign_bit;
}

Value CubeFace::number() const {
    return (resize(is_z_, Scalar::i32) << 2) | (resize(is_y_, Scalar::i32) << 1) | (sign_ >> 31);
}

Coordinates CubeFace::project(const Coordinates& vector) const {
    const auto& [x, y, z] = vector;
    return {select(is_y_, x, flip(select(is_z_, x, -z), sign_)), select(is_y_, flip(z, sign_), -y),
            flip(select(is_z_, z, select(is_y_, y, x)), sign_)};
}

CubeTexel cross_cube_edge(const CubeTexel& texel, Value size) {
    // The direction of the texel's centre, in half texels. Past an edge it is longest along the next face's axis.
    const Value s = to_float(texel.x + texel.x + 1 - size);
    const Value t = to_float(texel.y + texel.y + 1 - size);
    const Value sign = texel.face << 31;
    const Value outwards = flip(broadcast(to_float(size)), sign);
    const Value is_x = texel.face < 2;
    const Value is_z = texel.face > 3;
    const Coordinates direction = {select(is_x, outwards, select(is_z, flip(s, sign), s)),
                                   select(is_x | is_z, -t, outwards),
                                   select(is_z, outwards, flip(select(is_x, -s, t), sign))};
    const CubeFace face(direction);
    const Coordinates projected = face.project(direction);
    const auto texel_at = [&](Value centre) {
        return clamp(shift_right_signed(to_int(centre) + size - 1, 1), 0, size - 1);
    };
    return {texel_at(projected[0]), texel_at(projected[1]), face.number()};
}

} // namespace pgfx::software
