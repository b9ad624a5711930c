// What a fragment shader is given, and what it may do besides giving colours.
#include "support/case.hpp"
#include "support/coverage.hpp"

namespace conformance {
namespace {

constexpr CanvasDesc floats{.format = PGFX_FORMAT_RGBA32_FLOAT};
constexpr Tolerance interpolated{.absolute = 1e-5};

const Points receding = {{1, 1, red, 0.125, 1}, {2, 15, green, 0.5, 8}, {15, 3, {0, 0, 1, 0}, 0.75, 3}};

void expect_in_receding(const Canvas& canvas, FunctionRef<Texel(const Triangle&, double, double)> value) {
    const Triangle triangle(receding);
    canvas.expect(
        [&](int x, int y) { return triangle.covers(x + 0.5, y + 0.5) ? value(triangle, x + 0.5, y + 0.5) : blank; },
        interpolated);
}

struct Qualifier {
    const char* name;
    Texel (*value)(const Triangle& triangle, double x, double y);
};

constexpr Qualifier qualifiers[] = {
    {"smooth", [](const Triangle& triangle, double x, double y) { return triangle.color(x, y); }},
    {"centroid", [](const Triangle& triangle, double x, double y) { return triangle.color(x, y); }},
    {"noperspective",
     [](const Triangle& triangle, double x, double y) { return triangle.color_without_perspective(x, y); }},
    {"flat", [](const Triangle&, double, double) { return red; }},
};

TABLE(fragment, interpolation, qualifiers, draws) {
    Canvas canvas(test, floats);
    canvas.paint(
        canvas.pipeline({.fragment = text("layout(location = 0) ", row.name, " in vec4 color;",
                                          "layout(location = 0) out vec4 result; void main() { result = color; }")}),
        receding);
    expect_in_receding(canvas, [&](const Triangle& triangle, double x, double y) { return row.value(triangle, x, y); });
}

CASE(fragment, its_coordinates_are_the_centre_the_depth_and_one_over_w, draws) {
    Canvas canvas(test, floats);
    canvas.paint(canvas.pipeline({.fragment = fragment("result = gl_FragCoord;")}), receding);
    expect_in_receding(canvas, [](const Triangle& triangle, double x, double y) {
        return Texel{x, y, triangle.depth(x, y), triangle.inverse_w(x, y)};
    });
}

CASE(fragment, flat_integers_arrive_exactly, draws) {
    Canvas canvas(test, {.format = PGFX_FORMAT_RGBA32_UINT});
    canvas.paint(canvas.pipeline({.vertex = R"(
        layout(location = 0) in vec4 position;
        layout(location = 0) flat out uvec4 bits;
        void main() { gl_Position = position; bits = uvec4(0xFFFFFFFF, 0x7F800001, 1, 0x80000000) + gl_VertexIndex; })",
                                  .fragment = R"(
        layout(location = 0) flat in uvec4 bits;
        layout(location = 0) out uvec4 result;
        void main() { result = bits; })"}),
                 {{-5, -5}, {-5, 60, white, 0, 2}, {60, -5}});
    canvas.expect_all({0xFFFFFFFF, 0x7F800001, 1, 0x80000000});
}

CASE(fragment, varyings_may_be_components_matrices_and_blocks, draws) {
    const auto interface = [](const char* direction) {
        return text("#define VARYING ", direction, R"(
            layout(location = 0, component = 0) VARYING float first;
            layout(location = 0, component = 1) VARYING vec2 middle;
            layout(location = 0, component = 3) VARYING float last;
            layout(location = 2) VARYING mat2x3 matrix;
            layout(location = 5) VARYING Block { vec2 pair[2]; flat int whole; } block;
            )");
    };
    Canvas canvas(test, floats);
    canvas.paint(canvas.pipeline({.vertex = interface("out") + R"(
        layout(location = 0) in vec4 position;
        layout(location = 1) in vec4 color;
        void main() {
            gl_Position = position;
            first = color.r; middle = color.gb; last = color.a;
            matrix = mat2x3(color.rgb, color.abg);
            block.pair[0] = color.rg; block.pair[1] = color.ba; block.whole = 3;
        })",
                                  .fragment = interface("in") + R"(
        layout(location = 0) out vec4 result;
        void main() {
            result = vec4(first, middle, last) + 2.0 * vec4(matrix[0], matrix[1].x);
            result += float(block.whole) * vec4(block.pair[0], block.pair[1]);
        })"}),
                 receding);
    expect_in_receding(canvas, [](const Triangle& triangle, double x, double y) { return triangle.color(x, y) * 6.0; });
}

CASE(fragment, every_varying_location_can_be_used, draws) {
    const uint32_t count = test.device.limits().varying_locations;
    Canvas canvas(test, floats);
    canvas.paint(canvas.pipeline({.vertex = text("const int count = ", count, R"(;
        layout(location = 0) in vec4 position;
        layout(location = 1) in vec4 color;
        layout(location = 0) out vec4 values[count];
        void main() {
            gl_Position = position;
            for (int i = 0; i < count; ++i) values[i] = color * float(i + 1);
        })"),
                                  .fragment = text("const int count = ", count, R"(;
        layout(location = 0) in vec4 values[count];
        layout(location = 0) out vec4 result;
        void main() {
            result = vec4(0);
            for (int i = 0; i < count; ++i) result += values[i] / float((i + 1) * count);
        })")}),
                 receding);
    expect_in_receding(canvas, [](const Triangle& triangle, double x, double y) { return triangle.color(x, y); });
}

CASE(fragment, derivatives_run_right_and_down_even_at_edges, draws) {
    Canvas canvas(test, floats);
    Points plane = {{1, 1}, {2, 15}, {15, 3}};
    for (Point& point : plane) {
        point.color = 5 * point.x - 2 * point.y;
    }
    canvas.paint(
        canvas.pipeline({.fragment = fragment(
                             "result = vec4(dFdx(color.r), dFdy(color.r), fwidth(color.r), dFdy(gl_FragCoord.y));")}),
        plane);
    const Triangle triangle(plane);
    canvas.expect([&](int x, int y) { return triangle.covers(x + 0.5, y + 0.5) ? Texel{5, -2, 7, 1} : blank; },
                  {.absolute = 1e-4});
}

CASE(fragment, fine_derivatives_differ_within_a_quad, draws | PGFX_FEATURE_DERIVATIVE_CONTROL) {
    Canvas canvas(test, floats);
    canvas.fill(cover(R"(
        float product = gl_FragCoord.x * gl_FragCoord.y;
        result = vec4(dFdxFine(product), dFdyFine(product), fwidthFine(product), 0);
        // A coarse derivative may be either of the quad's two fine ones.
        vec2 coarse = vec2(dFdxCoarse(product), dFdyCoarse(product));
        result.w = dot(abs(coarse - (floor(gl_FragCoord.yx / 2.0) * 2.0 + 1.0)), vec2(1));)"));
    canvas.expect([](int x, int y) { return Texel{y + 0.5, x + 0.5, x + y + 1, 1}; });
}

constexpr Named<pgfx_features> ways_to_discard[] = {{"discard", no_features}, {"demote", PGFX_FEATURE_DEMOTE}};
const char* const demotion = "#extension GL_EXT_demote_to_helper_invocation : enable\n";

TABLE(fragment, is_dropped_whole_by, ways_to_discard, draws) {
    test.require(row.value);
    Canvas canvas(test, {.depth = PGFX_FORMAT_D32_FLOAT_S8_UINT});
    const std::string source =
        fragment("result = color; for (int i = 0; i < 3; ++i) drop_if(int(gl_FragCoord.x + gl_FragCoord.y) % 5 == i);",
                 text(demotion, "void drop_if(bool condition) { if (condition) ", row.name, "; }"));
    canvas.paint(canvas.pipeline({.fragment = source}, {.stencil = {true, {.pass = PGFX_STENCIL_INVERT}}}),
                 canvas.everything(green, 0.5));
    const auto kept = [](int x, int y) { return (x + y + 1) % 5 >= 3; };
    canvas.expect([&](int x, int y) { return kept(x, y) ? green : blank; });
    canvas.expect_depth([&](int x, int y) { return kept(x, y) ? 0.5 : 1; });
    canvas.expect_stencil([&](int x, int y) { return kept(x, y) ? 255 : 0; });
}

CASE(fragment, a_demoted_one_still_helps_its_quad, draws | PGFX_FEATURE_DEMOTE) {
    Canvas canvas(test, floats);
    canvas.fill(cover(R"(
        if (int(gl_FragCoord.x) % 2 == 1) demote;
        float is_helper = helperInvocationEXT() ? 1.0 : 0.0;
        result = vec4(dFdx(gl_FragCoord.x * 3.0), dFdx(is_helper), is_helper, 1);)",
                      demotion));
    canvas.expect([](int x, int) { return x % 2 == 0 ? Texel{3, 1, 0, 1} : blank; });
}

CASE(fragment, helpers_know_that_they_are, draws | PGFX_FEATURE_DERIVATIVE_CONTROL) {
    Canvas canvas(test, floats);
    canvas.paint(canvas.pipeline({.fragment = fragment(
                                      "result = vec4(gl_HelperInvocation, dFdx(float(gl_HelperInvocation)), 0, 1);")}),
                 {{5, 0}, {5, 16}, {1, 8}});
    // In these rows, column 4 is covered and shares its quads with helpers.
    canvas.expect([](int x, int y) { return x == 4 && y >= 4 && y < 12 ? Texel{0, 1, 0, 1} : Texel{0, any, 0, any}; });
}

constexpr Named<const char*> depth_promises[] = {{"plain", ""},
                                                 {"promised_less", "layout(depth_less) out float gl_FragDepth;"}};

TABLE(fragment, its_own_depth_is_tested_and_written, depth_promises, draws) {
    Canvas canvas(test, {.depth = PGFX_FORMAT_D32_FLOAT});
    canvas.pass.depth = {.texture = canvas.depth, .has_clear = true, .clear = 0.25F};
    // The triangle itself lies behind everything.
    canvas.paint(
        canvas.pipeline({.fragment = fragment("result = color; gl_FragDepth = gl_FragCoord.x / 32.0;", row.value)}),
        canvas.everything(green, 0.75));
    canvas.expect([](int x, int) { return x < 8 ? green : blank; });
    canvas.expect_depth([](int x, int) { return std::min((x + 0.5) / 32, 0.25); });
}

CASE(fragment, its_own_depth_is_clamped_in_a_fixed_point_format, draws) {
    Canvas canvas(test, {.width = 2, .height = 1, .depth = PGFX_FORMAT_D16_UNORM});
    canvas.pass.depth = {.texture = canvas.depth, .has_clear = true, .clear = 0.5F};
    canvas.paint(canvas.pipeline({.fragment = fragment("result = color; gl_FragDepth = (gl_FragCoord.x - 1.0) * 5.0;")},
                                 {.depth = {.compare = PGFX_COMPARE_ALWAYS}}),
                 canvas.everything());
    canvas.expect_depth([](int x, int) { return x; });
}

// Counts the shader's runs for each pixel. The left half fails the depth test, and odd rows then discard.
Words count_runs(Test& test, Canvas& canvas, const char* mode) {
    const pgfx::Buffer runs = test.device.create_buffer({.size = 1024, .usage = PGFX_BUFFER_STORAGE});
    canvas.pass.depth = {.texture = canvas.depth, .has_clear = true, .clear = 0.5F};
    canvas.paint(
        canvas.pipeline({.fragment = fragment(R"(
        ivec2 at = ivec2(gl_FragCoord.xy);
        atomicAdd(runs[16 * at.y + at.x], 1);
        if (at.y % 2 == 1) discard;
        atomicAdd(runs[16 * at.y + at.x], 10);
        result = color;)",
                                              text(mode, "layout(binding = 0) buffer Runs { uint runs[]; };"))}),
        rectangle({0, 0, 7, 16}, white, 0.75) + rectangle({7, 0, 16, 16}, white, 0.25), {{.buffer = runs}});
    canvas.expect([](int x, int y) { return x >= 7 && y % 2 == 0 ? white : blank; });
    return runs.read<uint32_t>();
}

constexpr pgfx_features stores = draws | PGFX_FEATURE_STORAGE_BUFFERS | PGFX_FEATURE_FRAGMENT_STORAGE;

CASE(fragment, stores_happen_before_the_tests_and_never_in_helpers, stores) {
    Canvas canvas(test, {.depth = PGFX_FORMAT_D32_FLOAT});
    test.expect_words(count_runs(test, canvas, ""),
                      make_words(256, [](uint32_t index) { return index / 16 % 2 == 0 ? 11 : 1; }), "the runs");
    canvas.expect_depth([](int x, int y) { return x >= 7 && y % 2 == 0 ? 0.25 : 0.5; });
}

CASE(fragment, early_tests_come_before_the_shader_and_its_discard, stores) {
    Canvas canvas(test, {.depth = PGFX_FORMAT_D32_FLOAT});
    test.expect_words(
        count_runs(test, canvas, "layout(early_fragment_tests) in;"),
        make_words(256, [](uint32_t index) { return index % 16 < 7 ? 0 : (index / 16 % 2 == 0 ? 11 : 1); }),
        "the runs");
    canvas.expect_depth([](int x, int) { return x >= 7 ? 0.25 : 0.5; });
}

} // namespace
} // namespace conformance
