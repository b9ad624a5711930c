// Vertex input, and each kind of draw with each of its arguments.
#include "support/canvas.hpp"
#include "support/case.hpp"

namespace conformance {
namespace {

// Shows what each vertex was given: pixel (vertex index, instance index) gets the value of `shown`. The attributes are
// per_vertex = 100 + its element, and per_instance = 200 + its element.
class Plot {
public:
    explicit Plot(Test& test, const char* shown = "per_vertex, per_instance, 0, 1")
        : canvas(test, {.format = PGFX_FORMAT_RGBA32_FLOAT}), test_(test) {
        pipeline_ = canvas.pipeline(
            {.vertex = text("#version 460\n", R"(
                layout(location = 0) in uint per_vertex;
                layout(location = 1) in uint per_instance;
                layout(location = 0) out vec4 color;
                void main() {
                    gl_Position = vec4((vec2(gl_VertexIndex, gl_InstanceIndex) + 0.5) / 8.0 - 1.0, 0, 1);
                    gl_PointSize = 1.0;
                    color = vec4()",
                            shown, "); }")},
            {.vertex_buffers = {{}, {.step = PGFX_STEP_INSTANCE}},
             .attributes = {{.format = PGFX_FORMAT_R32_UINT}, {.format = PGFX_FORMAT_R32_UINT, .buffer = 1}},
             .primitive = {.topology = PGFX_TOPOLOGY_POINTS}});
    }

    Canvas canvas;

    void render(FunctionRef<void(pgfx::RenderPass&)> commands) const {
        canvas.render([&](pgfx::RenderPass& pass) {
            pass.set_pipeline(pipeline_);
            for (const uint32_t slot : {0, 1}) {
                const Words values = make_words(16, [&](uint32_t index) { return 100 * (slot + 1) + index; });
                pass.set_vertex_buffer(slot, test_.buffer(PGFX_BUFFER_VERTEX, values));
            }
            commands(pass);
        });
    }

    // Exactly the pairs in these boxes were drawn.
    void expect(const std::vector<Box>& boxes) const {
        canvas.expect([&](int x, int y) {
            const bool drawn = std::any_of(boxes.begin(), boxes.end(), [&](const Box& box) { return box.has(x, y); });
            return drawn ? Texel{100 + x, 200 + y, 0, 1} : blank;
        });
    }

private:
    Test& test_;
    pgfx::RenderPipeline pipeline_;
};

CASE(draw, first_vertex_and_instance_shift_indices_and_attributes, draws) {
    const Plot plot(test);
    plot.render([](pgfx::RenderPass& pass) {
        pass.draw(2);
        pass.draw(5, 3, 4, 6);
        pass.draw(1, 1, 15, 15);
    });
    plot.expect({{0, 0, 2, 1}, {4, 6, 9, 9}, {15, 15, 16, 16}});
}

CASE(draw, a_count_of_zero_draws_nothing, draws) {
    const Plot plot(test);
    plot.render([&](pgfx::RenderPass& pass) {
        pass.set_index_buffer(test.buffer(PGFX_BUFFER_INDEX, Words{1, 2}));
        pass.draw(0);
        pass.draw(3, 0);
        pass.draw_indexed(0);
        pass.draw_indexed(2, 0);
    });
    plot.expect({});
}

constexpr Named<pgfx_index_format> index_formats[] = {{"uint16", PGFX_INDEX_UINT16}, {"uint32", PGFX_INDEX_UINT32}};

pgfx::Buffer index_buffer(Test& test, pgfx_index_format format, const Words& indices) {
    return format == PGFX_INDEX_UINT32
               ? test.buffer(PGFX_BUFFER_INDEX, indices)
               : test.buffer(PGFX_BUFFER_INDEX, std::vector<uint16_t>(indices.begin(), indices.end()));
}

TABLE(draw, indexed_honours_every_argument, index_formats, draws) {
    const Plot plot(test);
    const uint32_t large = row.value == PGFX_INDEX_UINT16 ? 65000 : 20'000'000;
    const pgfx::Buffer indices = index_buffer(test, row.value, {9, 2, 0, 1, 7, 6, large + 1, large});
    plot.render([&](pgfx::RenderPass& pass) {
        pass.set_index_buffer(indices, row.value, row.value == PGFX_INDEX_UINT16 ? 2 : 4);
        pass.draw_indexed(3);
        pass.draw_indexed(2, 2, 3, 5, 3);
        pass.draw_indexed(2, 1, 3, -4, 7);
        pass.draw_indexed(2, 1, 5, 8 - static_cast<int32_t>(large), 9);
    });
    plot.expect({{0, 0, 3, 1}, {11, 3, 13, 5}, {2, 7, 4, 8}, {8, 9, 10, 10}});
}

CASE(draw, indirect_honours_offset_count_and_stride, draws | PGFX_FEATURE_INDIRECT) {
    const Plot plot(test);
    const pgfx::Buffer arguments =
        test.buffer(PGFX_BUFFER_INDIRECT,
                    Words{99, 2, 1, 0, 0, 3, 2, 4, 5, 0, 9, 1, 1, /* Stride 20: */ 1, 1, 15, 15, 99, 2, 2, 9, 12});
    plot.render([&](pgfx::RenderPass& pass) {
        pass.draw_indirect(arguments, 4, 3);
        pass.draw_indirect(arguments, 52, 2, 20);
    });
    plot.expect({{0, 0, 2, 1}, {4, 5, 7, 7}, {15, 15, 16, 16}, {9, 12, 11, 14}});
}

TABLE(draw, indexed_indirect_honours_every_argument, index_formats, draws | PGFX_FEATURE_INDIRECT) {
    const Plot plot(test);
    const pgfx_draw_indexed_arguments list[] = {{9, 9, 0, 0, 0}, {2, 2, 1, 5, 3}, {9, 9, 0, 0, 0}, {3, 1, 3, -6, 8}};
    plot.render([&](pgfx::RenderPass& pass) {
        pass.set_index_buffer(index_buffer(test, row.value, {15, 15, 15, 1, 0, 9, 8, 7}), row.value,
                              row.value == PGFX_INDEX_UINT16 ? 4 : 8);
        pass.draw_indexed_indirect(test.buffer(PGFX_BUFFER_INDIRECT, list), 20, 2, 40);
    });
    plot.expect({{5, 3, 7, 5}, {1, 8, 4, 9}});
}

CASE(draw, shaders_see_its_parameters, draws | PGFX_FEATURE_DRAW_PARAMETERS) {
    const Plot plot(test, "gl_BaseVertex, gl_BaseInstance, gl_DrawID, per_vertex + per_instance");
    plot.render([&](pgfx::RenderPass& pass) {
        pass.draw(2, 1, 3, 1);
        pass.set_index_buffer(test.buffer(PGFX_BUFFER_INDEX, Words{0, 9, 10}));
        pass.draw_indexed(2, 1, 1, -6, 2);
    });
    plot.canvas.expect(
        [](int x, int y) { return Box{3, 1, 5, 3}.has(x, y) ? Texel{y == 1 ? 3 : -6, y, 0, 300 + x + y} : blank; });
}

CASE(draw, indirect_draws_are_numbered, draws | PGFX_FEATURE_DRAW_PARAMETERS | PGFX_FEATURE_INDIRECT) {
    const Plot plot(test, "gl_BaseVertex, gl_BaseInstance, gl_DrawID, per_vertex + per_instance");
    const pgfx_draw_arguments list[] = {{1, 1, 2, 2}, {0, 1, 3, 3}, {1, 1, 4, 4}};
    plot.render([&](pgfx::RenderPass& pass) { pass.draw_indirect(test.buffer(PGFX_BUFFER_INDIRECT, list), 0, 3); });
    plot.canvas.expect(
        [](int x, int y) { return x == y && (x == 2 || x == 4) ? Texel{x, y, x - 2, 300 + x + y} : blank; });
}

// Draws points along a row of four pixels, each with the value of `shown`.
Shaders row_of_points(const std::string& inputs, const std::string& shown) {
    return {.vertex = text(inputs, R"(
        layout(location = 0) out vec4 color;
        void main() {
            gl_Position = vec4((float(gl_VertexIndex) + 0.5) / 2.0 - 1.0, 0, 0, 1);
            gl_PointSize = 1.0;
            color = )",
                           shown, "; }")};
}

constexpr CanvasDesc four_pixels{.width = 4, .height = 1, .format = PGFX_FORMAT_RGBA32_FLOAT};
constexpr pgfx_primitive_state points{.topology = PGFX_TOPOLOGY_POINTS};

pgfx::Buffer counting_floats(Test& test, size_t count) {
    std::vector<float> values(count);
    for (size_t index = 0; index < count; ++index) {
        values[index] = static_cast<float>(index);
    }
    return test.buffer(PGFX_BUFFER_VERTEX, values);
}

CASE(vertex, steps_strides_and_offsets, draws) {
    Canvas canvas(test, four_pixels);
    const pgfx::RenderPipeline pipeline =
        canvas.pipeline(row_of_points("layout(location = 0) in float a; layout(location = 3) in float b;"
                                      "layout(location = 7) in float c; layout(location = 15) in float d;",
                                      "vec4(a, b, c, d)"),
                        [] {
                            pgfx_render_pipeline_desc desc{.primitive = points};
                            desc.vertex_buffers[0] = {.stride = 12};
                            desc.vertex_buffers[2] = {.step = PGFX_STEP_CONSTANT};
                            desc.vertex_buffers[7] = {.stride = PGFX_MAX_VERTEX_STRIDE};
                            desc.attributes[0] = {PGFX_FORMAT_R32_FLOAT, 8, 0};
                            desc.attributes[3] = {PGFX_FORMAT_R32_FLOAT, 0, 0};
                            desc.attributes[7] = {PGFX_FORMAT_R32_FLOAT, 4, 2};
                            desc.attributes[15] = {PGFX_FORMAT_R32_FLOAT, PGFX_MAX_VERTEX_STRIDE - 4, 7};
                            return desc;
                        }());
    const pgfx::Buffer floats = counting_floats(test, 2048);
    canvas.render([&](pgfx::RenderPass& pass) {
        pass.set_vertex_buffer(0, floats, 20);
        pass.set_pipeline(pipeline);
        pass.set_vertex_buffer(2, floats, 400);
        pass.set_vertex_buffer(7, floats);
        pass.draw(4);
    });
    canvas.expect([](int x, int) { return Texel{5 + 3 * x + 2, 5 + 3 * x, 101, 512 * x + 511}; });
}

CASE(vertex, sixteen_attributes_from_eight_buffers, draws) {
    Canvas canvas(test, four_pixels);
    pgfx_render_pipeline_desc desc{.primitive = points};
    for (uint32_t location = 0; location < 16; ++location) {
        desc.attributes[location] = {PGFX_FORMAT_RGBA32_FLOAT, location % 2 * 16, location / 2};
    }
    const pgfx::RenderPipeline pipeline =
        canvas.pipeline(row_of_points("layout(location = 0) in mat4 a; layout(location = 4) in mat4 b;"
                                      "layout(location = 8) in mat4 c; layout(location = 12) in vec4 d[4];",
                                      "a * vec4(1, 2, 3, 4) + b * vec4(5, 6, 7, 8) + c * vec4(9, 10, 11, 12) + "
                                      "13.0 * d[0] + 14.0 * d[1] + 15.0 * d[2] + 16.0 * d[3]"),
                        desc);
    const pgfx::Buffer floats = counting_floats(test, 512);
    canvas.render([&](pgfx::RenderPass& pass) {
        pass.set_pipeline(pipeline);
        for (uint32_t slot = 0; slot < 8; ++slot) {
            pass.set_vertex_buffer(slot, floats, 200 * slot);
        }
        pass.draw(4);
    });
    canvas.expect([](int x, int) {
        Texel sum;
        for (int location = 0; location < 16; ++location) {
            const int first = location / 2 * 50 + location % 2 * 4 + 8 * x;
            sum = sum + Texel{first, first + 1, first + 2, first + 3} * (location + 1.0);
        }
        return sum;
    });
}

CASE(vertex, small_attributes_need_only_their_own_alignment, draws) {
    Canvas canvas(test, four_pixels);
    const pgfx::RenderPipeline pipeline = canvas.pipeline(
        row_of_points("layout(location = 0) in uvec2 a; layout(location = 1) in uint b;", "vec4(a, b, 1)"),
        {.vertex_buffers = {{.stride = 7}},
         .attributes = {{PGFX_FORMAT_RG8_UINT, 1}, {PGFX_FORMAT_RGBA8_UINT, 3}},
         .primitive = points});
    std::vector<uint8_t> bytes(28);
    std::generate(bytes.begin(), bytes.end(), [next = 0]() mutable { return next++; });
    canvas.render([&](pgfx::RenderPass& pass) {
        pass.set_pipeline(pipeline);
        pass.set_vertex_buffer(0, test.buffer(PGFX_BUFFER_VERTEX, bytes));
        pass.draw(4);
    });
    canvas.expect([](int x, int) { return Texel{7 * x + 1, 7 * x + 2, 7 * x + 3, 1}; });
}

CASE(vertex, a_buffer_stays_set_when_the_stride_changes, draws) {
    Canvas canvas(test, four_pixels);
    const auto with_stride = [&](uint32_t stride) {
        return canvas.pipeline(
            row_of_points("layout(location = 0) in float a;", "vec4(a)"),
            {.vertex_buffers = {{.stride = stride}}, .attributes = {{PGFX_FORMAT_R32_FLOAT}}, .primitive = points});
    };
    canvas.render([&](pgfx::RenderPass& pass) {
        pass.set_vertex_buffer(0, counting_floats(test, 16), 4);
        pass.set_pipeline(with_stride(4));
        pass.draw(2);
        pass.set_pipeline(with_stride(12));
        pass.draw(2, 1, 2);
    });
    canvas.expect([](int x, int) { return white * (x < 2 ? 1.0 + x : 1.0 + 3 * x); });
}

CASE(vertex, a_new_buffer_gives_zeros, draws) {
    Canvas canvas(test, four_pixels);
    canvas.render([&](pgfx::RenderPass& pass) {
        pass.set_pipeline(
            canvas.pipeline(row_of_points("layout(location = 0) in vec4 a;", "a + 1.0"), {.primitive = points}));
        pass.set_vertex_buffer(0, test.device.create_buffer({.size = 128, .usage = PGFX_BUFFER_VERTEX}));
        pass.draw(4);
    });
    canvas.expect_all(white);
}

} // namespace
} // namespace conformance
