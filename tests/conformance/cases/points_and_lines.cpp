// Points and lines. Vulkan allows several ways to rasterise a line, so these cases ask only what all of them give.
#include "support/case.hpp"
#include "support/coverage.hpp"

namespace conformance {
namespace {

void paint(Test& test, const Canvas& canvas, pgfx_topology topology, const Points& points) {
    canvas.paint(test.shared_pipeline({}, PGFX_FORMAT_RGBA8_UNORM, topology), points);
}

CASE(point, lights_the_pixel_that_holds_it, draws) {
    const Canvas canvas(test);
    Random random;
    Points points = {{-3, 4}, {4, 19}, {0.5, 0.5, white, -0.1}, {1.5, 0.5, white, 1.1}}; // All clipped.
    Image expected = make_image(16, 16, [](int, int) { return blank; });
    for (int count = 0; count < 150; ++count) {
        const int x = static_cast<int>(random.below(16));
        const int y = 1 + static_cast<int>(random.below(15));
        expected.at(x, y) = random_color(random);
        points.push_back({x + random.grid(0.0625, 0.9375, 0.0625), y + random.grid(0.0625, 0.9375, 0.0625),
                          expected.at(x, y), 0.5, 1.0 + count % 3});
    }
    paint(test, canvas, PGFX_TOPOLOGY_POINTS, points);
    canvas.expect([&](int x, int y) { return expected.at(x, y); });
}

// The size is the vertex's alpha.
const Shaders sized_points{.vertex = R"(
    layout(location = 0) in vec4 position;
    layout(location = 1) in vec4 vertex_color;
    layout(location = 0) out vec4 color;
    void main() { gl_Position = position; gl_PointSize = vertex_color.a; color = vertex_color; })",
                           .fragment = fragment("result = vec4(gl_PointCoord, color.r, 1);")};

CASE(point, is_a_square_with_coordinates_from_the_top_left, draws | PGFX_FEATURE_LARGE_POINTS) {
    const Canvas canvas(test, {.width = 32, .height = 32});
    const double most = test.device.limits().point_size;
    const Points points = {{4, 4, {1, 0, 0, 2}},  {12.5, 5.5, {0, 0, 0, 5}}, {23.25, 6.75, {1, 0, 0, 8}},
                           {1, 30, {1, 0, 0, 6}}, {20, 22, {0, 0, 0, 16}},   {5.5, 15.5, {1, 0, 0, 1}}};
    canvas.paint(test.shared_pipeline(sized_points, PGFX_FORMAT_RGBA8_UNORM, PGFX_TOPOLOGY_POINTS), points);
    canvas.expect([&](int x, int y) {
        for (const Point& point : points) {
            const double s = 0.5 + (x + 0.5 - point.x) / std::min(point.color[3], most);
            const double t = 0.5 + (y + 0.5 - point.y) / std::min(point.color[3], most);
            if (s > 0 && s < 1 && t > 0 && t < 1) {
                return Texel{s, t, point.color[0], 1};
            }
        }
        return blank;
    });
}

CASE(point, may_reach_the_size_limit, draws | PGFX_FEATURE_LARGE_POINTS) {
    const int size = static_cast<int>(test.device.limits().point_size / 2 * 2);
    const Canvas canvas(test, {.width = static_cast<uint32_t>(size) + 6, .height = 3});
    canvas.paint(test.shared_pipeline(sized_points, PGFX_FORMAT_RGBA8_UNORM, PGFX_TOPOLOGY_POINTS),
                 {{size / 2.0 + 3, 1.5, {1, 0, 0, size}}});
    canvas.expect([&](int x, int y) {
        return x >= 3 && x < size + 3 ? Texel{(x - 2.5) / size, 0.5 + (y - 1.0) / size, 1, 1} : blank;
    });
}

CASE(point, and_line_face_the_front_and_are_never_culled, draws) {
    Canvas canvas(test, {.width = 1, .height = 1});
    for (const pgfx_topology topology : {PGFX_TOPOLOGY_POINTS, PGFX_TOPOLOGY_LINES}) {
        canvas.paint(canvas.pipeline({.fragment = fragment("result = vec4(gl_FrontFacing);")},
                                     {.primitive = {topology, PGFX_CULL_FRONT, PGFX_WINDING_CLOCKWISE}}),
                     topology == PGFX_TOPOLOGY_POINTS ? Points{{0.5, 0.5}} : Points{{0, 0.5}, {1, 0.5}});
        canvas.expect_all(white, {}, text("topology ", topology));
    }
}

CASE(line, along_an_axis_covers_the_centres_between_its_ends, draws) {
    const Canvas canvas(test);
    paint(test, canvas, PGFX_TOPOLOGY_LINES,
          {{2, 1.5, red},
           {9, 1.5, red},
           {14, 3.5, green},
           {5, 3.5, green},
           {1.5, 6, blue},
           {1.5, 13, blue},
           {4.5, 15},
           {4.5, 8},
           {8, 8}}); // The last makes no line.
    canvas.expect([](int x, int y) {
        const std::pair<Box, Texel> lines[] = {
            {{2, 1, 9, 2}, red}, {{5, 3, 14, 4}, green}, {{1, 6, 2, 13}, blue}, {{4, 8, 5, 15}, white}};
        for (const auto& [box, color] : lines) {
            if (box.has(x, y)) {
                return color;
            }
        }
        return blank;
    });
}

// Gives how many pixels are lit in one column of a mostly horizontal line, or one row of another; -1 for a stray one.
int lit_across(const Image& image, const Point& from, const Point& to, int place) {
    const bool is_steep = std::abs(to.y - from.y) > std::abs(to.x - from.x);
    const double along = is_steep ? (place + 0.5 - from.y) / (to.y - from.y) : (place + 0.5 - from.x) / (to.x - from.x);
    const double centre = is_steep ? from.x + along * (to.x - from.x) : from.y + along * (to.y - from.y);
    int count = 0;
    for (int other = 0; other < image.width; ++other) {
        if ((is_steep ? image.at(other, place) : image.at(place, other))[3] != 0) {
            if (std::abs(other + 0.5 - centre) > 1) {
                return -1;
            }
            ++count;
        }
    }
    return count;
}

CASE(line, at_any_slope_is_unbroken_and_thin, draws) {
    const Canvas canvas(test, {.width = 32, .height = 32});
    for (int turn = 0; turn < 24; ++turn) {
        const double angle = turn * 0.2618 + 0.05;
        const Point from{16.2 - 40 * std::cos(angle), 15.9 - 40 * std::sin(angle)};
        const Point to{16.2 + 40 * std::cos(angle), 15.9 + 40 * std::sin(angle)};
        paint(test, canvas, PGFX_TOPOLOGY_LINES, {from, to});
        const Image image = canvas.read();
        for (int place = 3; place < 29; ++place) {
            const int count = lit_across(image, from, to, place);
            test.expect(count == 1 || count == 2,
                        text("at angle ", angle, " and step ", place, ", 1 or 2 pixels are lit, not ", count));
        }
    }
}

CASE(line, interpolates_colour_with_perspective_and_depth_without, draws) {
    Canvas canvas(test, {.height = 1, .depth = PGFX_FORMAT_D32_FLOAT});
    canvas.paint(canvas.pipeline({}, {.primitive = {PGFX_TOPOLOGY_LINES}}),
                 {{0, 0.5, red, 0.25, 1}, {16, 0.5, blue, 0.75, 4}});
    canvas.expect([](int x, int) {
        const double along = (x + 0.5) / 16;
        return mix(red, blue, along / 4 / (1 - along + along / 4));
    });
    canvas.expect_depth([](int x, int) { return 0.25 + (x + 0.5) / 32; }, {.absolute = 1e-6});
}

CASE(line, is_clipped_at_the_near_and_far_planes, draws) {
    const Canvas canvas(test, {.height = 1});
    paint(test, canvas, PGFX_TOPOLOGY_LINES, {{0, 0.5, red, -0.5}, {16, 0.5, blue, 1.5}});
    canvas.expect([](int x, int) { return x >= 4 && x < 12 ? mix(red, blue, (x + 0.5) / 16) : blank; });
}

CASE(line, a_strip_restarts_and_its_first_vertex_provokes, draws) {
    Canvas canvas(test, {.height = 3});
    const Shaders flat{.vertex = R"(
        layout(location = 0) in vec4 position;
        layout(location = 0) flat out int index;
        void main() { gl_Position = position; index = gl_VertexIndex; })",
                       .fragment = R"(
        layout(location = 0) flat in int index;
        layout(location = 0) out vec4 result;
        void main() { result = vec4(float(index + 1) / 15.0); })"};
    const Points points = {{0, 0.5}, {4, 0.5}, {8, 0.5}, {16, 0.5}, {0, 2.5}, {8, 2.5}, {16, 2.5}};
    canvas.render([&](pgfx::RenderPass& pass) {
        pass.set_pipeline(canvas.pipeline(
            flat, {.primitive = {.topology = PGFX_TOPOLOGY_LINE_STRIP, .restart = true}, .colors = {additive}}));
        pass.set_vertex_buffer(0, test.buffer(PGFX_BUFFER_VERTEX, canvas.vertices(points)));
        pass.set_index_buffer(test.buffer(PGFX_BUFFER_INDEX, Words{0, 1, 2, 3, UINT32_MAX, 4, 5, 6}));
        pass.draw_indexed(8);
    });
    canvas.expect(
        [](int x, int y) { return y == 1 ? blank : white * ((y == 0 ? std::min(x / 4, 2) + 1 : x / 8 + 5) / 15.0); });
}

CASE(line, and_point_obey_clip_distances, draws) {
    Canvas canvas(test, {.height = 1});
    const Shaders shaders{.vertex = R"(
        layout(location = 0) in vec4 position;
        layout(location = 0) out vec4 color;
        void main() { gl_Position = position; gl_PointSize = 1.0; gl_ClipDistance[0] = position.x; color = vec4(1); })"};
    canvas.paint(canvas.pipeline(shaders, {.primitive = {PGFX_TOPOLOGY_LINES}}), {{0, 0.5}, {16, 0.5}});
    canvas.expect([](int x, int) { return x >= 8 ? white : blank; }, {}, "the line");
    canvas.paint(canvas.pipeline(shaders, {.primitive = {PGFX_TOPOLOGY_POINTS}}), {{7.5, 0.5}, {8.5, 0.5}});
    canvas.expect([](int x, int) { return x == 8 ? white : blank; }, {}, "the points");
}

} // namespace
} // namespace conformance
