// Work large enough to cross a renderer's tiles, batches and threads.
#include "support/case.hpp"
#include "support/coverage.hpp"

namespace conformance {
namespace {

constexpr int width = 203;
constexpr int height = 131;

// Each triangle is about two pixels across.
constexpr int columns = 140;
constexpr int rows = 90;

CASE(scale, tens_of_thousands_of_tiny_triangles_each_land_exactly, draws) {
    Canvas canvas(test, {.width = width, .height = height});
    Random random;
    Points mesh = jittered_mesh({0, 0, width, height}, columns, rows, random);
    for (size_t first = 0; first < mesh.size(); first += 3) {
        mesh[first].color = mesh[first + 1].color = mesh[first + 2].color = random_color(random);
    }
    canvas.paint(canvas.pipeline({}, {.colors = {additive}}), mesh);
    const Image expected = rasterise(width, height, mesh);
    canvas.expect([&](int x, int y) { return expected.at(x, y); });
}

constexpr Named<uint32_t> sample_counts[] = {{"one_sample", 1}, {"four_samples", 4}};

TABLE(scale, a_mesh_that_overhangs_the_target_is_watertight, sample_counts, draws) {
    Canvas canvas(test, {.width = width, .height = height, .samples = row.value});
    Random random;
    Points mesh = jittered_mesh({-300, -300, 500, 500}, 19, 23, random) +
                  jittered_mesh({-9, -9, 220, 150}, columns, rows, random);
    for (Point& point : mesh) {
        point = {point.x + 0.013 * point.y, point.y - 0.007 * point.x, white * 0.2, 0.5, 1 + (point.x + 300) / 100};
    }
    canvas.paint(canvas.pipeline({}, {.colors = {additive}}), mesh);
    canvas.expect_all(white * 0.4);
}

constexpr Named<uint32_t> batchings[] = {{"one_draw", 30000}, {"draws_of_100", 100}, {"draws_of_5", 5}};

// Each triangle covers 0.6 of what lies below, so a swap of two that overlap shows.
TABLE(scale, blending_keeps_the_order_of_triangles, batchings, draws) {
    Canvas canvas(test, {.width = width, .height = height});
    Random random;
    Points points;
    for (int index = 0; index < 30000; ++index) {
        const double reach = index % 1000 == 0 ? 90 : 3;
        const Point centre{random.grid(0, width, 1),
                           random.grid(0, height, 1),
                           {random.below(256) / 255.0, random.below(256) / 255.0, random.below(256) / 255.0, 1}};
        for (int corner = 0; corner < 3; ++corner) {
            points.push_back({std::clamp<double>(centre.x + random.grid(-reach, reach, 0.25), 0, width),
                              std::clamp<double>(centre.y + random.grid(-reach, reach, 0.25), 0, height),
                              centre.color});
        }
    }
    const pgfx_blend_equation half_over{PGFX_FACTOR_CONSTANT, PGFX_FACTOR_ONE_MINUS_CONSTANT};
    canvas.render([&](pgfx::RenderPass& pass) {
        pass.set_pipeline(canvas.pipeline({}, {.colors = {{.blend = true, .color = half_over, .alpha = half_over}}}));
        pass.set_blend_constant(0.6F, 0.6F, 0.6F, 0.6F);
        pass.set_vertex_buffer(0, test.buffer(PGFX_BUFFER_VERTEX, canvas.vertices(points)));
        for (uint32_t first = 0; first < 30000; first += row.value) {
            pass.draw(3 * row.value, 1, 3 * first);
        }
    });
    const Image expected =
        rasterise(width, height, points, [](const Triangle& triangle, double x, double y, Texel& pixel) {
            pixel = mix(pixel, triangle.color(x, y), 0.6);
        });
    // Each blend is off by less than a step, and the next keeps 0.4 of that.
    canvas.expect([&](int x, int y) { return expected.at(x, y); }, {.steps = 1 / (1 - 0.4)});
}

// Draws item i as a square on pixel i % pixels, with i as its value. The last to land on a pixel must stay.
struct Parade {
    const char* name;
    pgfx_topology topology;
    const char* item;
    const char* corner; // From 0 to 1, within the pixel.
    uint32_t vertices;
    uint32_t instances;
};

constexpr uint32_t items = 70001;

constexpr Parade parades[] = {
    {"points", PGFX_TOPOLOGY_POINTS, "gl_VertexIndex", "vec2(0.5)", items, 1},
    // Above the centre, since a line through it would end on the corners of the diamonds, where the rule is open.
    {"lines", PGFX_TOPOLOGY_LINES, "gl_VertexIndex / 2", "vec2(gl_VertexIndex % 2, 0.25)", 2 * items, 1},
    {"instances", PGFX_TOPOLOGY_TRIANGLE_STRIP, "gl_InstanceIndex", "vec2(gl_VertexIndex / 2, gl_VertexIndex % 2)", 4,
     items},
};

const char* const show_item = R"(
    layout(location = 0) flat in int item;
    layout(location = 0) out uint result;
    void main() { result = item; })";

void expect_last_items(const Canvas& canvas) {
    canvas.expect([](int x, int y) {
        return y * width + x + (items - 1 - (y * width + x)) / (width * height) * (width * height);
    });
}

std::string place_item(const std::string& item, const std::string& corner) {
    return text("item = ", item, "; gl_Position = vec4((vec2(item % ", width, ", item / ", width, " % ", height, ") + ",
                corner, ") * 2.0 / vec2(", width, ", ", height, ") - 1.0, 0, 1);");
}

TABLE(scale, the_last_to_reach_a_pixel_stays, parades, draws) {
    Canvas canvas(test, {.width = width, .height = height, .format = PGFX_FORMAT_R32_UINT});
    canvas.render([&](pgfx::RenderPass& pass) {
        pass.set_pipeline(
            canvas.pipeline({.vertex = text("layout(location = 0) flat out int item; void main() { gl_PointSize = 1.0;",
                                            place_item(row.item, row.corner), "}"),
                             .fragment = show_item},
                            {.primitive = {row.topology}}));
        pass.draw(row.vertices, row.instances);
    });
    expect_last_items(canvas);
}

// Each patch is an item, whose number the evaluation shader takes from `item`.
void draw_patches(Test& test, const char* item) {
    Canvas canvas(test, {.width = width, .height = height, .format = PGFX_FORMAT_R32_UINT});
    const char* control = R"(
        layout(vertices = 1) out;
        layout(location = 0) in int index[];
        layout(location = 0) patch out int number;
        void main() {
            number = index[1] / 2;
            float level = number % 5000 == 0 ? 40.0 : 1.0;
            gl_TessLevelOuter = float[](level, level, level, level);
            gl_TessLevelInner = float[](level, level);
        })";
    const std::string evaluation = text(R"(
        layout(quads) in;
        layout(location = 0) patch in int number;
        layout(location = 0) flat out int item;
        void main() {)",
                                        place_item(item, "gl_TessCoord.xy"), "}");
    const Shaders shaders{"layout(location = 0) out int index; void main() { index = gl_VertexIndex; }", control,
                          evaluation, show_item};
    canvas.render([&](pgfx::RenderPass& pass) {
        pass.set_pipeline(canvas.pipeline(shaders, {.primitive = {.patch_control_points = 2}}));
        pass.draw(2 * items);
    });
    expect_last_items(canvas);
}

