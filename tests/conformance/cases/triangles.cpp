// Which pixels a triangle covers: fill rule, precision, winding, strips and clipping.
#include "support/case.hpp"
#include "support/coverage.hpp"

namespace conformance {
namespace {

void paint_plain(Test& test, const Canvas& canvas, const Points& points) {
    canvas.paint(test.shared_pipeline({}, PGFX_FORMAT_RGBA8_UNORM, PGFX_TOPOLOGY_TRIANGLES), points);
}

void expect_triangles(const Canvas& canvas, const Points& points, Tolerance tolerance = {}) {
    const Image expected = rasterise(canvas.width, canvas.height, points);
    canvas.expect([&](int x, int y) { return expected.at(x, y); }, tolerance);
}

CASE(triangle, the_top_left_rule_settles_ties, draws) {
    const Canvas canvas(test);
    // Every edge of this square runs through pixel centres.
    paint_plain(test, canvas, {{2.5, 3.5}, {2.5, 8.5}, {7.5, 3.5}, {7.5, 3.5}, {7.5, 8.5}, {2.5, 8.5}});
    canvas.expect([](int x, int y) { return Box{2, 3, 7, 8}.has(x, y) ? white : blank; });
}

constexpr Named<double> grids[] = {{"pixel_centres", 1}, {"halves", 0.5}, {"sixteenths", 1 / 16.0}};

// One random triangle in each 8 x 8 cell, of either winding.
TABLE(triangle, covers_exactly_its_pixels, grids, draws) {
    const Canvas canvas(test, {.width = 128, .height = 128});
    Random random;
    Points points;
    for (int cell = 0; cell < 256; ++cell) {
        const Texel color = random_color(random);
        for (int corner = 0; corner < 3; ++corner) {
            points.push_back({cell % 16 * 8 + random.grid(0.5, 7.5, row.value),
                              (cell >> 4) * 8 + random.grid(0.5, 7.5, row.value), color});
        }
    }
    paint_plain(test, canvas, points);
    expect_triangles(canvas, points);
}

CASE(triangle, slivers_and_degenerates, draws) {
    const Canvas canvas(test, {.width = 64, .height = 64});
    const Points points = {{0, 0.5},     {64, 20.5},   {64, 20.5625},      {3.5, 64},         {3.5625, 0},
                           {3.4375, 0},  {10.5, 30.5}, {20.5, 40.5},       {30.5, 50.5},      {40.5, 40.5},
                           {40.5, 40.5}, {40.5, 40.5}, {50.4375, 50.4375}, {50.4375, 50.625}, {50.625, 50.4375},
                           {0, 60.5},    {64, 60.5},   {30, 60.5625}};
    paint_plain(test, canvas, points);
    expect_triangles(canvas, points);
}

CASE(triangle, shared_edges_touch_each_pixel_once, draws) {
    Canvas canvas(test, {.width = 61, .height = 47});
    Random random;
    Points mesh = jittered_mesh({0, 0, 61, 47}, 17, 13, random);
    for (Point& point : mesh) {
        point.color = white * 0.2;
        point.x += point.y * (47 - point.y) * point.x * (61 - point.x) * 1e-6; // Off the sub-pixel grid.
    }
    canvas.paint(canvas.pipeline({}, {.colors = {additive}}), mesh);
    canvas.expect_all(white * 0.2);
}

struct Culling {
    const char* name;
    pgfx_cull cull;
    pgfx_winding front;
    Texel counter_clockwise; // Green for a front face, red for a back face.
    Texel clockwise;
};

constexpr Culling cullings[] = {
    {"none_counter_clockwise", PGFX_CULL_NONE, PGFX_WINDING_COUNTER_CLOCKWISE, green, red},
    {"none_clockwise", PGFX_CULL_NONE, PGFX_WINDING_CLOCKWISE, red, green},
    {"back_counter_clockwise", PGFX_CULL_BACK, PGFX_WINDING_COUNTER_CLOCKWISE, green, blank},
    {"back_clockwise", PGFX_CULL_BACK, PGFX_WINDING_CLOCKWISE, blank, green},
    {"front_counter_clockwise", PGFX_CULL_FRONT, PGFX_WINDING_COUNTER_CLOCKWISE, blank, red},
    {"front_clockwise", PGFX_CULL_FRONT, PGFX_WINDING_CLOCKWISE, red, blank},
};

TABLE(triangle, cull_and_facing, cullings, draws) {
    Canvas canvas(test);
    const pgfx::RenderPipeline pipeline =
        canvas.pipeline({.fragment = fragment("result = gl_FrontFacing ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);")},
                        {.primitive = {.cull = row.cull, .front_face = row.front}});
    const Points right = rectangle({8, 0, 16, 16});
    const Points points = rectangle({0, 0, 8, 16}) + Points(right.rbegin(), right.rend());
    canvas.paint(pipeline, points);
    canvas.expect([&](int x, int) { return x < 8 ? row.counter_clockwise : row.clockwise; });
    canvas.render([&](pgfx::RenderPass& pass) {
        pass.set_pipeline(pipeline);
        pass.set_viewport({0, 16, 16, -16});
        canvas.draw(pass, points);
    });
    canvas.expect([&](int x, int) { return x < 8 ? row.clockwise : row.counter_clockwise; }, {}, "with y flipped");
}

const Shaders flat_shaders{.vertex = R"(
    layout(location = 0) in vec4 position;
    layout(location = 1) in vec4 vertex_color;
    layout(location = 0) flat out vec4 color;
    void main() { gl_Position = position; color = vertex_color; })",
                           .fragment = R"(
    layout(location = 0) flat in vec4 color;
    layout(location = 0) out vec4 result;
    void main() { result = color; })"};

// A zigzag of counter-clockwise triangles, each vertex in a colour of its own.
Points zigzag(int count, double top, Random& random) {
    Points points;
    for (int index = 0; index < count; ++index) {
        points.push_back({1.0 + 2 * index, top + index % 2 * 6, random_color(random)});
    }
    return points;
}

// The strip's triangles, each in the colour of its first vertex.
Points unstrip(const Points& strip) {
    Points list;
    for (size_t first = 0; first + 2 < strip.size(); ++first) {
        for (size_t corner = 0; corner < 3; ++corner) {
            list.push_back({strip[first + corner].x, strip[first + corner].y, strip[first].color});
        }
    }
    return list;
}

CASE(triangle, the_first_vertex_provokes_even_when_clipped, draws) {
    Canvas canvas(test);
    const Points points = {{-9, 1, red}, {3, 7, green}, {15, 1, blue}, {30, 9, green}, {1, 9, blue},
                           {1, 30, red}, {0, 0, white}, {0, 16, white}}; // The last two make no triangle.
    canvas.paint(canvas.pipeline(flat_shaders), points);
    expect_triangles(canvas,
                     unstrip({points.begin(), points.begin() + 3}) + unstrip({points.begin() + 3, points.begin() + 6}));
}

CASE(triangle, a_strip_keeps_its_winding_and_provoking_order, draws) {
    Canvas canvas(test, {.width = 128, .height = 8});
    Random random;
    const Points strip = zigzag(63, 1, random);
    canvas.paint(canvas.pipeline(flat_shaders, {.primitive = {PGFX_TOPOLOGY_TRIANGLE_STRIP, PGFX_CULL_BACK}}), strip);
    expect_triangles(canvas, unstrip(strip));
}

constexpr Named<pgfx_index_format> index_formats[] = {{"uint16", PGFX_INDEX_UINT16}, {"uint32", PGFX_INDEX_UINT32}};

TABLE(triangle, an_index_of_all_ones_restarts_a_strip, index_formats, draws) {
    Canvas canvas(test);
    Random random;
    const Points upper = zigzag(5, 1, random);
    const Points lower = zigzag(6, 9, random);
    constexpr uint32_t cut = UINT32_MAX;
    // The base vertex of 1 is added after the comparison; a run of two makes nothing.
    const Words indices = {cut, 0, 1, 2, 3, 4, cut, cut, 0, 10, cut, 5, 6, 7, 8, 9, 10, cut};
    const std::vector<uint16_t> narrow(indices.begin(), indices.end());
    canvas.render([&](pgfx::RenderPass& pass) {
        pass.set_pipeline(canvas.pipeline(
            flat_shaders,
            {.primitive = {.topology = PGFX_TOPOLOGY_TRIANGLE_STRIP, .cull = PGFX_CULL_BACK, .restart = true}}));
        pass.set_vertex_buffer(0, test.buffer(PGFX_BUFFER_VERTEX, canvas.vertices(Points{{0, 0}} + upper + lower)));
        pass.set_index_buffer(
            test.buffer(PGFX_BUFFER_INDEX, row.value == PGFX_INDEX_UINT16 ? pgfx::Bytes(narrow) : indices), row.value);
        pass.draw_indexed(static_cast<uint32_t>(indices.size()), 1, 0, 1);
    });
    expect_triangles(canvas, unstrip(upper) + unstrip(lower));
}

CASE(triangle, without_restart_all_ones_is_an_index, draws) {
    Canvas canvas(test);
    const Points points = {{1, 1}, {1, 15}, {15, 1}};
    canvas.render([&](pgfx::RenderPass& pass) {
        pass.set_pipeline(canvas.pipeline({}, {.primitive = {PGFX_TOPOLOGY_TRIANGLE_STRIP}}));
        pass.set_vertex_buffer(0, test.buffer(PGFX_BUFFER_VERTEX, canvas.vertices(points)));
        pass.set_index_buffer(test.buffer(PGFX_BUFFER_INDEX, std::vector<uint16_t>{0xFFFD, 0xFFFE, 0xFFFF}),
                              PGFX_INDEX_UINT16);
        pass.draw_indexed(3, 1, 0, -0xFFFD);
    });
    expect_triangles(canvas, points);
}

CASE(triangle, instances_of_a_strip_are_not_joined, draws) {
    Canvas canvas(test);
    const Shaders shaders{.vertex = R"(
        layout(location = 0) out vec4 color;
        void main() {
            vec2 pixel = vec2(gl_VertexIndex / 2, gl_VertexIndex % 2) * 2.0 + float(gl_InstanceIndex) * 4.0;
            gl_Position = vec4(pixel / 8.0 - 1.0, 0, 1);
            color = vec4(1);
        })"};
    canvas.render([&](pgfx::RenderPass& pass) {
        pass.set_pipeline(canvas.pipeline(shaders, {.primitive = {PGFX_TOPOLOGY_TRIANGLE_STRIP}}));
        pass.draw(4, 4);
    });
    canvas.expect([](int x, int y) { return x / 4 == y / 4 && x % 4 < 2 && y % 4 < 2 ? white : blank; });
}

// Clipping moves vertices off the sub-pixel grid, and snapping them back shifts the colours a little.
constexpr Tolerance clipped{.steps = 2};

// Depth runs from -0.5 on the left to 1.5 on the right.
const Points through_both_planes = {{0, 0, red, -0.5},     {0, 16, green, -0.5}, {16, 0, blue, 1.5, 2},
                                    {16, 0, blue, 1.5, 2}, {0, 16, green, -0.5}, {16, 16, white, 1.5, 2}};

CASE(clip, at_the_near_and_far_planes, draws) {
    const Canvas canvas(test);
    paint_plain(test, canvas, through_both_planes);
    const Image whole = rasterise(16, 16, through_both_planes);
    canvas.expect([&](int x, int y) { return x >= 4 && x < 12 ? whole.at(x, y) : blank; }, clipped);
}

CASE(clip, depths_of_exactly_zero_and_one_are_inside, draws) {
    const Canvas canvas(test);
    paint_plain(test, canvas,
                rectangle({0, 0, 4, 16}, white, 0) + rectangle({4, 0, 8, 16}, white, 1) +
                    rectangle({8, 0, 12, 16}, white, -0.001) + rectangle({12, 0, 16, 16}, white, 1.001));
    canvas.expect([](int x, int) { return x < 8 ? white : blank; });
}

CASE(clip, depth_clamp_replaces_the_near_and_far_planes, draws | PGFX_FEATURE_DEPTH_CLAMP) {
    Canvas canvas(test, {.depth = PGFX_FORMAT_D32_FLOAT});
    canvas.render([&](pgfx::RenderPass& pass) {
        pass.set_pipeline(canvas.pipeline({}, {.depth = {.clamp = true}}));
        pass.set_viewport({0, 0, 16, 16, true, 0.25F, 0.75F});
        canvas.draw(pass, through_both_planes);
    });
    expect_triangles(canvas, through_both_planes);
    canvas.expect_depth([](int x, int) { return std::clamp((x + 0.5) / 16, 0.25, 0.75); }, {.absolute = 1e-6});
}

constexpr Named<double> reaches[] = {{"tens", 40}, {"thousands", 5000}, {"a_million", 1 << 20}};

TABLE(clip, vertices_far_outside_the_target, reaches, draws) {
    const Canvas canvas(test);
    // The one visible edge runs between pixel centres, so no rounding of it can change the picture.
    const Points points = {{-row.value, 5, red}, {0, row.value, green}, {row.value, 5, blue}};
    paint_plain(test, canvas, points);
    expect_triangles(canvas, points, clipped);
}

void paint_raw(Test& test, const Canvas& canvas, const std::vector<Vertex>& vertices) {
    canvas.render([&](pgfx::RenderPass& pass) {
        pass.set_pipeline(test.shared_pipeline({}, PGFX_FORMAT_RGBA8_UNORM, PGFX_TOPOLOGY_TRIANGLES));
        pass.set_vertex_buffer(0, test.buffer(PGFX_BUFFER_VERTEX, vertices));
        pass.draw(static_cast<uint32_t>(vertices.size()));
    });
}

constexpr Named<float> behind[] = {{"zero", 0}, {"negative", -4}};

TABLE(clip, a_floor_that_runs_behind_the_eye, behind, draws) {
    const Canvas canvas(test);
    // The floor is y = 1 out to w = 4, so the row at y / w shows distance w. Depth is w - 0.5 scaled; red is w / 4.
    const auto corner = [](float x, float w) { return Vertex{{x, 1, (w - 0.5F) / 2, w}, {w / 4, 1, 0, 1}}; };
    paint_raw(test, canvas, {corner(-64, 4), corner(64, 4), corner(0, row.value)});
    canvas.expect([](int, int y) { return y < 10 ? blank : Texel{8 / (y - 7.5) / 4, 1, 0, 1}; }, clipped);
}

CASE(clip, a_triangle_wholly_behind_the_eye_draws_nothing, draws) {
    const Canvas canvas(test);
    paint_plain(test, canvas,
                {{0, 0, white, 0.5, -1},
                 {0, 16, white, 0.5, -1},
                 {16, 0, white, 0.5, -2},
                 {0, 0, white, 0.5, 0},
                 {0, 16, white, 0.5, 0},
                 {16, 0, white, 0.5, 0}});
    canvas.expect_all(blank);
}

constexpr Named<float> wild_values[] = {
    {"huge", 3e38F}, {"infinite", __builtin_inff()}, {"not_a_number", __builtin_nanf("")}};

// Such a triangle may or may not be drawn, but not outside the scissor, and not at the cost of its neighbours.
TABLE(clip, wild_positions_do_no_harm, wild_values, draws) {
    const Canvas canvas(test);
    std::vector<Vertex> vertices;
    for (int variant = 0; variant < 24; ++variant) {
        std::vector<Vertex> triangle = canvas.vertices({{5, 5, red}, {5, 9, red}, {9, 5, red}});
        for (int corner = 0; corner <= variant / 8; ++corner) {
            triangle[corner].position[variant % 4] = (variant / 4 + corner) % 2 == 0 ? row.value : -row.value;
        }
        vertices.insert(vertices.end(), triangle.begin(), triangle.end());
    }
    const std::vector<Vertex> good = canvas.vertices(rectangle({4, 4, 8, 12}, green));
    vertices.insert(vertices.end(), good.begin(), good.end());
    canvas.render([&](pgfx::RenderPass& pass) {
        pass.set_pipeline(test.shared_pipeline({}, PGFX_FORMAT_RGBA8_UNORM, PGFX_TOPOLOGY_TRIANGLES));
        pass.set_scissor({4, 4, 8, 8});
        pass.set_vertex_buffer(0, test.buffer(PGFX_BUFFER_VERTEX, vertices));
        pass.draw(static_cast<uint32_t>(vertices.size()));
    });
    canvas.expect([](int x, int y) { return Box{4, 4, 12, 12}.has(x, y) ? (x < 8 ? green : anything) : blank; });
}

// A vertex shader that sets distances from `p`, the position in pixels.
std::string with_distances(const std::string& declaration, const std::string& statements) {
    return text(R"(
        layout(location = 0) in vec4 position;
        layout(location = 0) out vec4 color;
        out gl_PerVertex { vec4 gl_Position; )",
                declaration, R"( };
        void main() {
            gl_Position = position;
            color = vec4(1);
            vec2 p = (position.xy / position.w + 1.0) * 8.0;)",
                statements, "}");
}

CASE(clip, eight_distances_cut_an_octagon, draws) {
    Canvas canvas(test);
    const std::string vertex = with_distances("float gl_ClipDistance[8];", R"(
        gl_ClipDistance[0] = p.x - 1.0;       gl_ClipDistance[1] = 14.0 - p.x;
        gl_ClipDistance[2] = p.y - 2.0;       gl_ClipDistance[3] = 15.0 - p.y;
        gl_ClipDistance[4] = p.x + p.y - 6.5; gl_ClipDistance[5] = 25.5 - p.x - p.y;
        gl_ClipDistance[6] = p.x - p.y + 9.5; gl_ClipDistance[7] = 8.5 - p.x + p.y;)");
    canvas.paint(canvas.pipeline({.vertex = vertex}), canvas.everything());
    canvas.expect([](int x, int y) {
        return Box{1, 2, 14, 15}.has(x, y) && x + y >= 6 && x + y <= 24 && x - y >= -9 && x - y <= 8 ? white : blank;
    });
}

CASE(clip, a_fragment_shader_reads_the_distance, draws) {
    Canvas canvas(test, {.format = PGFX_FORMAT_RGBA32_FLOAT});
    canvas.paint(
        canvas.pipeline({.vertex = with_distances("float gl_ClipDistance[1];", "gl_ClipDistance[0] = p.x - 4.0;"),
                         .fragment = fragment("result = vec4(gl_ClipDistance[0]);", "in float gl_ClipDistance[1];")}),
        canvas.everything());
    canvas.expect([](int x, int) { return white * std::max(x - 3.5, 0.0); }, {.absolute = 1e-2});
}

CASE(clip, cull_distances_drop_only_whole_triangles, draws | PGFX_FEATURE_CULL_DISTANCE) {
    Canvas canvas(test);
    const std::string vertex = with_distances("float gl_ClipDistance[1]; float gl_CullDistance[2];", R"(
        gl_ClipDistance[0] = 15.0 - p.x;
        gl_CullDistance[0] = p.x - 6.0;
        gl_CullDistance[1] = p.y - 6.0;)");
    // Each vertex of the second is outside one half-space or the other, but no half-space has them all outside.
    const Points kept = {{3, 8}, {3, 16}, {10, 16}, {5, 5}, {5, 7}, {12, 5}};
    const Points culled = {{0, 0}, {0, 16}, {2, 8}, {7, 0}, {7, 4}, {15, 0}};
    canvas.paint(canvas.pipeline({.vertex = vertex}), culled + kept + rectangle({12, 12, 16, 16}));
    expect_triangles(canvas, kept + rectangle({12, 12, 15, 16}));
}

} // namespace
} // namespace conformance
