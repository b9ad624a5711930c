// Four samples a pixel: coverage, masks, shading by sample, and resolves.
#include "support/coverage.hpp"
#include "support/probe.hpp"
#include "support/texture_model.hpp"

namespace conformance {
namespace {

constexpr CanvasDesc four_samples{.samples = 4};
constexpr CanvasDesc four_floats{.format = PGFX_FORMAT_RGBA32_FLOAT, .samples = 4};

// Checks each sample, given its pixel's top left corner and its number.
void expect_samples(Test& test, const Image& samples, FunctionRef<Texel(int x, int y, int sample)> expected,
                    Tolerance tolerance = {}) {
    test.expect_image(
        samples, [&](int x, int y) { return expected(x / 4, y, x % 4); }, "the samples, four to a pixel", tolerance);
}

Points random_triangles(int count) {
    Random random;
    Points points;
    for (int index = 0; index < count; ++index) {
        const Texel color = random_color(random);
        for (int corner = 0; corner < 3; ++corner) { // On this grid, many edges run through samples.
            points.push_back(
                {random.grid(0, 16, 0.125), random.grid(0, 16, 0.125), color, random.grid(0.1, 0.9, 0.001)});
        }
    }
    return points;
}

CASE(multisample, samples_lie_at_the_standard_locations, draws) {
    Canvas canvas(test, four_samples);
    const Points points = random_triangles(12);
    canvas.paint(canvas.pipeline(), points);
    const auto expected = [&](int x, int y, int sample) {
        Texel color = blank;
        for (size_t first = 0; first < points.size(); first += 3) {
            color = Triangle(points, first).covers(x + sample_x[sample], y + sample_y[sample]) ? points[first].color
                                                                                               : color;
        }
        return color;
    };
    expect_samples(test, canvas.read_samples(), expected);
    canvas.expect(
        [&](int x, int y) {
            return (expected(x, y, 0) + expected(x, y, 1) + expected(x, y, 2) + expected(x, y, 3)) * 0.25;
        },
        {}, "the resolve");
}

constexpr pgfx_format depth_formats[] = {PGFX_FORMAT_D16_UNORM, PGFX_FORMAT_D32_FLOAT, PGFX_FORMAT_D32_FLOAT_S8_UINT};

TABLE(multisample, each_sample_has_its_own_depth, depth_formats, draws) {
    Canvas canvas(test, {.depth = row, .samples = 4});
    // A ramp that crosses the flat depth in the middle of column 8.
    const auto ramp = [](double x, double y) { return Point{x, y, red, 0.5 + (x - 8.5) / 32}; };
    canvas.paint(canvas.pipeline(), canvas.everything(green, 0.5) + Points{ramp(0, 0), ramp(0, 16), ramp(16, 0),
                                                                           ramp(16, 0), ramp(0, 16), ramp(16, 16)});
    expect_samples(test, canvas.read_samples(),
                   [](int x, int, int sample) { return x + sample_x[sample] < 8.5 ? red : green; });
    expect_samples(test, canvas.read_samples(PGFX_ASPECT_DEPTH),
                   [&](int x, int, int sample) { return std::min(ramp(x + sample_x[sample], 0).z, 0.5); },
                   {.absolute = 1e-6});
}

CASE(multisample, each_sample_has_its_own_stencil, draws | PGFX_FEATURE_TEXTURE_VIEWS) {
    Canvas canvas(test, {.depth = PGFX_FORMAT_D32_FLOAT_S8_UINT, .samples = 4});
    const Points points = random_triangles(12);
    const pgfx_stencil_face count{.pass = PGFX_STENCIL_INCREMENT_WRAP};
    canvas.paint(canvas.pipeline({}, {.depth = {.compare = PGFX_COMPARE_ALWAYS}, .stencil = {true, count, count}}),
                 points);
    expect_samples(test, canvas.read_samples(PGFX_ASPECT_STENCIL), [&](int x, int y, int sample) {
        int layers = 0;
        for (size_t first = 0; first < points.size(); first += 3) {
            layers += Triangle(points, first).covers(x + sample_x[sample], y + sample_y[sample]) ? 1 : 0;
        }
        return layers;
    });
}

CASE(multisample, samples_are_zero_at_first_and_kept_between_passes, draws) {
    Canvas canvas(test, four_samples);
    canvas.keep();
    const pgfx::RenderPipeline pipeline = canvas.pipeline({}, {.colors = {additive}});
    canvas.paint(pipeline, {{-99, 4.5, red}, {99, 4.5, red}, {0, -99, red}});
    canvas.paint(pipeline, {{7.5, -99, blue}, {7.5, 99, blue}, {-99, 0, blue}});
    expect_samples(test, canvas.read_samples(), [](int x, int y, int sample) {
        const bool is_red = y + sample_y[sample] < 4.5;
        const bool is_blue = x + sample_x[sample] < 7.5;
        return Texel{is_red, 0, is_blue, is_red || is_blue};
    });
}

CASE(multisample, resolves_into_a_level_and_layer_though_discarded, draws) {
    Canvas canvas(test, four_samples);
    const TextureModel model(test,
                             {.width = 32, .height = 32, .layers = 3, .levels = 2, .usage = PGFX_TEXTURE_ATTACHMENT});
    canvas.pass.colors[0] = {.texture = canvas.color,
                             .store = PGFX_STORE_DISCARD,
                             .clear = {{0, 0, 1, 1}},
                             .resolve = model.texture,
                             .resolve_level = 1,
                             .resolve_layer = 1};
    canvas.render([](pgfx::RenderPass& pass) { pass.set_scissor({0, 0, 1, 1}); });
    test.expect_image(
        read_image(model.texture, {.level = 1}),
        [&](int x, int y) { return y / 16 == 1 ? blue : model.fetch(x, y % 16, y / 16, 1); }, "level 1");
    expect_samples(test, canvas.read_samples(), [](int, int, int) { return blank; });
}

CASE(multisample, srgb_resolves_in_linear_light, draws) {
    Canvas canvas(test, {.height = 1, .format = PGFX_FORMAT_RGBA8_SRGB, .samples = 4});
    canvas.paint(canvas.pipeline(), {{-99, 0.25}, {99, 0.25}, {0, -99}});
    canvas.expect_all(white * 0.25);
}

CASE(multisample, a_shader_fetches_from_an_array_and_asks_its_size, draws) {
    Canvas canvas(test, {.width = 4, .height = 2, .samples = 4});
    const pgfx::Texture array = test.device.create_texture(
        {.width = 4, .height = 2, .layers = 3, .samples = 4, .usage = PGFX_TEXTURE_ATTACHMENT | PGFX_TEXTURE_SAMPLED});
    canvas.pass.colors[0] = {.texture = array, .layer = 2};
    canvas.paint(canvas.pipeline(), {{-99, 0.5}, {99, 0.5}, {0, -99}});
    expect_results(test,
                   {"layout(binding = 0) uniform sampler2DMSArray source;",
                    "return vec4(textureSize(source).xz, textureSamples(source), texelFetch(source, ivec3(3, 0, a.x), "
                    "int(a.y)).r);"},
                   {{.texture = array, .sampler = test.device.create_sampler(nearest)}},
                   make_inputs(12, [](int index) { return Input{{index / 4, index % 4}}; }),
                   [](const Input& input) { return Texel{4, 3, 4, input.a[0] == 2 && input.a[1] < 2}; });
}

CASE(multisample, samples_are_fetched_through_an_srgb_view, draws | PGFX_FEATURE_TEXTURE_VIEWS) {
    const pgfx::Texture texture = test.device.create_texture(
        {.width = 2, .samples = 4, .usage = PGFX_TEXTURE_ATTACHMENT | PGFX_TEXTURE_SAMPLED | PGFX_TEXTURE_SRGB_VIEWS});
    test.frame([&](pgfx::Frame& frame) {
        frame.begin_render_pass({.colors = {{.texture = texture, .clear = {0.4F, 1, 0, 1}}}}).end();
    });
    // 0.4 decodes to 0.133.
    expect_results(test,
                   {"layout(binding = 0) uniform sampler2DMS source;",
                    "return floor(texelFetch(source, ivec2(1, 0), int(a.x)) * 10.0 + 0.5);"},
                   {{.texture = texture,
                     .view = {.format = PGFX_FORMAT_RGBA8_SRGB},
                     .sampler = test.device.create_sampler(nearest)}},
                   make_inputs(4, [](int index) { return Input{{index}}; }),
                   [](const Input&) { return Texel{1, 10, 0, 10}; });
}

CASE(multisample, the_scissor_takes_whole_pixels, draws) {
    Canvas canvas(test, {.samples = 4});
    const pgfx::RenderPipeline pipeline = canvas.pipeline();
    canvas.render([&](pgfx::RenderPass& pass) {
        canvas.use(pass, pipeline);
        pass.set_scissor({4, 3, 7, 5});
        canvas.draw(pass, canvas.everything());
    });
    expect_samples(test, canvas.read_samples(),
                   [](int x, int y, int) { return Box{4, 3, 11, 8}.has(x, y) ? white : blank; });
}

CASE(multisample, a_shader_masks_samples, draws | PGFX_FEATURE_SAMPLE_MASK) {
    Canvas canvas(test, {.depth = PGFX_FORMAT_D32_FLOAT, .samples = 4});
    canvas.paint(
        canvas.pipeline({.fragment = fragment("result = color; gl_SampleMask[0] = int(gl_FragCoord.x) | 0xF0;")}),
        {{-99, 8.5, green, 0.5}, {99, 8.5, green, 0.5}, {0, -99, green, 0.5}});
    const auto drawn = [](int x, int y, int sample) { return (x >> sample & 1) != 0 && y + sample_y[sample] < 8.5; };
    expect_samples(test, canvas.read_samples(),
                   [&](int x, int y, int sample) { return drawn(x, y, sample) ? green : blank; });
    expect_samples(test, canvas.read_samples(PGFX_ASPECT_DEPTH),
                   [&](int x, int y, int sample) { return drawn(x, y, sample) ? 0.5 : 1; });
}

CASE(multisample, the_mask_also_drops_a_lone_sample, draws | PGFX_FEATURE_SAMPLE_MASK) {
    Canvas canvas(test);
    canvas.fill(cover("result = vec4(1); gl_SampleMask[0] = int(gl_FragCoord.x);"));
    canvas.expect([](int x, int) { return x % 2 == 1 ? white : blank; });
}

const Points slanted = {{1, 0.5, red}, {3.25, 15, green}, {15, 6.125, blue}};

CASE(multisample, a_shader_sees_the_covered_samples, draws | PGFX_FEATURE_SAMPLE_MASK) {
    Canvas canvas(test, four_floats);
    canvas.paint(canvas.pipeline({.fragment = fragment("result = vec4(gl_SampleMaskIn[0]);")}), slanted);
    const Triangle triangle(slanted);
    expect_samples(test, canvas.read_samples(), [&](int x, int y, int sample) {
        int mask = 0;
        for (int other = 0; other < 4; ++other) {
            mask |= triangle.covers(x + sample_x[other], y + sample_y[other]) ? 1 << other : 0;
        }
        return white * ((mask >> sample & 1) != 0 ? mask : 0);
    });
}

CASE(multisample, alpha_becomes_coverage, draws) {
    Canvas canvas(test, {.width = 20, .height = 4, .samples = 4});
    canvas.paint(canvas.pipeline({.fragment = fragment("result = vec4(1, 1, 1, floor(gl_FragCoord.x / 4.0) / 4.0);")},
                                 {.alpha_to_coverage = true}),
                 canvas.everything());
    // The samples chosen may vary from pixel to pixel; their share follows alpha, and is exact at 0 and 1.
    const Image image = canvas.read();
    for (int band = 0; band < 5; ++band) {
        double share = 0;
        for (int index = 0; index < 16; ++index) {
            share += image.at(4 * band + index % 4, index / 4)[0] / 16;
        }
        test.expect_equal(share, band / 4.0, text("the coverage at alpha ", band / 4.0), band % 4 == 0 ? 0 : 0.13);
    }
}

constexpr Named<const char*> centroids[] = {
    {"qualifier", "centroid in vec4 color; \n#define VALUE color\n"},
    {"function", "in vec4 color; \n#define VALUE interpolateAtCentroid(color)\n"}};

TABLE(multisample, the_centroid_is_inside_the_triangle, centroids, draws) {
    test.require(&row == centroids ? no_features : PGFX_FEATURE_SAMPLE_SHADING);
    Canvas canvas(test, four_floats);
    // Red, green and blue are the barycentric weights, so one is negative outside.
    canvas.paint(canvas.pipeline({.fragment = text("layout(location = 0) ", row.value, R"(
        layout(location = 0) out vec4 result;
        void main() { result = vec4(all(greaterThan(VALUE, vec4(-1e-5)))); })")}),
                 slanted);
    const Triangle triangle(slanted);
    expect_samples(test, canvas.read_samples(), [&](int x, int y, int sample) {
        return triangle.covers(x + sample_x[sample], y + sample_y[sample]) ? white : blank;
    });
}

struct Shading {
    const char* name;
    const char* qualifier;
    const char* value;
    Texel (*expected)(const Triangle& triangle, int x, int y, int sample);
    pgfx_features features = no_features;
};

Texel color_at_sample(const Triangle& triangle, int x, int y, int sample) {
    return triangle.color(x + sample_x[sample], y + sample_y[sample]);
}

constexpr Shading shadings[] = {
    {"sample_qualifier", "sample", "color", color_at_sample},
    {"id_position_and_mask", "", "vec4(gl_SampleID, gl_SamplePosition, gl_SampleMaskIn[0])",
     [](const Triangle&, int, int, int sample) {
         return Texel{sample, sample_x[sample], sample_y[sample], 1 << sample};
     },
     PGFX_FEATURE_SAMPLE_MASK},
    {"coordinates", "", "vec4(gl_FragCoord.xy, gl_SampleID, 0)",
     [](const Triangle&, int x, int y, int sample) {
         return Texel{x + sample_x[sample], y + sample_y[sample], sample};
     }},
    {"at_own_sample", "", "interpolateAtSample(color, gl_SampleID)", color_at_sample},
    {"at_another_sample", "", "interpolateAtSample(color, int(gl_FragCoord.x) % 4)",
     [](const Triangle& triangle, int x, int y, int) { return color_at_sample(triangle, x, y, x % 4); }},
    {"at_an_offset", "", "interpolateAtOffset(color, vec2(0.25, -0.4375))",
     [](const Triangle& triangle, int x, int y, int) { return triangle.color(x + 0.75, y + 0.0625); }},
};

void check_shading(Test& test, const Shading& row, double middle_w) {
    test.require(row.features);
    Canvas canvas(test, four_floats);
    Points points = slanted;
    points[1].w = middle_w;
    canvas.paint(canvas.pipeline({.fragment = text("layout(location = 0) ", row.qualifier, " in vec4 color;",
                                                   "layout(location = 0) out vec4 result; void main() { result = ",
                                                   row.value, "; }")}),
                 points);
    const Triangle triangle(points);
    expect_samples(test, canvas.read_samples(),
                   [&](int x, int y, int sample) {
                       return triangle.covers(x + sample_x[sample], y + sample_y[sample])
                                  ? row.expected(triangle, x, y, sample)
                                  : blank;
                   },
                   {.absolute = 1e-5});
}

TABLE(multisample, shading, shadings, draws | PGFX_FEATURE_SAMPLE_SHADING) {
    check_shading(test, row, 1);
}

CASE(multisample, interpolation_at_a_sample_has_its_perspective, draws | PGFX_FEATURE_SAMPLE_SHADING) {
    for (const size_t row : {0, 4, 5}) {
        check_shading(test, shadings[row], 2);
    }
}

CASE(multisample, points_and_lines_cover_samples, draws) {
    Canvas canvas(test, four_samples);
    canvas.paint(canvas.pipeline({}, {.primitive = {PGFX_TOPOLOGY_POINTS}}), {{3, 3}});
    canvas.keep();
    canvas.paint(canvas.pipeline({}, {.primitive = {PGFX_TOPOLOGY_LINES}}), {{2, 9.25}, {12.5, 9.25}});
    expect_samples(test, canvas.read_samples(), [](int column, int line, int sample) {
        const double x = column + sample_x[sample];
        const double y = line + sample_y[sample];
        return (std::abs(x - 3) < 0.5 && std::abs(y - 3) < 0.5) || (x > 2 && x < 12.5 && std::abs(y - 9.25) < 0.5)
                   ? white
                   : blank;
    });
}

} // namespace
} // namespace conformance
