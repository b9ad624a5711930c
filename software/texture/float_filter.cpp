#include "texture/float_filter.hpp"

namespace pgfx::software {

namespace {

using namespace jit;

constexpr float weight_unit = 1.0F / (1U << weight_bits);

/// The channels that differ among texels; the rest are constants.
uint32_t varying_channels(const Routine& routine) {
    return routine.variant.compare ? 1 : pgfx_describe_format(routine.image.format)->channels;
}

Channels blend(const Routine& routine, Channels first, const Channels& second, Value weight) {
    const pgfx_numeric numeric = pgfx_describe_format(routine.image.format)->numeric;
    const bool may_be_infinite =
        !routine.variant.compare && (numeric == PGFX_NUMERIC_FLOAT || numeric == PGFX_NUMERIC_UFLOAT);
    for (uint32_t channel = 0; channel < varying_channels(routine); ++channel) {
        const Value a = first[channel];
        const Value b = second[channel];
        first[channel] =
            may_be_infinite ? select(weight > 0.0F, fma(weight, b, (1.0F - weight) * a), a) : fma(weight, b - a, a);
    }
    return first;
}

Value compare_depth(const Routine& routine, Value depth) {
    Value reference = routine.operand(f32_lanes, offsetof(ImageCall, reference));
    if (pgfx_describe_format(routine.image.format)->numeric == PGFX_NUMERIC_UNORM) {
        reference = clamp(reference, 0.0F, 1.0F);
    }
    const auto outcome = [&](size_t order) {
        return routine.sampler_field(offsetof(Sampler, comparison) + order * sizeof(float));
    };
    return select(reference < depth, outcome(0), select(equal(reference, depth), outcome(1), outcome(2)));
}

/// `in_border` may be empty.
Channels read_texel(const Routine& routine, Value index, Value in_border) {
    const pgfx_format format = routine.image.format;
    const Value data = routine.view_field(pointer, offsetof(ImageView, data));
    Channels texel = decode_texel(format, load_texels(format, data, index));
    for (uint32_t channel = 0; !in_border.empty() && channel < varying_channels(routine); ++channel) {
        const Value border = routine.sampler_field(offsetof(Sampler, border) + channel * sizeof(float));
        texel[channel] = select(in_border, is_integer(format) ? to_int(border) : border, texel[channel]);
    }
    if (routine.variant.compare && !is_integer(format)) {
        texel[0] = compare_depth(routine, texel[0]);
    }
    return texel;
}

/// The two texels on each axis, before wrapping.
using AxisTexels = std::array<std::array<Value, 2>, 3>;

Value slice_of(const SamplePoint& point, Value face) {
    if (face.empty()) {
        return point.layer;
    }
    return point.layer.empty() ? face : point.layer + face;
}

Channels read_wrapped(const Routine& routine, const SamplePoint& point, const LevelValues& level,
                      const AxisTexels& texels, uint32_t corner) {
    Coordinates position = {Value(), Value(), slice_of(point, point.face)};
    Value in_border;
    for (uint32_t axis = 0; axis < routine.image.axes(); ++axis) {
        const Value texel = texels[axis][(corner >> axis) & 1];
        position[axis] = wrap_texel(point, axis, texel, level.size[axis]);
        if (point.address[axis] == PGFX_ADDRESS_BORDER) {
            const Value moved = not_equal(position[axis], texel);
            in_border = in_border.empty() ? moved : in_border | moved;
        }
    }
    return read_texel(routine, level.index_of(position[0], position[1], position[2]), in_border);
}

/// At a cube's corner only three texels meet, and the fourth is their mean.
void fill_cube_corners(const Routine& routine, std::vector<Channels>& texels, const std::array<Value, 4>& missing) {
    Builder& builder = routine.builder();
    std::vector<ChannelVariables> variables;
    for (const Channels& texel : texels) {
        variables.emplace_back(builder, routine.image.format).set(texel);
    }
    builder.if_rarely(any(missing[0] | missing[1] | missing[2] | missing[3]), [&] {
        for (uint32_t corner = 0; corner < 4; ++corner) {
            Channels texel = texels[corner];
            for (uint32_t channel = 0; channel < varying_channels(routine); ++channel) {
                const Value sum =
                    texels[corner ^ 1][channel] + texels[corner ^ 2][channel] + texels[corner ^ 3][channel];
                texel[channel] = select(missing[corner], sum / 3.0F, texel[channel]);
            }
            variables[corner].set(texel);
        }
    });
    for (uint32_t corner = 0; corner < 4; ++corner) {
        texels[corner] = variables[corner].get();
    }
}

std::vector<Channels> read_seamless(const Routine& routine, const SamplePoint& point, const LevelValues& level,
                                    const AxisTexels& texels) {
    Builder& builder = routine.builder();
    const Value size = level.size[0];
    const auto is_outside = [&](Value texel) { return (texel < 0) | (texel >= size); };
    const Value indices = builder.stack_memory(4 * sizeof(ImageCall::Lanes));
    std::array<Value, 4> missing;
    for (uint32_t corner = 0; corner < 4; ++corner) {
        const Value x = texels[0][corner & 1];
        const Value y = texels[1][corner >> 1];
        store(level.index_of(x, y, slice_of(point, point.face)), indices + corner * sizeof(ImageCall::Lanes));
        missing[corner] = is_outside(x) & is_outside(y);
    }
    const Value on_edge = (min(texels[0][0], texels[1][0]) < 0) | (max(texels[0][1], texels[1][1]) >= size);
    builder.if_rarely(any(on_edge), [&] {
        builder.for_range(0, 4, 1, [&](Value corner) {
            const CubeTexel texel =
                cross_cube_edge({texels[0][0] + (corner & 1), texels[1][0] + (corner >> 1), point.face}, size);
            store(level.index_of(texel.x, texel.y, slice_of(point, texel.face)),
                  indices + corner * sizeof(ImageCall::Lanes));
        });
    });
    std::vector<Channels> result(4);
    for (uint32_t corner = 0; corner < 4; ++corner) {
        result[corner] = read_texel(routine, load(i32_lanes, indices + corner * sizeof(ImageCall::Lanes)), {});
    }
    if (!is_integer(routine.image.format)) {
        fill_cube_corners(routine, result, missing);
    }
    return result;
}

} // namespace

ChannelVariables::ChannelVariables(Builder& builder, pgfx_format format) {
    for (Variable& variable : variables_) {
        variable = Variable(builder, is_integer(format) ? i32_lanes : f32_lanes);
    }
}

Channels ChannelVariables::get() const {
    return {variables_[0].get(), variables_[1].get(), variables_[2].get(), variables_[3].get()};
}

void ChannelVariables::set(const Channels& channels) const {
    for (size_t channel = 0; channel < channels.size(); ++channel) {
        variables_[channel].set(channels[channel]);
    }
}

Neighborhood read_neighborhood(const Routine& routine, const SamplePoint& point, const LevelValues& level) {
    Neighborhood result;
    AxisTexels texels;
    for (uint32_t axis = 0; axis < routine.image.axes(); ++axis) {
        const AxisPosition position = locate_on_axis(point, axis, level.size[axis], weight_bits);
        texels[axis] = {position.texel, position.texel + 1};
        result.weights[axis] = point.linear ? to_float(position.fraction) * weight_unit : Value();
    }
    if (routine.image.is_cube() && point.linear) {
        result.texels = read_seamless(routine, point, level, texels);
        return result;
    }
    for (uint32_t corner = 0; corner < (point.linear ? 1U << routine.image.axes() : 1); ++corner) {
        result.texels.push_back(read_wrapped(routine, point, level, texels, corner));
    }
    return result;
}

Channels filter_level(const Routine& routine, const SamplePoint& point, const LevelValues& level) {
    auto [texels, weights] = read_neighborhood(routine, point, level);
    for (size_t axis = 0, count = texels.size() / 2; count > 0; ++axis, count /= 2) {
        for (size_t index = 0; index < count; ++index) {
            texels[index] = blend(routine, texels[2 * index], texels[2 * index + 1], weights[axis]);
        }
    }
    return texels[0];
}

Channels filter_in_floats(const Routine& routine, const SamplePoint& point, const LevelOfDetail& lod) {
    if (lod.next_weight.empty()) {
        return filter_level(routine, point, load_level(routine.view, lod.level));
    }
    Builder& builder = routine.builder();
    const Value weight = spread_over_quads(to_float(lod.next_weight) * weight_unit);
    const ChannelVariables result(builder, routine.image.format);
    builder.for_range(0, 1 + resize(any(lod.next_weight > 0), Scalar::i32), 1, [&](Value further) {
        const Channels color = filter_level(routine, point, load_level(routine.view, lod.level + further));
        builder.if_then(
            equal(further, 0), [&] { result.set(color); },
            [&] { result.set(blend(routine, result.get(), color, weight)); });
    });
    return result.get();
}

} // namespace pgfx::software
