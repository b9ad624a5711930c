// Sampling, against the equations of the Vulkan specification's chapter on image operations.
#include "texture/routine.hpp"
#include "texture_support.hpp"

#include <cmath>

namespace pgfx::software::test {
namespace {

using Vector = std::array<double, 3>;
using Texel = std::array<int, 3>;

constexpr auto nearest = PGFX_FILTER_NEAREST;
constexpr auto linear = PGFX_FILTER_LINEAR;
constexpr auto repeat = PGFX_ADDRESS_REPEAT;
constexpr auto mirror = PGFX_ADDRESS_MIRROR;
constexpr auto edge = PGFX_ADDRESS_CLAMP;
constexpr auto border = PGFX_ADDRESS_BORDER;

struct Case {
    const char* name;
    pgfx_texture_desc texture;
    pgfx_sampler_desc sampler;
    ImageOp op = ImageOp::sample;
    bool has_offset = false;
    bool uniform_lod = false;

    ViewClass image() const { return {texture.format, texture.dimension, texture.levels > 1}; }
};

constexpr pgfx_texture_desc shape(pgfx_format format, uint32_t width, uint32_t height, uint32_t levels,
                                  pgfx_dimension dimension = PGFX_DIMENSION_2D, uint32_t slices = 1) {
    const bool is_3d = dimension == PGFX_DIMENSION_3D;
    return {width, height, is_3d ? slices : 1, is_3d ? 1 : slices, levels, 1, dimension, format};
}

constexpr pgfx_sampler_desc filters(pgfx_filter min, pgfx_filter mag, pgfx_filter mip, pgfx_address_mode u,
                                    pgfx_address_mode v, pgfx_compare compare = PGFX_COMPARE_DEFAULT,
                                    uint32_t anisotropy = 1, float min_lod = 0, float max_lod = 1000) {
    return {min, mag, mip, u, v, mirror, PGFX_BORDER_WHITE, min_lod, 1, max_lod, compare, anisotropy};
}

constexpr auto rgba8 = PGFX_FORMAT_RGBA8_UNORM;
constexpr pgfx_sampler_desc trilinear = filters(linear, linear, linear, repeat, repeat);
constexpr auto no_compare = PGFX_COMPARE_DEFAULT;

const std::vector<Case> cases = {
    {"trilinear", shape(rgba8, 128, 64, 8), trilinear},
    {"sRGB", shape(PGFX_FORMAT_BGRA8_SRGB, 75, 100, 7), filters(linear, linear, linear, mirror, edge)},
    {"one level", shape(rgba8, 200, 150, 1), filters(linear, linear, linear, edge, repeat)},
    {"mixed filters", shape(rgba8, 37, 21, 6), filters(linear, nearest, nearest, repeat, mirror)},
    {"array with offsets", shape(rgba8, 20, 9, 4, PGFX_DIMENSION_2D_ARRAY, 3),
     filters(linear, linear, linear, repeat, mirror), ImageOp::sample_lod, true},
    {"LOD clamp", shape(rgba8, 64, 64, 7), filters(linear, linear, linear, repeat, repeat, no_compare, 1, 1.25F, 2.5F),
     ImageOp::sample_bias},
    {"uniform bias", shape(PGFX_FORMAT_R8_UNORM, 33, 17, 6), trilinear, ImageOp::sample_bias, false, true},
    {"uniform LOD", shape(PGFX_FORMAT_RGBA8_SRGB, 64, 32, 5), trilinear, ImageOp::sample_lod, false, true},
    {"border", shape(PGFX_FORMAT_RG16_SNORM, 8, 5, 3), filters(nearest, linear, linear, border, edge),
     ImageOp::sample_gradient, true},
    {"integers", shape(PGFX_FORMAT_RGBA16_SINT, 13, 7, 3), filters(nearest, nearest, nearest, mirror, repeat)},
    {"1D array", shape(PGFX_FORMAT_RGBA32_FLOAT, 50, 1, 5, PGFX_DIMENSION_1D_ARRAY, 4), trilinear},
    {"3D", shape(PGFX_FORMAT_RG11B10_UFLOAT, 16, 9, 4, PGFX_DIMENSION_3D, 12), trilinear},
    {"cube", shape(PGFX_FORMAT_RGBA16_FLOAT, 16, 16, 5, PGFX_DIMENSION_CUBE, 6), trilinear},
    {"cube array", shape(rgba8, 6, 6, 3, PGFX_DIMENSION_CUBE_ARRAY, 12),
     filters(linear, nearest, nearest, repeat, repeat), ImageOp::sample_gradient},
    {"shadow", shape(PGFX_FORMAT_D16_UNORM, 32, 32, 1),
     filters(linear, linear, nearest, border, border, PGFX_COMPARE_LESS_EQUAL)},
    {"shadow gather", shape(PGFX_FORMAT_D32_FLOAT, 4, 4, 1, PGFX_DIMENSION_CUBE, 6),
     filters(nearest, nearest, nearest, edge, edge, PGFX_COMPARE_GREATER), ImageOp::gather},
    {"gather", shape(PGFX_FORMAT_RGBA8_UINT, 9, 6, 2), filters(nearest, nearest, nearest, mirror, repeat),
     ImageOp::gather, true},
    {"anisotropic", shape(rgba8, 64, 64, 7), filters(linear, linear, linear, repeat, repeat, no_compare, 8)},
    {"LOD query", shape(rgba8, 64, 32, 5), trilinear, ImageOp::query_lod},
};

constexpr uint32_t gather_channel = 2;
constexpr size_t invocations = 1024;

// The input columns.
enum : size_t {
    position = 0,
    layer = 3,
    lod,
    reference,
    across,
    down = across + 3,
    offset = down + 3,
    end = offset + 3
};

/// Quads that look like a triangle's. Every other vector keeps its quads together, away from the texture's edges.
std::vector<Column> make_inputs(const Case& test) {
    std::mt19937 random(7);
    const auto between = [&](float low, float high) { return std::uniform_real_distribution(low, high)(random); };
    std::vector<Column> columns(end, Column(invocations));
    for (size_t quad = 0; quad < invocations; quad += 4) {
        const bool together = quad / lane_count % 2 == 0;
        const float scale = std::exp2(together ? between(-8, -5) : between(-8, -1));
        for (size_t axis = 0; axis < 3; ++axis) {
            const float origin = together ? between(0.3F, 0.7F) : between(-2.2F, 2.2F);
            const std::array steps = {scale * between(-1, 1), scale * between(-1, 1)};
            for (size_t lane = 0; lane < 4; ++lane) {
                columns[position + axis][quad + lane] =
                    bits_of(origin + (lane & 1) * steps[0] + (lane >> 1) * steps[1]);
                columns[across + axis][quad + lane] = bits_of(steps[0] * (lane + 1));
                columns[down + axis][quad + lane] = bits_of(steps[1]);
                columns[offset + axis][quad + lane] = random() % 16 - 8;
            }
        }
    }
    for (size_t index = 0; index < invocations; ++index) {
        const bool shares_lod = test.uniform_lod && index % lane_count != 0;
        columns[layer][index] = bits_of(between(-1, 4));
        columns[lod][index] = shares_lod ? columns[lod][index - 1] : bits_of(between(-2, 5));
        columns[reference][index] = bits_of(between(-0.1F, 1.1F));
    }
    return columns;
}

std::vector<Column> run(const Case& test, const RandomTexture& texture, const std::vector<Column>& inputs) {
    const auto set_operands = [&](ImageOperation& operation, const Values& columns) {
        operation.op = test.op;
        operation.gather_channel = gather_channel;
        const uint32_t axes = test.image().sample_axes();
        for (size_t axis = 0; axis < axes; ++axis) {
            operation.coordinates[axis] = as_float(columns[position + axis]);
            operation.gradient_x[axis] = as_float(columns[across + axis]);
            operation.gradient_y[axis] = as_float(columns[down + axis]);
            operation.offset[axis] = test.has_offset ? columns[offset + axis] : jit::Value();
        }
        operation.coordinates[axes] = as_float(columns[layer]);
        if (test.op == ImageOp::sample_bias || test.op == ImageOp::sample_lod) {
            operation.lod = as_float(test.uniform_lod ? extract(columns[lod], 0) : columns[lod]);
        }
        operation.reference = test.sampler.compare != no_compare ? as_float(columns[reference]) : jit::Value();
    };
    return run_image_operation(
        [&](ImageLibrary& library) { return library.make_view(texture.texture, texture.whole_view()); }, test.sampler,
        inputs, set_operands);
}

/// By face: its s, t and outward axes.
constexpr std::array<std::array<Vector, 3>, 6> cube_axes = {{
    {{{0, 0, -1}, {0, -1, 0}, {1, 0, 0}}},
    {{{0, 0, 1}, {0, -1, 0}, {-1, 0, 0}}},
    {{{1, 0, 0}, {0, 0, 1}, {0, 1, 0}}},
    {{{1, 0, 0}, {0, 0, -1}, {0, -1, 0}}},
    {{{1, 0, 0}, {0, -1, 0}, {0, 0, 1}}},
    {{{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}},
}};

double dot(const Vector& a, const Vector& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

Vector moved(const Vector& from, const Vector& step, double distance) {
    return {from[0] + step[0] * distance, from[1] + step[1] * distance, from[2] + step[2] * distance};
}

int face_of(const Vector& direction) {
    return std::ranges::max_element(cube_axes, {}, [&](const auto& axes) { return dot(axes[2], direction); }) -
           cube_axes.begin();
}

Vector on_face(const Vector& direction, int face) {
    const auto& [s, t, outwards] = cube_axes[face];
    return {dot(s, direction) / dot(outwards, direction) / 2 + 0.5,
            dot(t, direction) / dot(outwards, direction) / 2 + 0.5, 0};
}

void add(Color& sum, const Color& color, double weight) {
    for (size_t channel = 0; channel < 4; ++channel) {
        sum[channel] += color[channel] * weight;
    }
}

/// One invocation.
struct Reference {
    const Case& test;
    const RandomTexture& texture;
    const std::vector<Column>& inputs;
    size_t index;
    ViewClass image = test.image();

    double input(size_t column) const { return float_of(inputs[column][index]); }

    Vector vector(size_t column, size_t lane) const {
        return {float_of(inputs[column][lane]), float_of(inputs[column + 1][lane]), float_of(inputs[column + 2][lane])};
    }

    Texel size(uint32_t level) const {
        const sdk::Extent extent = sdk::level_extent(texture.desc, level);
        return {static_cast<int>(extent.width), static_cast<int>(extent.height), static_cast<int>(extent.depth)};
    }

    Color read(uint32_t level, const Texel& texel, bool in_border) const {
        const uint32_t faces = image.is_cube() ? 6 : 1;
        const uint32_t last = texture.desc.layers / faces - 1;
        const auto first_slice = faces * static_cast<uint32_t>(std::clamp<double>(std::rint(input(layer)), 0, last));
        Color color = texture.texel(level, texel[0], texel[1], first_slice + texel[2]);
        std::fill_n(color.begin(), in_border ? pgfx_describe_format(image.format)->channels : 0, 1.0);
        if (test.sampler.compare == PGFX_COMPARE_GREATER) {
            color[0] = input(reference) > color[0];
        } else if (test.sampler.compare == PGFX_COMPARE_LESS_EQUAL) {
            color[0] = std::clamp(input(reference), 0.0, 1.0) <= color[0];
        }
        return color;
    }

    Color read_cube(uint32_t level, int x, int y, int face) const {
        const int side = size(level)[0];
        const int inner_x = std::clamp(x, 0, side - 1);
        const int inner_y = std::clamp(y, 0, side - 1);
        if (x != inner_x && y != inner_y) {
            Color mean{};
            add(mean, read_cube(level, inner_x, inner_y, face), 1.0 / 3);
            add(mean, read_cube(level, x, inner_y, face), 1.0 / 3);
            add(mean, read_cube(level, inner_x, y, face), 1.0 / 3);
            return mean;
        }
        const auto& [s, t, outwards] = cube_axes[face];
        const Vector direction = moved(moved(outwards, s, (2 * x + 1.0) / side - 1), t, (2 * y + 1.0) / side - 1);
        const Vector place = on_face(direction, face_of(direction));
        return read(level, {static_cast<int>(place[0] * side), static_cast<int>(place[1] * side), face_of(direction)},
                    false);
    }

    Color read_wrapped(uint32_t level, Texel texel) const {
        const std::array modes = {test.sampler.address_u, test.sampler.address_v, test.sampler.address_w};
        bool in_border = false;
        for (size_t axis = 0; axis < image.axes(); ++axis) {
            const int side = size(level)[axis];
            int i = texel[axis] + (test.has_offset ? static_cast<int>(inputs[offset + axis][index]) : 0);
            if (modes[axis] == repeat) {
                i = (i + 1000 * side) % side;
            } else if (modes[axis] == mirror) {
                const int folded = (i + 1000 * side) % (2 * side) - side;
                i = side - 1 - (folded >= 0 ? folded : -(1 + folded));
            }
            texel[axis] = std::clamp(i, 0, side - 1);
            in_border = in_border || (modes[axis] == border && texel[axis] != i);
        }
        return read(level, texel, in_border);
    }

    Color filter(const Vector& at, uint32_t level, pgfx_filter mode) const {
        const Vector place = image.is_cube() ? on_face(at, face_of(at)) : at;
        Color sum{};
        for (uint32_t corner = 0; corner < (mode == linear ? 1U << image.axes() : 1); ++corner) {
            Texel texel{};
            double weight = 1;
            for (size_t axis = 0; axis < image.axes(); ++axis) {
                const double exact = place[axis] * size(level)[axis];
                const double u = mode == linear ? std::rint((exact - 0.5) * 256) / 256 : std::floor(exact);
                const int side = static_cast<int>(corner >> axis) & 1;
                texel[axis] = static_cast<int>(std::floor(u)) + side;
                weight *= 1 - std::abs(u - texel[axis]);
            }
            const Color color =
                image.is_cube() ? read_cube(level, texel[0], texel[1], face_of(at)) : read_wrapped(level, texel);
            if (test.op == ImageOp::gather) {
                sum[std::array{3, 2, 0, 1}[corner]] = color[test.sampler.compare != no_compare ? 0 : gather_channel];
            } else {
                add(sum, color, weight);
            }
        }
        return sum;
    }

    Vector step(size_t direction) const {
        if (test.op == ImageOp::sample_gradient) {
            return vector(direction == 0 ? across : down, index);
        }
        return moved(vector(position, index / 4 * 4 + 1 + direction), vector(position, index / 4 * 4), -1);
    }

    double length_in_texels(Vector change) const {
        if (image.is_cube()) {
            const Vector origin = vector(position, test.op == ImageOp::sample_gradient ? index : index / 4 * 4);
            const int face = face_of(origin);
            change = moved({}, moved(on_face(moved(origin, change, 1e-6), face), on_face(origin, face), -1), 1e6);
        }
        double sum = 0;
        for (size_t axis = 0; axis < image.axes(); ++axis) {
            sum += std::pow(change[axis] * size(0)[axis], 2);
        }
        return std::sqrt(sum);
    }

    Color sample(double lod_error) const {
        if (test.op == ImageOp::gather) {
            return filter(vector(position, index), 0, linear);
        }
        const std::array lengths = {length_in_texels(step(0)), length_in_texels(step(1))};
        const auto [shorter, longer] = std::minmax(lengths[0], lengths[1]);
        const double ratio = std::clamp<double>(longer / std::max(shorter, 1.0), 1, test.sampler.anisotropy);
        const double given = test.op == ImageOp::sample_lod || test.op == ImageOp::sample_bias ? input(lod) : 0;
        const double raw = (test.op == ImageOp::sample_lod ? 0 : std::log2(longer / ratio)) + given + lod_error;
        const double lambda = std::clamp<double>(raw, test.sampler.min_lod, test.sampler.max_lod);
        const double bounded = std::clamp<double>(lambda, 0, texture.desc.levels - 1);
        const double level = test.sampler.mip_filter == linear ? bounded : std::ceil(bounded + 0.5) - 1;
        if (test.op == ImageOp::query_lod) {
            return {level, raw, 0, 0};
        }
        const pgfx_filter mode = lambda <= 0 ? test.sampler.mag_filter : test.sampler.min_filter;
        const int taps = static_cast<int>(std::ceil(ratio - 1.0 / 64));
        const double fraction = level - std::floor(level);
        Color sum{};
        for (int tap = 0; tap < taps; ++tap) {
            const Vector at = moved(vector(position, index), step(lengths[1] > lengths[0]), (tap + 0.5) / taps - 0.5);
            add(sum, filter(at, static_cast<uint32_t>(level), mode), (1 - fraction) / taps);
            add(sum, filter(at, static_cast<uint32_t>(std::ceil(level)), mode), fraction / taps);
        }
        return sum;
    }
};

} // namespace

BOOST_AUTO_TEST_SUITE(texture_sampling)

BOOST_AUTO_TEST_CASE(samples_follow_the_specification) {
    // The LOD is within 1/256, and the weights round by up to 1/256 across and 1/512 between levels.
    constexpr double lod_precision = 1.0 / 256;
    constexpr double tolerance = lod_precision + 1.0 / 256 + 1.0 / 512;
    for (const Case& test : cases) {
        BOOST_TEST_INFO_SCOPE(test.name);
        const RandomTexture texture(test.texture);
        const std::vector<Column> inputs = make_inputs(test);
        const std::vector<Column> results = run(test, texture, inputs);
        size_t wrong = 0;
        for (size_t index = 0; index < invocations; ++index) {
            const auto matches = [&](double lod_error) {
                const Color expected = Reference{test, texture, inputs, index}.sample(lod_error);
                return std::ranges::all_of(std::array{0, 1, 2, 3}, [&](int channel) {
                    const double got = channel_value(test.texture.format, results[channel][index]);
                    return std::abs(got - expected[channel]) <= tolerance;
                });
            };
            wrong += !matches(0) && !matches(lod_precision) && !matches(-lod_precision);
        }
        BOOST_TEST(wrong == 0U);
    }
}

BOOST_AUTO_TEST_CASE(a_quad_is_unmoved_by_any_numbers_in_the_other_quads) {
    constexpr std::array<uint32_t, 8> extremes = {0x7FC00000, 0xFFC00000, 0x7F800000, 0xFF800000,
                                                  0x7F7FFFFF, 0xCF000000, 0x80000000, 0xB0000000};
    for (const Case& test : cases) {
        BOOST_TEST_INFO_SCOPE(test.name);
        std::mt19937 random(3);
        const bool is_explicit = test.op == ImageOp::sample_lod || test.op == ImageOp::sample_gradient;
        const auto is_kept = [&](size_t index) { return index % lane_count < (is_explicit ? 1U : 4U); };
        std::vector<Column> inputs = make_inputs(test);
        for (Column& column : inputs) {
            for (size_t index = 0; index < invocations; ++index) {
                const uint32_t noise = random() % 2 == 0 ? extremes[random() % extremes.size()] : random();
                column.push_back(is_kept(index) ? column[index] : noise);
            }
        }
        const RandomTexture texture(test.texture);
        size_t changed = 0;
        for (const Column& results : run(test, texture, inputs)) {
            for (size_t index = 0; index < invocations; ++index) {
                changed += is_kept(index) && results[index] != results[invocations + index];
            }
        }
        BOOST_TEST(changed == 0U);
    }
}

BOOST_AUTO_TEST_CASE(texel_centres_are_exact_and_srgb_is_within_an_eighth_of_a_step) {
    for (const pgfx_format format : {rgba8, PGFX_FORMAT_RGBA8_SRGB}) {
        const Case test{"centres", shape(format, 256, 1, 1), trilinear};
        RandomTexture texture(test.texture);
        std::vector<Column> inputs(end, Column(256, bits_of(0.5F)));
        for (uint32_t code = 0; code < 256; ++code) {
            inputs[position][code] = bits_of((code + 0.5F) / 256);
            std::memset(&texture.levels[0][4 * code], static_cast<int>(code), 4);
        }
        texture.texture.write({.width = 256, .height = 1, .depth = 1}, {}, texture.levels[0].data());
        const std::vector<Column> results = run(test, texture, inputs);
        double worst = 0;
        for (uint32_t code = 0; code < 256; ++code) {
            const Color expected = texture.texel(0, code, 0, 0);
            const Color beside = texture.texel(0, code ^ 1, 0, 0);
            for (size_t channel = 0; channel < 4; ++channel) {
                const double steps = std::abs(float_of(results[channel][code]) - expected[channel]) /
                                     std::abs(beside[channel] - expected[channel]);
                worst = std::max(worst, steps / (format == rgba8 || channel == 3 ? 1e-4 : 0.125));
            }
        }
        BOOST_TEST(worst <= 1);
        BOOST_TEST((results[0][0] == 0 && float_of(results[0][255]) == 1 && float_of(results[3][255]) == 1));
    }
}

#ifdef __x86_64__
BOOST_AUTO_TEST_CASE(each_kind_of_routine_compiles_for_avx512) {
    for (uint32_t op = 0; op < static_cast<uint32_t>(RoutineOp::count); ++op) {
        for (const ViewClass& image : {ViewClass{PGFX_FORMAT_RGBA8_SRGB, PGFX_DIMENSION_2D, true},
                                       ViewClass{PGFX_FORMAT_RG16_FLOAT, PGFX_DIMENSION_CUBE, true}}) {
            const RoutineVariant variant{.op = static_cast<RoutineOp>(op), .lod_per_lane = op % 2 == 1};
            const uint32_t state = variant.has_sampler() ? SamplerState{true, true, true, op == 3}.number() : 0;
            BOOST_TEST(compile_routine(engine_for(Isa::avx512), image, variant.number() * SamplerState::count + state)
                           ->address("routine") != nullptr);
        }
    }
}
#endif

BOOST_AUTO_TEST_SUITE_END()

} // namespace pgfx::software::test