CASE(scale, patches_keep_their_order, draws | PGFX_FEATURE_TESSELLATION) {
    draw_patches(test, "number");
}

CASE(scale, patches_are_numbered_through_a_long_draw, draws | PGFX_FEATURE_TESSELLATION) {
    draw_patches(test, "gl_PrimitiveID");
}

CASE(scale, a_long_indexed_strip_restarts_anywhere, draws) {
    Canvas canvas(test, {.width = width, .height = height});
    const Shaders grid{.vertex = text("const ivec2 size = ivec2(", width, ", ", height, R"();
        layout(location = 0) out vec4 color;
        void main() {
            gl_Position = vec4(vec2(gl_VertexIndex % (size.x + 1), gl_VertexIndex / (size.x + 1)) * 2.0 / vec2(size) - 1.0, 0, 1);
            color = vec4(0.2);
        })")};
    // One strip winds through each band of rows, cut at random, so cuts fall at every place in a batch.
    Random random;
    Words indices;
    for (uint32_t top = 0; top < (width + 1) * height; ++top) {
        const uint32_t column = top % (width + 1);
        indices.insert(indices.end(), {top, top + width + 1});
        if (column == width) {
            indices.push_back(UINT32_MAX);
        } else if (random.below(90) == 0) {
            indices.insert(indices.end(), {UINT32_MAX, top, top + width + 1});
        }
    }
    canvas.render([&](pgfx::RenderPass& pass) {
        pass.set_pipeline(canvas.pipeline(
            grid, {.primitive = {.topology = PGFX_TOPOLOGY_TRIANGLE_STRIP, .cull = PGFX_CULL_BACK, .restart = true},
                   .colors = {additive}}));
        pass.set_index_buffer(test.buffer(PGFX_BUFFER_INDEX, indices));
        pass.draw_indexed(static_cast<uint32_t>(indices.size()));
    });
    canvas.expect_all(white * 0.2);
}

CASE(scale, each_of_many_draws_keeps_its_own_state, draws) {
    Canvas canvas(test, {.width = width, .height = height, .format = PGFX_FORMAT_R32_UINT});
    const auto pipeline = [&](const char* value) {
        return canvas.pipeline({.vertex = Shaders::cover_vertex,
                                .fragment = text(R"(
            layout(push_constant) uniform Constants { uint number; };
            layout(location = 0) in vec4 color;
            layout(location = 0) out uint result;
            void main() { result = )",
                                                 value, "; }")});
    };
    const pgfx::RenderPipeline pipelines[] = {pipeline("number"), pipeline("~number")};
    Random random;
    Words expected(width * height);
    canvas.render([&](pgfx::RenderPass& pass) {
        for (uint32_t number = 1; number <= 3000; ++number) {
            const pgfx_rect rect{static_cast<int>(random.below(width - 9)), static_cast<int>(random.below(height - 9)),
                                 1 + random.below(10), 1 + random.below(10)};
            pass.set_pipeline(pipelines[number / 7 % 2]);
            pass.set_push_constants(number);
            pass.set_scissor(rect);
            pass.draw(3);
            for (uint32_t y = rect.y; y < rect.y + rect.height; ++y) {
                std::fill_n(&expected[y * width + rect.x], rect.width, number / 7 % 2 == 0 ? number : ~number);
            }
        }
    });
    canvas.expect([&](int x, int y) { return expected[y * width + x]; });
}

CASE(scale, a_target_may_be_as_wide_or_as_tall_as_the_limit, draws) {
    const uint32_t most = test.device.limits().texture_size;
    for (const CanvasDesc& desc : {CanvasDesc{.width = most, .height = 3}, {.width = 3, .height = most}}) {
        Canvas canvas(test, desc);
        const Box box{1, 1, canvas.width - 1, canvas.height - 1};
        canvas.paint(test.shared_pipeline({}, desc.format, PGFX_TOPOLOGY_TRIANGLES), rectangle(box));
        canvas.expect([&](int x, int y) { return box.has(x, y) ? white : blank; });
    }
}

} // namespace
} // namespace conformance
