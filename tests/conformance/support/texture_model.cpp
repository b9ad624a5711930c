#include "support/texture_model.hpp"

#include <algorithm>
#include <cmath>

namespace conformance {
namespace {

// The specification's table "Cube map face and coordinate selection": the axis and sign of sc and tc.
struct Face {
    int s_axis;
    int s_sign;
    int t_axis;
    int t_sign;
};
constexpr Face faces[6] = {{2, -1, 1, -1}, {2, 1, 1, -1}, {0, 1, 2, 1}, {0, 1, 2, -1}, {0, 1, 1, -1}, {0, -1, 1, -1}};

// Gives (s, t, face).
Texel project_on_cube(const Texel& direction) {
    int major = 0;
    for (int axis = 1; axis < 3; ++axis) {
        major = std::abs(direction[axis]) >= std::abs(direction[major]) ? axis : major;
    }
    const int index = 2 * major + (direction[major] < 0 ? 1 : 0);
    const Face& face = faces[index];
    const double scale = 0.5 / std::abs(direction[major]);
    return {face.s_sign * direction[face.s_axis] * scale + 0.5, face.t_sign * direction[face.t_axis] * scale + 0.5,
            index};
}

// Gives -1 for the border.
int wrap(pgfx_address_mode mode, int index, int size) {
    const int in_two_tiles = (index % (2 * size) + 2 * size) % (2 * size);
    switch (mode) {
    case PGFX_ADDRESS_MIRROR:
        return in_two_tiles < size ? in_two_tiles : 2 * size - 1 - in_two_tiles;
    case PGFX_ADDRESS_CLAMP:
        return std::clamp(index, 0, size - 1);
    case PGFX_ADDRESS_BORDER:
        return index >= 0 && index < size ? index : -1;
    default:
        return in_two_tiles % size;
    }
}

} // namespace

Texel cube_direction(int face, double s, double t) {
    Texel direction;
    direction[face / 2] = face % 2 == 0 ? 1 : -1;
    direction[faces[face].s_axis] = faces[face].s_sign * (2 * s - 1);
    direction[faces[face].t_axis] = faces[face].t_sign * (2 * t - 1);
    return direction;
}

bool passes(pgfx_compare compare, double incoming, double stored) {
    // From NEVER on, the values are masks of the outcomes that pass: less, equal, greater.
    const uint32_t outcome = incoming < stored ? 1 : (incoming == stored ? 2 : 4);
    return ((compare - PGFX_COMPARE_NEVER) & outcome) != 0;
}

TextureModel::TextureModel(Test& test, const pgfx_texture_desc& wanted, uint64_t seed)
    : texture(test.device.create_texture(wanted)), desc(texture.desc()) {
    Random random(seed);
    for (int level = 0; level < static_cast<int>(desc.levels); ++level) {
        const Blob bytes = random_texels(desc.format, size(0, level) * size(1, level) * size(2, level), random);
        texture.write(bytes, {.level = static_cast<uint32_t>(level)});
        levels_.push_back(decode_image(desc.format, size(0, level), bytes));
    }
}

int TextureModel::size(int axis, int level) const {
    if (axis == 2 && desc.dimension != PGFX_DIMENSION_3D) {
        return static_cast<int>(desc.layers);
    }
    const uint32_t sides[] = {desc.width, desc.height, desc.depth};
    return std::max(static_cast<int>(sides[axis] >> level), 1);
}

int TextureModel::axes() const {
    if (desc.dimension == PGFX_DIMENSION_1D || desc.dimension == PGFX_DIMENSION_1D_ARRAY) {
        return 1;
    }
    return desc.dimension == PGFX_DIMENSION_3D ? 3 : 2;
}

bool TextureModel::is_cube() const {
    return desc.dimension == PGFX_DIMENSION_CUBE || desc.dimension == PGFX_DIMENSION_CUBE_ARRAY;
}

Texel TextureModel::fetch(int x, int y, int z, int level) const {
    return levels_.at(level).at(x, z * size(1, level) + y);
}

TextureModel::Place TextureModel::place_of(const Texel& at) const {
    const auto nearest_layer = [](double layer, uint32_t count) {
        return static_cast<int>(std::clamp(std::nearbyint(layer), 0.0, count - 1.0));
    };
    if (is_cube()) {
        const Texel on_face = project_on_cube(at);
        return {on_face, 6 * nearest_layer(at[3], desc.layers / 6) + static_cast<int>(on_face[2])};
    }
    return {at, nearest_layer(at[axes()], desc.layers)};
}

Texel TextureModel::fetch_wrapped(const pgfx_sampler_desc& sampler, const int (&index)[3], int layer, int level) const {
    if (is_cube()) {
        // The centre of a texel beyond an edge lies over the neighbouring face's texel that stands in for it.
        const int side = size(0, level);
        const Texel there =
            project_on_cube(cube_direction(layer % 6, (index[0] + 0.5) / side, (index[1] + 0.5) / side));
        const bool is_corner =
            wrap(PGFX_ADDRESS_BORDER, index[0], side) < 0 && wrap(PGFX_ADDRESS_BORDER, index[1], side) < 0;
        return is_corner ? anything
                         : fetch(static_cast<int>(there[0] * side), static_cast<int>(there[1] * side),
                                 layer / 6 * 6 + static_cast<int>(there[2]), level);
    }
    const pgfx_address_mode modes[] = {sampler.address_u, sampler.address_v, sampler.address_w};
    const Texel borders[] = {blank, blank, black, white};
    int wrapped[3] = {0, 0, layer};
    for (int axis = 0; axis < axes(); ++axis) {
        wrapped[axis] = wrap(modes[axis], index[axis], size(axis, level));
        if (wrapped[axis] < 0) {
            return borders[sampler.border];
        }
    }
    return fetch(wrapped[0], wrapped[1], wrapped[2], level);
}

Texel TextureModel::filter(const pgfx_sampler_desc& sampler, pgfx_filter kind, const Place& place, int level,
                           const Texel& offset, FunctionRef<Texel(const Texel&)> change) const {
    const bool is_linear = kind != PGFX_FILTER_NEAREST;
    Texel sum;
    for (int corner = 0; corner < (is_linear ? 1 << axes() : 1); ++corner) {
        int index[3] = {};
        double weight = 1;
        for (int axis = 0; axis < axes(); ++axis) {
            const double position = place.coordinates[axis] * size(axis, level) + offset[axis] - (is_linear ? 0.5 : 0);
            const double fraction = is_linear ? position - std::floor(position) : 0;
            const int step = corner >> axis & 1;
            index[axis] = static_cast<int>(std::floor(position)) + step;
            weight *= step != 0 ? fraction : 1 - fraction;
        }
        sum = sum + change(fetch_wrapped(sampler, index, place.layer, level)) * weight;
    }
    return sum;
}

Texel TextureModel::sample(const pgfx_sampler_desc& sampler, const Texel& at, double lod, const Texel& offset) const {
    return sample(sampler, at, lod, offset, [](const Texel& texel) { return texel; });
}

Texel TextureModel::sample(const pgfx_sampler_desc& sampler, const Texel& at, double lod, const Texel& offset,
                           FunctionRef<Texel(const Texel&)> change) const {
    const double clamped = std::clamp<double>(lod, sampler.min_lod, sampler.has_max_lod != 0 ? sampler.max_lod : 1000);
    const pgfx_filter kind = clamped <= 0 ? sampler.mag_filter : sampler.min_filter;
    const double level = std::clamp(clamped, 0.0, desc.levels - 1.0);
    const auto in_level = [&](double whole) {
        return filter(sampler, kind, place_of(at), static_cast<int>(whole), offset, change);
    };
    if (sampler.mip_filter == PGFX_FILTER_NEAREST) {
        return in_level(std::ceil(level + 0.5) - 1);
    }
    return mix(in_level(std::floor(level)), in_level(std::ceil(level)), level - std::floor(level));
}

Texel TextureModel::gather(const pgfx_sampler_desc& sampler, const Texel& at, int channel, const Texel& offset) const {
    const Place place = place_of(at);
    const int x = static_cast<int>(std::floor(place.coordinates[0] * size(0, 0) + offset[0] - 0.5));
    const int y = static_cast<int>(std::floor(place.coordinates[1] * size(1, 0) + offset[1] - 0.5));
    const auto value = [&](int right, int down) {
        return fetch_wrapped(sampler, {x + right, y + down, 0}, place.layer, 0)[channel];
    };
    return {value(0, 1), value(1, 1), value(1, 0), value(0, 0)};
}

} // namespace conformance
