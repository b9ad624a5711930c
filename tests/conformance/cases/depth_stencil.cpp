// The depth and stencil tests, and depth bias.
#include "support/coverage.hpp"
#include "support/probe.hpp"
#include "support/texture_model.hpp"

namespace conformance {
namespace {

constexpr pgfx_format with_stencil = PGFX_FORMAT_D32_FLOAT_S8_UINT;
constexpr pgfx_format depth_formats[] = {PGFX_FORMAT_D16_UNORM, PGFX_FORMAT_D32_FLOAT, with_stencil};

TABLE(depth, compare, compares, draws) {
    constexpr double depths[] = {0.2, 0.4, 0.6}; // 16 bits hold these exactly.
    for (const pgfx_format format : depth_formats) {
        Canvas canvas(test, {.width = 3, .height = 1, .depth = format});
        canvas.pass.depth = {.texture = canvas.depth, .has_clear = true, .clear = 0.4F};
        canvas.paint(canvas.pipeline({}, {.depth = {.compare = row.value}}),
                     rectangle({0, 0, 1, 1}, white, depths[0]) + rectangle({1, 0, 2, 1}, white, depths[1]) +
                         rectangle({2, 0, 3, 1}, white, depths[2]));
        canvas.expect([&](int x, int) { return passes(row.value, x, 1) ? white : blank; }, {}, info_of(format).name);
        canvas.expect_depth([&](int x, int) { return depths[passes(row.value, x, 1) ? x : 1]; });
    }
}

TABLE(depth, the_nearest_of_crossing_triangles_wins, depth_formats, draws) {
    Canvas canvas(test, {.width = 40, .height = 40, .depth = row});
    Random random;
    Points points;
    for (int count = 0; count < 30; ++count) {
        const Texel color = random_color(random);
        for (int corner = 0; corner < 3; ++corner) {
            points.push_back({random.grid(0, 40, 0.25), random.grid(0, 40, 0.25), color, random.grid(0.1, 0.9, 0.001),
                              1.0 + corner});
        }
    }
    constexpr double precision = 4e-5;
    Image depths = make_image(40, 40, [](int, int) { return 1; });
    const Image expected = rasterise(40, 40, points, [&](const Triangle& triangle, double x, double y, Texel& pixel) {
        double& stored = depths.at(static_cast<int>(x), static_cast<int>(y))[0];
        const double depth = triangle.depth(x, y);
        pixel = std::abs(depth - stored) < precision ? anything : (depth < stored ? triangle.color(x, y) : pixel);
        stored = std::min(stored, depth);
    });
    canvas.paint(canvas.pipeline(), points);
    canvas.expect([&](int x, int y) { return expected.at(x, y); });
    canvas.expect_depth([&](int x, int y) { return depths.at(x, y); }, {.absolute = precision});
}

TABLE(depth, the_same_triangle_gets_the_same_depth, depth_formats, draws) {
    Canvas canvas(test, {.depth = row});
    const auto sloped = [](const Texel& color) {
        return Points{{-1.3, -2, color, 0.13}, {0, 40, color, 0.9, 3}, {41, 0, color, 0.47, 2}};
    };
    canvas.paint(canvas.pipeline(), sloped(green) + sloped(red));
    canvas.expect_all(green, {}, "the first, under less,");
    canvas.keep();
    canvas.paint(
        canvas.pipeline({.fragment = fragment("result = color.bgra;")}, {.depth = {.compare = PGFX_COMPARE_EQUAL}}),
        sloped(red));
    canvas.expect_all(blue, {}, "another pipeline, under equal,");
}

CASE(depth, a_read_only_pipeline_tests_but_does_not_write, draws) {
    Canvas canvas(test, {.depth = PGFX_FORMAT_D32_FLOAT});
    canvas.pass.depth = {.texture = canvas.depth, .has_clear = true, .clear = 0.5F};
    canvas.paint(canvas.pipeline({}, {.depth = {.read_only = true}}),
                 canvas.everything(red, 0.1) + canvas.everything(green, 0.3) + canvas.everything(blue, 0.7));
    canvas.expect_all(green);
    canvas.expect_depth([](int, int) { return 0.5; });
}

CASE(depth, written_values_take_part_in_the_test, draws) {
    Canvas canvas(test, {.width = 70, .height = 70, .depth = PGFX_FORMAT_D32_FLOAT});
    const pgfx::RenderPipeline pipeline = canvas.pipeline();
    canvas.paint(pipeline,
                 canvas.everything(red, 0.01)); // Whatever a backend remembers of this must not outlast a write.
    Random random;
    const Blob written = random_texels(PGFX_FORMAT_D32_FLOAT, 70 * 70, random);
    const Image depths = decode_image(PGFX_FORMAT_D32_FLOAT, 70, written);
    canvas.depth.write(written);
    canvas.keep();
    canvas.paint(pipeline, canvas.everything(green, 0.25));
    canvas.expect([&](int x, int y) { return 0.25 < depths.at(x, y)[0] ? green : red; });
}

CASE(depth, the_compare_may_change_within_a_pass, draws) {
    Canvas canvas(test, {.width = 70, .height = 70, .depth = PGFX_FORMAT_D32_FLOAT});
    const pgfx::RenderPipeline less = canvas.pipeline();
    canvas.render([&](pgfx::RenderPass& pass) {
        pass.set_pipeline(less);
        canvas.draw(pass, canvas.everything(red, 0.25));
        pass.set_pipeline(canvas.pipeline({}, {.depth = {.compare = PGFX_COMPARE_GREATER}}));
        canvas.draw(pass, rectangle({0, 0, 67, 70}, blue, 0.75));
        pass.set_pipeline(less);
        canvas.draw(pass, canvas.everything(green, 0.5));
    });
    canvas.expect([](int x, int) { return x < 67 ? green : red; });
}

TABLE(depth, needs_no_fragment_shader_and_can_be_sampled, depth_formats, draws) {
    Canvas shadow(test, {.format = PGFX_FORMAT_NONE, .depth = row});
    const Box box{2, 1, 9, 5};
    shadow.paint(
        shadow.pipeline({.vertex = "layout(location = 0) in vec4 position; void main() { gl_Position = position; }",
                         .fragment = ""}),
        rectangle(box, white, 0.4));
    Canvas canvas(test);
    canvas.fill(cover("result = texture(source, color.xy).rrrr;", "layout(binding = 0) uniform sampler2D source;"),
                {{.texture = shadow.depth, .sampler = test.device.create_sampler(nearest)}});
    canvas.expect([&](int x, int y) { return white * (box.has(x, y) ? 0.4 : 1); });
}

CASE(depth, read_only_is_tested_and_sampled_in_one_pass, draws) {
    Canvas canvas(test, {.depth = with_stencil});
    canvas.paint(canvas.pipeline(), rectangle({0, 0, 8, 16}, blank, 0.2) + rectangle({8, 0, 16, 16}, blank, 0.8));
    canvas.pass.depth = {.texture = canvas.depth, .read_only = true};
    const pgfx_stencil_face count{.pass = PGFX_STENCIL_INCREMENT_CLAMP};
    canvas.paint(canvas.pipeline({.fragment = fragment("result = texelFetch(source, ivec2(gl_FragCoord.xy), 0).rrrr;",
                                                       "layout(binding = 0) uniform sampler2D source;")},
                                 {.depth = {.read_only = true}, .stencil = {true, count, count}}),
                 canvas.everything(white, 0.5),
                 {{.texture = canvas.depth, .sampler = test.device.create_sampler(nearest)}});
    canvas.expect([](int x, int) { return x < 8 ? blank : white * 0.8; });
    canvas.expect_stencil([](int x, int) { return x < 8 ? 0 : 1; });
    canvas.expect_depth([](int x, int) { return x < 8 ? 0.2 : 0.8; });
}

struct Bias {
    const char* name;
    pgfx_depth_state state;
    double least; // Of the offset that it gives.
    double most;
};

// The triangle's depths share the exponent -2, so a float's least difference is 2^-25; that of 16 bits may be up to
// twice 2^-16. Its slopes are 3/1024 and 4/1024, whose maximum may be taken as 4/1024 or 5/1024.
constexpr Bias biases[] = {
    {"constant_d16", {.format = PGFX_FORMAT_D16_UNORM, .bias = 1024}, 1 / 64.0, 2 / 64.0},
    {"constant_d32", {.format = PGFX_FORMAT_D32_FLOAT, .bias = 1 << 20}, 1 / 32.0, 1 / 32.0},
    {"negative", {.format = PGFX_FORMAT_D32_FLOAT, .bias = -(1 << 20)}, -1 / 32.0, -1 / 32.0},
    {"slope", {.format = PGFX_FORMAT_D32_FLOAT, .bias_slope = 16}, 4 / 64.0, 5 / 64.0},
    {"clamped_above", {.format = PGFX_FORMAT_D32_FLOAT, .bias_slope = 16, .bias_clamp = 0.01F}, 0.01, 0.01},
    {"clamped_below", {.format = PGFX_FORMAT_D32_FLOAT, .bias_slope = -16, .bias_clamp = -0.01F}, -0.01, -0.01},
};

TABLE(depth, bias, biases, draws) {
    test.require(row.state.bias_clamp != 0 ? PGFX_FEATURE_DEPTH_BIAS_CLAMP : no_features);
    Canvas canvas(test, {.depth = row.state.format});
    const auto plane = [](double x, double y) { return 0.3 + (3 * x + 4 * y) / 1024; };
    Points points = canvas.everything();
    for (Point& point : points) {
        point.z = plane(point.x, point.y);
    }
    canvas.paint(canvas.pipeline({}, {.depth = row.state}), points);
    canvas.expect_depth([&](int x, int y) { return plane(x + 0.5, y + 0.5) + (row.least + row.most) / 2; },
                        {.steps = 2, .absolute = (row.most - row.least) / 2 + 1e-6});
}

CASE(depth, bias_leaves_points_and_lines_alone, draws) {
    Canvas canvas(test, {.width = 1, .height = 1, .depth = PGFX_FORMAT_D32_FLOAT});
    for (const pgfx_topology topology : {PGFX_TOPOLOGY_POINTS, PGFX_TOPOLOGY_LINES}) {
        canvas.paint(canvas.pipeline({}, {.primitive = {topology}, .depth = {.bias = 1 << 20}}),
                     topology == PGFX_TOPOLOGY_POINTS ? Points{{0.5, 0.5, white, 0.5}}
                                                      : Points{{0, 0.5, white, 0.5}, {1, 0.5, white, 0.5}});
        canvas.expect_depth([](int, int) { return 0.5; });
    }
}

// Each pixel starts with its own stencil value, 16 * y + x, and with depth 0.5.
Canvas counting_stencil(Test& test) {
    Canvas canvas(test, {.depth = with_stencil});
    std::vector<uint8_t> values(256);
    std::generate(values.begin(), values.end(), [next = 0]() mutable { return next++; });
    canvas.depth.write(values, {.aspect = PGFX_ASPECT_STENCIL});
    canvas.pass.depth = {.texture = canvas.depth, .has_clear = true, .clear = 0.5F, .stencil_load = PGFX_LOAD_KEEP};
    return canvas;
}

void draw_with_stencil(Canvas& canvas, const pgfx_stencil_state& stencil, uint32_t reference, const Points& points) {
    canvas.render([&](pgfx::RenderPass& pass) {
        pass.set_stencil_reference(reference);
        pass.set_pipeline(canvas.pipeline({}, {.stencil = stencil}));
        canvas.draw(pass, points);
    });
}

TABLE(stencil, compare, compares, draws) {
    Canvas canvas = counting_stencil(test);
    draw_with_stencil(canvas, {.enabled = true, .front = {row.value}, .unread_bits = 0x12}, 0x96, canvas.everything());
    const auto drawn = [&](int x, int y) { return passes(row.value, 0x96 & ~0x12, (16 * y + x) & ~0x12); };
    canvas.expect([&](int x, int y) { return drawn(x, y) ? white : blank; });
    canvas.expect_depth([&](int x, int y) { return drawn(x, y) ? 0 : 0.5; });
}

struct Operation {
    const char* name;
    pgfx_stencil_op op;
    int (*result)(int stored);
};

constexpr int reference = 0xA5;

constexpr Operation operations[] = {
    {"keep", PGFX_STENCIL_KEEP, [](int stored) { return stored; }},
    {"zero", PGFX_STENCIL_ZERO, [](int) { return 0; }},
    {"replace", PGFX_STENCIL_REPLACE, [](int) { return reference; }},
    {"increment_clamp", PGFX_STENCIL_INCREMENT_CLAMP, [](int stored) { return std::min(stored + 1, 255); }},
    {"decrement_clamp", PGFX_STENCIL_DECREMENT_CLAMP, [](int stored) { return std::max(stored - 1, 0); }},
    {"invert", PGFX_STENCIL_INVERT, [](int stored) { return 255 - stored; }},
    {"increment_wrap", PGFX_STENCIL_INCREMENT_WRAP, [](int stored) { return (stored + 1) % 256; }},
    {"decrement_wrap", PGFX_STENCIL_DECREMENT_WRAP, [](int stored) { return (stored + 255) % 256; }},
};

// The operation runs on a pass; the table's next two on a failed stencil test and on a failed depth test.
TABLE(stencil, operation, operations, draws) {
    const Operation& on_fail = operations[(&row - operations + 1) % 8];
    const Operation& on_depth_fail = operations[(&row - operations + 2) % 8];
    Canvas canvas = counting_stencil(test);
    // The row whose high bits equal the reference's fails the stencil test, and rows 1 to 3 the depth test.
    const pgfx_stencil_face face{PGFX_COMPARE_NOT_EQUAL, on_fail.op, on_depth_fail.op, row.op};
    draw_with_stencil(canvas, {.enabled = true, .front = face, .unread_bits = 0x0F}, reference,
                      rectangle({0, 0, 16, 1}) + rectangle({0, 1, 16, 4}, white, 0.75) + rectangle({0, 4, 16, 16}));
    canvas.expect_stencil([&](int x, int y) {
        return (y == reference / 16 ? on_fail : (y >= 1 && y < 4 ? on_depth_fail : row)).result(16 * y + x);
    });
}

CASE(stencil, faces_have_their_own_state_and_share_the_write_mask, draws) {
    Canvas canvas = counting_stencil(test);
    const Points back = rectangle({8, 0, 16, 16});
    draw_with_stencil(canvas,
                      {.enabled = true,
                       .front = {.pass = PGFX_STENCIL_INVERT},
                       .back = {.compare = PGFX_COMPARE_NEVER, .fail = PGFX_STENCIL_REPLACE},
                       .unwritten_bits = 0x3C},
                      reference, rectangle({0, 0, 8, 16}) + Points(back.rbegin(), back.rend()));
    canvas.expect([](int x, int) { return x < 8 ? white : blank; });
    canvas.expect_stencil(
        [](int x, int y) { return ((16 * y + x) & 0x3C) | ((x < 8 ? ~(16 * y + x) : reference) & 0xC3); });
}

CASE(stencil, the_reference_starts_at_zero_and_changes_between_draws, draws) {
    Canvas canvas(test, {.width = 3, .height = 1, .depth = with_stencil});
    canvas.pass.depth.stencil_clear = 99;
    const pgfx::RenderPipeline pipeline = canvas.pipeline({}, {.stencil = {true, {.pass = PGFX_STENCIL_REPLACE}}});
    for (int round = 0; round < 2; ++round) {
        canvas.render([&](pgfx::RenderPass& pass) {
            pass.set_pipeline(pipeline);
            for (int x = 0; x < 3; ++x) {
                canvas.draw(pass, rectangle({x, 0, x + 1, 1}));
                pass.set_stencil_reference(10 * (x + 1));
            }
        });
        canvas.expect_stencil([](int x, int) { return 10 * x; });
    }
}

CASE(stencil, read_only_is_tested_and_sampled_in_one_pass, draws) {
    Canvas canvas = counting_stencil(test);
    canvas.pass.depth = {.texture = canvas.depth, .stencil_read_only = true};
    const pgfx::RenderPipeline pipeline = canvas.pipeline(
        {.fragment = fragment("result = vec4(texelFetch(source, ivec2(gl_FragCoord.xy), 0).r) / 255.0;",
                              "layout(binding = 0) uniform usampler2D source;")},
        {.stencil = {.enabled = true, .front = {PGFX_COMPARE_EQUAL}, .unread_bits = 0xFE, .unwritten_bits = 0xFF}});
    canvas.paint(pipeline, canvas.everything(white, 0.5),
                 {{.texture = canvas.depth,
                   .view = {.aspect = PGFX_ASPECT_STENCIL},
                   .sampler = test.device.create_sampler(nearest)}});
    canvas.expect([](int x, int y) { return x % 2 == 0 ? white * ((16 * y + x) / 255.0) : blank; });
    canvas.expect_depth([](int x, int) { return x % 2 == 0 ? 0.5 : 1; });
}

} // namespace
} // namespace conformance
