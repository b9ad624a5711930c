// What shaders can do with a sampled texture of each dimension, and through each kind of view.
#include "support/probe.hpp"
#include "support/texture_model.hpp"

namespace conformance {
namespace {

struct Shape {
    const char* name;
    const char* type;
    const char* swizzle; // Of the coordinates and the layer.
    pgfx_texture_desc desc;
    pgfx_features features = no_features;
};

constexpr Shape shapes[] = {
    {"1d", "1D", "x", {.width = 8, .levels = 3, .dimension = PGFX_DIMENSION_1D}},
    {"1d_array", "1DArray", "xy", {.width = 8, .layers = 3, .levels = 3, .dimension = PGFX_DIMENSION_1D_ARRAY}},
    {"2d", "2D", "xy", {.width = 8, .height = 4, .levels = 3}},
    {"2d_array", "2DArray", "xyz", {.width = 8, .height = 4, .layers = 3, .levels = 3}},
    {"2d_array_of_1", "2DArray", "xyz", {.width = 4, .height = 4, .levels = 3, .dimension = PGFX_DIMENSION_2D_ARRAY}},
    {"2d_array_of_6", "2DArray", "xyz", {.width = 4, .height = 4, .layers = 6, .levels = 3}},
    {"3d", "3D", "xyz", {.width = 4, .height = 8, .depth = 4, .levels = 3}},
    {"cube", "Cube", "xyz", {.width = 8, .height = 8, .levels = 3, .dimension = PGFX_DIMENSION_CUBE}},
    {"cube_array",
     "CubeArray",
     "xyzw",
     {.width = 8, .height = 8, .layers = 18, .levels = 3, .dimension = PGFX_DIMENSION_CUBE_ARRAY},
     PGFX_FEATURE_CUBE_ARRAYS},
};
constexpr std::span flat_shapes(shapes, 7);
constexpr Shape shapes_of_2d_faces[] = {shapes[2], shapes[3], shapes[7], shapes[8]};

std::string declare(const std::string& type) {
    return text("layout(binding = 0) uniform ", type, " source;");
}

bool is_cube(const Shape& shape) {
    return std::string_view(shape.type).starts_with("Cube");
}

// In a, a place that is never on the border between texels, layers or faces. In b, a level of detail and a reference.
Inputs random_places(const Shape& shape, double highest_lod = 2) {
    Random random;
    const auto fraction = [&] { return random.grid(0, 31 / 32.0, 1 / 32.0) + 1 / 64.0; };
    return make_inputs(400, [&](int) {
        Texel place{fraction(), fraction(), fraction()};
        if (is_cube(shape)) {
            place = cube_direction(static_cast<int>(random.below(6)), place[0], place[1]) *
                    (random.below(2) != 0 ? 4 : 0.5);
        }
        if (std::string_view(shape.type).ends_with("Array")) {
            place[std::strlen(shape.swizzle) - 1] = random.grid(-1.25, 7, 0.5);
        }
        return Input{place, {random.grid(0, highest_lod, 0.25), fraction()}};
    });
}

void check(Test& test, const Probe& probe, const TextureModel& model, const pgfx_sampler_desc& sampler,
           const Inputs& inputs, FunctionRef<Texel(const Input&)> expected, Tolerance tolerance = unfiltered) {
    expect_results(test, probe, {{.texture = model.texture, .sampler = test.device.create_sampler(sampler)}}, inputs,
                   expected, tolerance);
}

TABLE(image, sample, shapes, draws) {
    test.require(row.features);
    const TextureModel model(test, row.desc);
    const Probe probe{declare(text("sampler", row.type)), text("return textureLod(source, a.", row.swizzle, ", b.x);")};
    check(test, probe, model, nearest, random_places(row, 0),
          [&](const Input& input) { return model.sample(nearest, input.a); });
    check(
        test, probe, model, {}, random_places(row),
        [&](const Input& input) { return model.sample({}, input.a, input.b[0]); }, filtered);
}

TABLE(image, fetch, flat_shapes, draws) {
    const TextureModel model(test, row.desc);
    const size_t count = std::strlen(row.swizzle);
    const size_t second = row.desc.dimension == PGFX_DIMENSION_1D_ARRAY ? 2 : 1; // The axis of the second coordinate.
    Random random;
    const Inputs inputs = make_inputs(200, [&](int) {
        const int level = static_cast<int>(random.below(3));
        const auto along = [&](int axis) { return random.below(model.size(axis, level)); };
        return Input{{along(0), along(static_cast<int>(second)), along(2)}, level};
    });
    check(test,
          {declare(text("sampler", row.type)),
           text("return texelFetch(source, ", count == 1 ? "int" : text("ivec", count), "(a), int(b.x));")},
          model, {}, inputs, [&](const Input& input) {
              int at[3] = {static_cast<int>(input.a[0]), 0, static_cast<int>(input.a[2])};
              at[second] = static_cast<int>(input.a[1]);
              return model.fetch(at[0], at[1], at[2], static_cast<int>(input.b[0]));
          });
}

void check_sizes(Test& test, const Shape& shape, const Inputs& levels) {
    const TextureModel model(test, shape.desc);
    const size_t count = std::strlen(shape.swizzle) - (is_cube(shape) ? 1 : 0);
    const char* padding[] = {"", "0, 0, ", "0, ", ""};
    check(test,
          {declare(text("sampler", shape.type)),
           text("return vec4(textureSize(source, int(a.x)), ", padding[count], "textureQueryLevels(source));")},
          model, {}, levels, [&](const Input& input) {
              Texel size{0, 0, 0, 3};
              for (size_t axis = 0; axis < count; ++axis) {
                  const bool is_layers = axis + 1 == count && std::string_view(shape.type).ends_with("Array");
                  size[axis] = is_layers ? model.desc.layers / (is_cube(shape) ? 6.0 : 1.0)
                                         : model.size(static_cast<int>(axis), static_cast<int>(input.a[0]));
              }
              return size;
          });
}

TABLE(image, size, shapes, draws) {
    test.require(row.features);
    for (const int level : {0, 1, 2}) {
        check_sizes(test, row, {{level}});
    }
}

CASE(image, size_takes_a_level_for_each_invocation, draws) {
    check_sizes(test, shapes[3], {{0}, {1}, {2}});
}

TABLE(image, sample_in_stage, probe_stages, no_features) {
    test.require(row.value == PGFX_STAGE_COMPUTE ? computes : draws);
    const TextureModel model(test, shapes[3].desc);
    check(
        test, {declare("sampler2DArray"), "return textureLod(source, a.xyz, b.x);", PGFX_SCALAR_FLOAT, row.value},
        model, {}, random_places(shapes[3]), [&](const Input& input) { return model.sample({}, input.a, input.b[0]); },
        filtered);
}

struct Variant {
    const char* name;
    const Shape& shape;
    const char* call; // It reads level 0 at a, moved by the offset.
    Texel offset;
};

constexpr Variant variants[] = {
    {"lod_offset", shapes[2], "textureLodOffset(source, a.xy, 0.0, ivec2(-8, 7))", {-8, 7}},
    {"lod_offset_1d", shapes[0], "textureLodOffset(source, a.x, 0.0, 3)", {3}},
    {"lod_offset_3d", shapes[6], "textureLodOffset(source, a.xyz, 0.0, ivec3(1, -2, 3))", {1, -2, 3}},
    {"lod_offset_array", shapes[3], "textureLodOffset(source, a.xyz, 0.0, ivec2(2, -1))", {2, -1}},
    {"offset", shapes[2], "textureOffset(source, a.xy, ivec2(3, -1))", {3, -1}},
    {"gradient_offset", shapes[2], "textureGradOffset(source, a.xy, vec2(0), vec2(0), ivec2(-1, 2))", {-1, 2}},
    {"projected", shapes[2], "textureProj(source, vec3(a.xy, 1) * 4.0)"},
    {"projected_from_four", shapes[2], "textureProjLod(source, vec4(a.xy, 9, 1) * -0.5, 0.0)"},
    {"projected_3d", shapes[6], "textureProjGrad(source, vec4(a.xyz, 1) * 2.0, vec3(0), vec3(0))"},
    {"projected_offset", shapes[2], "textureProjOffset(source, vec3(a.xy, 1) * 2.0, ivec2(1, 1))", {1, 1}},
};

TABLE(image, variant, variants, draws) {
    const TextureModel model(test, row.shape.desc);
    const pgfx_sampler_desc sampler{.address_u = PGFX_ADDRESS_MIRROR, .has_max_lod = true};
    check(
        test, {declare(text("sampler", row.shape.type)), text("return ", row.call, ";")}, model, sampler,
        random_places(row.shape), [&](const Input& input) { return model.sample(sampler, input.a, 0, row.offset); },
        filtered);
}

CASE(image, fetch_with_an_offset, draws) {
    const TextureModel model(test, shapes[2].desc);
    check(test, {declare("sampler2D"), "return texelFetchOffset(source, ivec2(a), 1, ivec2(-5, 1));"}, model, {},
          {{{5, 0}}, {{8, -1}}}, [&](const Input& input) {
              return model.fetch(static_cast<int>(input.a[0]) - 5, static_cast<int>(input.a[1]) + 1, 0, 1);
          });
}

TextureModel depth_model(Test& test, const Shape& shape) {
    test.require(shape.features);
    test.require(PGFX_FORMAT_D32_FLOAT, PGFX_CAN_SAMPLE);
    pgfx_texture_desc desc = shape.desc;
    desc.format = PGFX_FORMAT_D32_FLOAT;
    desc.levels = 1;
    return {test, desc};
}

constexpr pgfx_sampler_desc greater{
    PGFX_FILTER_NEAREST, PGFX_FILTER_NEAREST, PGFX_FILTER_NEAREST, {}, {}, {}, {}, 0, false, 0, PGFX_COMPARE_GREATER};

TABLE(image, compare, shapes_of_2d_faces, draws) {
    const TextureModel model = depth_model(test, row);
    const size_t count = std::strlen(row.swizzle);
    const std::string arguments = count == 4 ? "a, b.y" : text("vec", count + 1, "(a.", row.swizzle, ", b.y)");
    check(test, {declare(text("sampler", row.type, "Shadow")), text("return vec4(texture(source, ", arguments, "));")},
          model, greater, random_places(row),
          [&](const Input& input) { return input.b[1] > model.sample(nearest, input.a)[0] ? white : blank; });
}

CASE(image, a_projection_divides_the_reference_too, draws) {
    const TextureModel model = depth_model(test, shapes[2]);
    check(
        test,
        {declare("sampler2DShadow"), "return vec4(textureProjOffset(source, vec4(a.xy, b.y, 1) * 4.0, ivec2(1, -1)));"},
        model, greater, random_places(shapes[2]),
        [&](const Input& input) { return input.b[1] > model.sample(nearest, input.a, 0, {1, -1})[0] ? white : blank; });
}

TABLE(image, gather, shapes_of_2d_faces, draws | PGFX_FEATURE_TEXTURE_GATHER) {
    test.require(row.features);
    const TextureModel model(test, row.desc);
    const int channel = static_cast<int>(&row - shapes_of_2d_faces);
    check(
        test,
        {declare(text("sampler", row.type)), text("return textureGather(source, a.", row.swizzle, ", ", channel, ");")},
        model, {}, random_places(row), [&](const Input& input) { return model.gather({}, input.a, channel); });
}

CASE(image, gather_with_offsets, draws | PGFX_FEATURE_TEXTURE_GATHER) {
    const TextureModel model(test, {.width = 16, .height = 8});
    const pgfx_sampler_desc sampler{.address_u = PGFX_ADDRESS_CLAMP};
    Inputs inputs = random_places(shapes[2]);
    for (size_t index = 0; index < inputs.size(); ++index) {
        inputs[index].b = Texel{index % 16, index / 16 % 16} - Texel{8, 8};
    }
    check(test, {declare("sampler2D"), "return textureGatherOffset(source, a.xy, ivec2(b), 1);"}, model, sampler,
          inputs, [&](const Input& input) { return model.gather(sampler, input.a, 1, input.b); });
    check(test,
          {declare("sampler2D"), "const ivec2 offsets[4] = {{-8, 7}, {0, 0}, {3, -2}, {7, -8}}; return "
                                 "textureGatherOffsets(source, a.xy, offsets, 2);"},
          model, sampler, inputs, [&](const Input& input) {
              const auto corner = [&](int x, int y) { return model.gather(sampler, input.a, 2, {x, y})[3]; };
              return Texel{corner(-8, 7), corner(0, 0), corner(3, -2), corner(7, -8)};
          });
}

CASE(image, gather_compares_each_texel, draws | PGFX_FEATURE_TEXTURE_GATHER) {
    const TextureModel model = depth_model(test, shapes[2]);
    check(test, {declare("sampler2DShadow"), "return textureGather(source, a.xy, b.y);"}, model, greater,
          random_places(shapes[2]), [&](const Input& input) {
              const Texel depths = model.gather({}, input.a, 0);
              return Texel{input.b[1] > depths[0], input.b[1] > depths[1], input.b[1] > depths[2],
                           input.b[1] > depths[3]};
          });
}

CASE(image, gather_of_integers, draws | PGFX_FEATURE_TEXTURE_GATHER) {
    const TextureModel model(test, {.width = 4, .height = 4, .format = PGFX_FORMAT_RG16_SINT});
    check(test, {declare("isampler2D"), "return textureGather(source, a.xy, 1);", PGFX_SCALAR_SINT}, model, nearest,
          random_places(shapes[2]), [&](const Input& input) { return model.gather({}, input.a, 1); });
}

CASE(image, a_new_texture_samples_as_zero, draws) {
    const pgfx::Texture texture = test.device.create_texture({.width = 8, .height = 4, .layers = 3, .levels = 3});
    expect_results(test, {declare("sampler2DArray"), "return textureLod(source, a.xyz, b.x);"},
                   {{.texture = texture, .sampler = test.device.create_sampler()}}, random_places(shapes[3]),
                   [](const Input&) { return blank; });
}

struct View {
    const char* name;
    const Shape& viewed;
    const char* type;
    const char* coordinates; // They reach the viewed texture's `layer` at a.xy.
    pgfx_texture_view view;
    int layer;
    pgfx_features features = PGFX_FEATURE_TEXTURE_VIEWS;
};

constexpr View views[] = {
    {"levels", shapes[2], "2D", "a.xy", {.first_level = 1, .level_count = 1}, 0, no_features},
    {"layer_as_2d", shapes[3], "2D", "a.xy", {.dimension = PGFX_DIMENSION_2D, .first_level = 1, .first_layer = 2}, 2},
    {"some_layers", shapes[5], "2DArray", "vec3(a.xy, 9)", {.first_layer = 2, .layer_count = 3}, 4},
    {"2d_as_array", shapes[2], "2DArray", "vec3(a.xy, 0)", {.dimension = PGFX_DIMENSION_2D_ARRAY}, 0},
    {"cube_as_array", shapes[7], "2DArray", "vec3(a.xy, 3)", {.dimension = PGFX_DIMENSION_2D_ARRAY}, 3},
    {"face_as_2d", shapes[7], "2D", "a.xy", {.dimension = PGFX_DIMENSION_2D, .first_layer = 5}, 5},
    {"one_cube_of_several",
     shapes[8],
     "Cube",
     "vec3(a.xy * vec2(2, -2) + vec2(-1, 1), 1)",
     {.dimension = PGFX_DIMENSION_CUBE, .first_layer = 6},
     10},
};

TABLE(image, view, views, draws) {
    test.require(row.features | row.viewed.features);
    const TextureModel model(test, row.viewed.desc);
    Inputs inputs = random_places(shapes[2]);
    for (Input& input : inputs) {
        input.b = std::floor(input.b[0]);
    }
    const int last_level =
        row.view.level_count != 0 ? static_cast<int>(row.view.first_level + row.view.level_count) - 1 : 2;
    expect_results(
        test, {declare(text("sampler", row.type)), text("return textureLod(source, ", row.coordinates, ", b.x);")},
        {{.texture = model.texture, .view = row.view, .sampler = test.device.create_sampler(nearest)}}, inputs,
        [&](const Input& input) {
            const int level = std::min(static_cast<int>(row.view.first_level + input.b[0]), last_level);
            return model.fetch(static_cast<int>(input.a[0] * model.size(0, level)),
                               static_cast<int>(input.a[1] * model.size(1, level)), row.layer, level);
        },
        unfiltered);
}

CASE(image, a_view_may_skip_the_srgb_decoding, draws | PGFX_FEATURE_TEXTURE_VIEWS) {
    const TextureModel model(test, {.width = 8,
                                    .height = 4,
                                    .format = PGFX_FORMAT_RGBA8_SRGB,
                                    .usage = PGFX_TEXTURE_SAMPLED | PGFX_TEXTURE_SRGB_VIEWS});
    expect_results(
        test, {declare("sampler2D"), "return textureLod(source, a.xy, b.x);"},
        {{.texture = model.texture,
          .view = {.format = PGFX_FORMAT_RGBA8_UNORM},
          .sampler = test.device.create_sampler(nearest)}},
        random_places(shapes[2]),
        [&](const Input& input) {
            const Texel linear = model.sample(nearest, input.a);
            return Texel{linear_to_srgb(linear[0]), linear_to_srgb(linear[1]), linear_to_srgb(linear[2]), linear[3]};
        },
        unfiltered);
}

CASE(image, a_texel_buffer_may_view_a_part, draws | PGFX_FEATURE_TEXTURE_VIEWS) {
    const pgfx::Buffer buffer = test.buffer(PGFX_BUFFER_TEXEL, make_words(200, [](uint32_t index) { return index; }));
    expect_results(test,
                   {declare("usamplerBuffer"), "return vec4(texelFetch(source, int(a.x)).xy, textureSize(source), 0);"},
                   {{.buffer = buffer, .offset = 256, .size = 80, .format = PGFX_FORMAT_RG32_UINT}}, {{0}, {9}},
                   [](const Input& input) { return Texel{64 + 2 * input.a[0], 65 + 2 * input.a[0], 10}; });
}

CASE(binding, views_a_later_level_in_another_dimension, draws | PGFX_FEATURE_TEXTURE_VIEWS) {
    const pgfx::Texture texture = test.device.create_texture({.width = 2, .levels = 2});
    texture.write(Words{0x00FF00FF}, {.level = 1});
    expect_results(test, {"layout(binding = 0) uniform sampler2DArray source;", "return textureLod(source, a.xyz, 0);"},
                   {{.texture = texture,
                     .view = {.dimension = PGFX_DIMENSION_2D_ARRAY, .first_level = 1},
                     .sampler = test.device.create_sampler(nearest)}},
                   make_inputs(1, [](int) { return Input{}; }), [](const Input&) { return Texel{1, 0, 1, 0}; });
}

} // namespace
} // namespace conformance
