// Sampler state: filters, address modes, levels of detail, comparisons and anisotropy.
#include "support/canvas.hpp"
#include "support/probe.hpp"
#include "support/texture_model.hpp"

namespace conformance {
namespace {

const char* const source_2d = "layout(binding = 0) uniform sampler2D source;";
const Probe at_level{source_2d, "return textureLod(source, a.xy, b.x);"};

// From -2 to 3, never on the border between two texels; the level of detail is never half way between two levels.
Inputs random_places(double lowest_lod = 0, double highest_lod = 0) {
    Random random;
    const auto coordinate = [&] { return random.grid(-2, 3, 1 / 32.0) + 1 / 64.0; };
    return make_inputs(300, [&](int) {
        const double lod = random.grid(lowest_lod, highest_lod, 0.25);
        return Input{{coordinate(), coordinate(), coordinate()}, lod - std::floor(lod) == 0.5 ? lod - 0.125 : lod};
    });
}

void check(Test& test, const Probe& probe, const TextureModel& model, const pgfx_sampler_desc& sampler,
           const Inputs& inputs) {
    expect_results(
        test, probe, {{.texture = model.texture, .sampler = test.device.create_sampler(sampler)}}, inputs,
        [&](const Input& input) { return model.sample(sampler, input.a, input.b[0]); }, filtered);
}

constexpr Named<pgfx_address_mode> modes[] = {{"repeat", PGFX_ADDRESS_REPEAT},
                                              {"mirror", PGFX_ADDRESS_MIRROR},
                                              {"clamp", PGFX_ADDRESS_CLAMP},
                                              {"border", PGFX_ADDRESS_BORDER}};

TABLE(sampler, address, modes, draws) {
    for (const pgfx_texture_desc& desc : {pgfx_texture_desc{.width = 8, .height = 4}, {.width = 5, .height = 3}}) {
        const TextureModel model(test, desc);
        for (const pgfx_filter filter : {PGFX_FILTER_NEAREST, PGFX_FILTER_LINEAR}) {
            check(test, at_level, model, {filter, filter, filter, row.value, row.value}, random_places());
        }
    }
}

// The table's next two modes take the other axes.
TABLE(sampler, address_per_axis, modes, draws) {
    const auto later = [&](int rows) { return modes[(&row - modes + rows) % 4].value; };
    const TextureModel model(test, {.width = 4, .height = 3, .depth = 5});
    check(test, {"layout(binding = 0) uniform sampler3D source;", "return textureLod(source, a.xyz, b.x);"}, model,
          {.address_u = row.value, .address_v = later(1), .address_w = later(2)}, random_places());
}

constexpr Named<pgfx_border> borders[] = {
    {"transparent", PGFX_BORDER_TRANSPARENT}, {"black", PGFX_BORDER_BLACK}, {"white", PGFX_BORDER_WHITE}};

TABLE(sampler, border, borders, draws) {
    check(test, at_level, TextureModel(test, {.width = 2, .height = 2}),
          {.address_u = PGFX_ADDRESS_BORDER, .address_v = PGFX_ADDRESS_REPEAT, .border = row.value}, random_places());
}

constexpr pgfx_filter near = PGFX_FILTER_NEAREST;
constexpr pgfx_filter linear = PGFX_FILTER_LINEAR;

// Named for the minifying, magnifying and mipmap filters.
constexpr Named<pgfx_sampler_desc> samplers[] = {
    {"nearest_nearest_nearest", {near, near, near}},
    {"nearest_nearest_linear", {near, near, linear}},
    {"nearest_linear_nearest", {near, linear, near}},
    {"nearest_linear_linear", {near, linear, linear}},
    {"linear_nearest_nearest", {linear, near, near}},
    {"linear_nearest_linear", {linear, near, linear}},
    {"linear_linear_nearest", {linear, linear, near}},
    {"linear_linear_linear", {linear, linear, linear}},
    {"min_lod", {.min_filter = near, .min_lod = 1.25F}},
    {"max_lod", {.has_max_lod = true, .max_lod = 1.75F}},
    {"max_lod_of_zero", {.min_filter = near, .has_max_lod = true}},
};

TABLE(sampler, filters, samplers, draws) {
    check(test, at_level, TextureModel(test, {.width = 16, .height = 8, .levels = 4}), row.value, random_places(-1, 5));
}

CASE(sampler, mipmaps_of_odd_sizes, draws) {
    check(test, at_level, TextureModel(test, {.width = 13, .height = 7, .levels = 4}), {}, random_places(0, 3));
}

TABLE(sampler, compare, compares, draws) {
    test.require(PGFX_FORMAT_D32_FLOAT, PGFX_CAN_SAMPLE);
    const TextureModel model(test, {.width = 4, .height = 4, .format = PGFX_FORMAT_D32_FLOAT});
    // Each reference equals one of the texels.
    const Inputs inputs = make_inputs(256, [&](int index) {
        return Input{{(index % 4 + 0.5) / 4, (index / 4 % 4 + 0.5) / 4, model.fetch(index / 16 % 4, index / 64)[0]}};
    });
    expect_results(
        test, {"layout(binding = 0) uniform sampler2DShadow source;", "return vec4(textureLod(source, a.xyz, 0.0));"},
        {{.texture = model.texture,
          .sampler = test.device.create_sampler(
              {.min_filter = near, .mag_filter = near, .mip_filter = near, .compare = row.value})}},
        inputs, [&](const Input& input) {
            return passes(row.value, input.a[2], model.sample(nearest, input.a)[0]) ? white : blank;
        });
}

CASE(sampler, a_linear_comparison_filters_the_results, draws) {
    test.require(PGFX_FORMAT_D16_UNORM, PGFX_CAN_SAMPLE); // Comparisons filter whatever the format.
    const TextureModel model(test, {.width = 4, .height = 4, .format = PGFX_FORMAT_D16_UNORM});
    const pgfx_sampler_desc sampler{
        .address_u = PGFX_ADDRESS_BORDER, .border = PGFX_BORDER_WHITE, .compare = PGFX_COMPARE_LESS_EQUAL};
    expect_results(
        test, {"layout(binding = 0) uniform sampler2DShadow source;", "return vec4(textureLod(source, a.xyz, 0.0));"},
        {{.texture = model.texture, .sampler = test.device.create_sampler(sampler)}}, random_places(),
        [&](const Input& input) {
            const double reference = std::clamp(input.a[2], 0.0, 1.0); // As for every fixed-point format.
            return model.sample(sampler, input.a, 0, {},
                                [&](const Texel& texel) { return reference <= texel[0] ? white : blank; });
        },
        filtered);
}

// Each level holds its own number, so a trilinear sample gives the level of detail.
pgfx::Texture numbered_levels(Test& test, pgfx_texture_desc desc) {
    test.require(PGFX_FORMAT_R16_FLOAT, PGFX_CAN_FILTER);
    constexpr uint16_t halves[] = {0x0000, 0x3C00, 0x4000, 0x4200, 0x4400, 0x4500, 0x4600};
    desc.format = PGFX_FORMAT_R16_FLOAT;
    desc.levels = PGFX_ALL_LEVELS;
    pgfx::Texture texture = test.device.create_texture(desc);
    for (uint32_t level = 0; level < texture.desc().levels; ++level) {
        texture.write(std::vector<uint16_t>(texture.packed_size({.level = level}) / 2, halves[level]),
                      {.level = level});
    }
    return texture;
}

struct Footprint {
    const char* name;
    const char* sample; // `p` is the pixel's position, in texels of level 0 of a side of 64.
    double lod;
    const char* type = "sampler2D";
    pgfx_texture_desc desc = {.width = 64, .height = 64};
    pgfx_features features = no_features;
};

constexpr Footprint footprints[] = {
    {"magnified", "texture(source, p / 4.0)", 0},
    {"one_to_one", "texture(source, p)", 0},
    {"minified", "texture(source, p * 4.0)", 2},
    {"between_levels", "texture(source, p * 2.828427)", 1.5},
    {"longer_in_x", "texture(source, p * vec2(8, 1))", 3},
    {"longer_in_y", "texture(source, p * vec2(2, -16))", 4},
    {"transposed", "texture(source, p.yx * vec2(1, 4))", 2},
    {"past_the_last_level", "texture(source, p * 1000.0)", 6},
    {"bias", "texture(source, p * 4.0, -0.75)", 1.25},
    {"projected", "textureProj(source, vec3(p * 4.0, 0.5))", 3},
    {"with_offset", "textureOffset(source, p * 2.0, ivec2(3, -2))", 1},
    {"gradients", "textureGrad(source, p, vec2(0, 2) / 64.0, vec2(8, 0) / 64.0)", 3},
    {"oblong", "texture(source, p * 16.0 * vec2(0, 1))", 2, "sampler2D", {.width = 64, .height = 16}},
    {"1d", "texture(source, p.y * 8.0)", 3, "sampler1D", {.width = 64, .dimension = PGFX_DIMENSION_1D}},
    {"array",
     "texture(source, vec3(p * 2.0, p.x * 999.0))",
     1,
     "sampler2DArray",
     {.width = 64, .height = 64, .layers = 2}},
    {"3d",
     "texture(source, vec3(p, p.x * 64.0) * vec3(0, 1, 1))",
     4,
     "sampler3D",
     {.width = 16, .height = 16, .depth = 16}},
    {"cube",
     "texture(source, vec3(p * 4.0 - 0.125, 1))",
     1,
     "samplerCube",
     {.width = 64, .height = 64, .dimension = PGFX_DIMENSION_CUBE}},
    {"cube_gradients",
     "textureGrad(source, vec3(0, -2, 0), vec3(0.5, 0, 0), vec3(0, 0, 0.5))",
     3,
     "samplerCube",
     {.width = 64, .height = 64, .dimension = PGFX_DIMENSION_CUBE}},
    {"query_level",
     "textureQueryLod(source, p * 256.0).xxxx",
     6,
     "sampler2D",
     {.width = 64, .height = 64},
     PGFX_FEATURE_TEXTURE_GATHER},
    {"query_lod",
     "textureQueryLod(source, p / 4.0).yyyy",
     -2,
     "sampler2D",
     {.width = 64, .height = 64},
     PGFX_FEATURE_TEXTURE_GATHER},
};

void show_lod(Test& test, Canvas& canvas, const Footprint& footprint, const pgfx_sampler_desc& sampler) {
    canvas.fill(cover(text("vec2 p = gl_FragCoord.xy / 64.0; result = ", footprint.sample, ";"),
                      text("layout(binding = 0) uniform ", footprint.type, " source;")),
                {{.texture = numbered_levels(test, footprint.desc), .sampler = test.device.create_sampler(sampler)}});
}

TABLE(sampler, level_of_detail, footprints, draws) {
    test.require(row.features);
    Canvas canvas(test, {.width = 4, .height = 4, .format = PGFX_FORMAT_R32_FLOAT});
    show_lod(test, canvas, row, {});
    // A device may keep as few as four bits of the fraction, of a logarithm that is itself approximate.
    canvas.expect_all(row.lod, {.absolute = 1 / 8.0});
}

CASE(sampler, anisotropy_keeps_a_finer_level, draws | PGFX_FEATURE_ANISOTROPY) {
    Canvas canvas(test, {.width = 4, .height = 4, .format = PGFX_FORMAT_R32_FLOAT});
    for (const uint32_t anisotropy : {2U, test.device.limits().anisotropy}) {
        show_lod(test, canvas, {"", "texture(source, p * vec2(32, 2))"}, {.anisotropy = anisotropy});
        // The scheme is the device's own. Its level lies between the short side's, 1, and one less than the long
        // side's.
        canvas.expect_all(2.5, {.absolute = 1.5 + 1 / 8.0}, text("the level at anisotropy ", anisotropy));
    }
}

} // namespace
} // namespace conformance
