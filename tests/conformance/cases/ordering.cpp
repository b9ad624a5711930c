// Program order: each pass, dispatch, copy and write sees all that came before it and nothing that came after.
#include "support/canvas.hpp"
#include "support/probe.hpp"

#include <thread>

namespace conformance {
namespace {

constexpr uint32_t red_word = 0xFF0000FF;
constexpr uint32_t green_word = 0xFF00FF00;
constexpr uint32_t blue_word = 0xFFFF0000;

// Paints columns of a canvas with the colour that a uniform buffer holds.
class Painter {
public:
    explicit Painter(Test& test, pgfx_memory memory = PGFX_MEMORY_DEFAULT)
        : canvas(test, {.width = 3, .height = 1}),
          buffer(test.device.create_buffer({.size = 16, .usage = PGFX_BUFFER_UNIFORM, .memory = memory})),
          pipeline_(test.shared_pipeline(cover("result = value;", "layout(binding = 0) uniform Block { vec4 value; };"),
                                         PGFX_FORMAT_RGBA8_UNORM, PGFX_TOPOLOGY_TRIANGLES)) {
        canvas.keep();
    }

    Canvas canvas;
    pgfx::Buffer buffer;

    void write(const Texel& color) const { buffer.write(clear_color(PGFX_FORMAT_RGBA32_FLOAT, color).f32); }

    void draw(pgfx::RenderPass& pass, int column) const {
        canvas.use(pass, pipeline_, {{.buffer = buffer}});
        pass.set_scissor({column, 0, 1, 1});
        pass.draw(3);
    }

    void draw(pgfx::Frame& frame, int column) const {
        canvas.record(frame, [&](pgfx::RenderPass& pass) { draw(pass, column); });
    }

    void expect(const std::vector<Texel>& columns) const {
        canvas.expect([&](int x, int) { return columns[x]; });
    }

private:
    const pgfx::RenderPipeline& pipeline_;
};

constexpr Named<pgfx_memory> memories[] = {
    {"static", PGFX_MEMORY_STATIC}, {"dynamic", PGFX_MEMORY_DYNAMIC}, {"stream", PGFX_MEMORY_STREAM}};

TABLE(order, each_pass_sees_its_own_uniforms, memories, draws) {
    const Painter painter(test, row.value);
    painter.write(red);
    test.frame([&](pgfx::Frame& frame) {
        painter.draw(frame, 0);
        painter.write(green);
        painter.draw(frame, 1);
        painter.write(blue);
        painter.draw(frame, 2);
        painter.write(white);
    });
    painter.expect({red, green, blue});
}

TABLE(order, a_write_does_not_reach_back_into_a_frame_in_flight, memories, draws) {
    const Painter painter(test, row.value);
    const pgfx::Buffer delay = test.device.create_buffer({.size = 1 << 23});
    const std::vector<Texel> colors = {red, green, blue};
    for (int column = 0; column < 3; ++column) {
        painter.write(colors[column]);
        test.frame([&](pgfx::Frame& frame) {
            frame.fill_buffer(delay, column);
            painter.draw(frame, column);
        });
    }
    painter.write(white);
    painter.expect(colors);
}

CASE(order, a_write_in_a_pass_moves_before_it_or_is_refused, draws) {
    const Painter painter(test);
    painter.canvas.render([&](pgfx::RenderPass& pass) {
        painter.write(green);
        painter.draw(pass, 0);
        test.expect_refused("a write to what the pass has used", [&] { painter.write(red); },
                            {"push constants", "dynamic offsets"});
        painter.draw(pass, 1);
    });
    painter.expect({green, green, blank});
}

CASE(order, a_write_from_another_thread_lands_after_the_pass, draws) {
    const Painter painter(test);
    painter.write(red);
    test.frame([&](pgfx::Frame& frame) {
        painter.canvas.record(frame, [&](pgfx::RenderPass& pass) {
            painter.draw(pass, 0);
            std::thread([&] { painter.write(green); }).join();
            painter.draw(pass, 1);
        });
        painter.draw(frame, 2);
    });
    painter.expect({red, red, green});
}

CASE(order, a_dropped_frame_keeps_only_its_writes, draws) {
    const Painter painter(test);
    {
        pgfx::Frame frame = test.device.begin_frame();
        painter.write(green);
        painter.draw(frame, 0);
        frame.fill_buffer(painter.buffer, 0);
        pgfx::RenderPass open = frame.begin_render_pass(painter.canvas.pass);
        painter.draw(open, 1);
    }
    test.frame([&](pgfx::Frame& frame) { painter.draw(frame, 2); });
    painter.expect({blank, blank, green});
}

CASE(order, a_dropped_pass_leaves_no_trace, draws) {
    const Painter painter(test);
    test.frame([&](pgfx::Frame& frame) {
        {
            pgfx::RenderPass pass =
                frame.begin_render_pass({.colors = {{.texture = painter.canvas.color, .clear = {{1, 1, 1, 1}}}}});
            painter.write(green);
            painter.draw(pass, 0);
        }
        painter.draw(frame, 1);
    });
    painter.expect({blank, green, blank});
}

CASE(order, a_read_sees_ended_frames_while_another_is_open, no_features) {
    const pgfx::Buffer buffer = test.buffer(0, Words{1});
    const pgfx::Buffer copy = test.buffer(0, Words{0});
    const pgfx::Texture texture = test.device.create_texture({.width = 1});
    test.frame([&](pgfx::Frame& frame) {
        frame.fill_buffer(buffer, 2);
        frame.copy_buffer_to_texture({.buffer = buffer, .texture = texture});
    });
    test.frame([&](pgfx::Frame& frame) {
        frame.copy_buffer({.source = buffer, .destination = copy});
        test.expect_words(buffer.read<uint32_t>(), {2}, "the buffer that the open frame only reads");
        test.expect_words(texture.read<uint32_t>(), {2}, "the texture");
        test.expect_refused("a read of what the open frame wrote", [&] { return copy.read(); });
    });
    test.expect_words(copy.read<uint32_t>(), {2}, "the copy");
}

CASE(order, a_texture_is_written_drawn_and_sampled_by_turns, draws) {
    Canvas source(test, {.width = 1, .height = 1});
    Canvas canvas(test, {.width = 4, .height = 1});
    canvas.keep();
    const pgfx::RenderPipeline pipeline =
        canvas.pipeline(cover("result = texture(source, vec2(0));", "layout(binding = 0) uniform sampler2D source;"));
    const pgfx::BindGroup group = test.device.create_bind_group(
        pipeline.layout(), {{.texture = source.color, .sampler = test.device.create_sampler()}});
    source.color.write(Words{red_word});
    test.frame([&](pgfx::Frame& frame) {
        const auto show = [&](int column) {
            canvas.record(frame, [&](pgfx::RenderPass& pass) {
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, group);
                pass.set_scissor({column, 0, 1, 1});
                pass.draw(3);
            });
        };
        show(0);
        source.color.write(Words{green_word});
        show(1);
        source.record(frame, [](pgfx::RenderPass&) {});
        show(2);
        frame.copy_buffer_to_texture({.buffer = test.buffer(0, Words{blue_word}), .texture = source.color});
        show(3);
    });
    test.expect_words(canvas.color.read<uint32_t>(), {red_word, green_word, 0, blue_word}, "what each pass sampled");
}

// Shows a word as a colour, so slowly that a driver which doesn't wait for the pass overtakes it.
Shaders slowly(const std::string& word, const std::string& declarations) {
    const std::string delay = "float angle = color.x; for (int turn = 0; turn < 4000; ++turn) angle = cos(angle);";
    return cover(delay + "result = unpackUnorm4x8(angle < 2.0 ? " + word + " : 0u);", declarations);
}

void fill_in(pgfx::Frame& frame, const Canvas& canvas, const pgfx::RenderPipeline& pipeline,
             pgfx::List<pgfx_bind_entry> bindings) {
    canvas.record(frame, [&](pgfx::RenderPass& pass) {
        canvas.use(pass, pipeline, bindings);
        pass.draw(3);
    });
}

CASE(order, a_copy_sees_what_was_drawn_in_a_texture_just_sampled, draws) {
    Canvas first(test);
    Canvas second(test);
    Canvas other(test);
    const pgfx::Texture copy = test.device.create_texture({.width = 16, .height = 16});
    const Shaders shaders =
        slowly("uint(texture(source, vec2(0)).r) + 0xFF00FF00u", "layout(binding = 0) uniform sampler2D source;");
    const pgfx::RenderPipeline pipeline = first.pipeline(shaders);
    const pgfx::Sampler sampler = test.device.create_sampler();
    const pgfx::Texture black = test.device.create_texture({.width = 1}, Words{0});
    for (int round = 0; round < 2; ++round) { // In the first, compiling may give the driver time to catch up.
        first.color.write(Words(256));
        test.frame([&](pgfx::Frame& frame) {
            fill_in(frame, second, pipeline, {{.texture = first.color, .sampler = sampler}});
            fill_in(frame, first, pipeline, {{.texture = black, .sampler = sampler}});
            other.record(frame, [](pgfx::RenderPass&) {});
            frame.copy_texture({.source = first.color, .destination = copy});
        });
        test.expect_words(copy.read<uint32_t>(), Words(256, green_word), "the copy");
    }
}

CASE(order, a_write_does_not_reach_back_into_a_storage_buffer_being_read,
     draws | PGFX_FEATURE_STORAGE_BUFFERS | PGFX_FEATURE_FRAGMENT_STORAGE) {
    Canvas canvas(test);
    const pgfx::RenderPipeline pipeline =
        canvas.pipeline(slowly("word", "layout(binding = 0) readonly buffer Block { uint word; };"));
    const pgfx::Buffer buffer = test.buffer(PGFX_BUFFER_STORAGE, Words{red_word});
    test.frame([&](pgfx::Frame& frame) {
        fill_in(frame, canvas, pipeline, {{.buffer = buffer}});
        buffer.write(Words{green_word});
    });
    canvas.expect_all(red, {}, "the pass before a write in its frame");
    test.frame([&](pgfx::Frame& frame) { fill_in(frame, canvas, pipeline, {{.buffer = buffer}}); });
    buffer.write(Words{blue_word});
    canvas.expect_all(green, {}, "the pass before a write after its frame");
}

CASE(order, resolving_a_query_does_not_reach_back_into_a_texel_buffer, draws | PGFX_FEATURE_OCCLUSION_QUERIES) {
    Canvas canvas(test);
    const pgfx::RenderPipeline pipeline =
        canvas.pipeline(slowly("texelFetch(words, 0).x", "layout(binding = 0) uniform usamplerBuffer words;"));
    const pgfx::Buffer buffer = test.buffer(PGFX_BUFFER_TEXEL, Words{red_word, 0});
    const pgfx::QuerySet set = test.device.create_query_set({.count = 1});
    canvas.render([&](pgfx::RenderPass& pass) {
        pass.begin_query(set, 0);
        pass.end_query();
    });
    test.frame([&](pgfx::Frame& frame) {
        fill_in(frame, canvas, pipeline, {{.buffer = buffer, .format = PGFX_FORMAT_R32_UINT}});
        frame.resolve_queries(set, 0, 1, buffer);
    });
    canvas.expect_all(red);
    test.expect_words(buffer.read<uint32_t>(), {0, 0}, "the count");
}

CASE(order, a_dispatch_feeds_every_input_of_a_draw,
     draws | computes | PGFX_FEATURE_INDIRECT | PGFX_FEATURE_STORAGE_TEXTURES) {
    Canvas canvas(test);
    const pgfx::Buffer buffer =
        test.device.create_buffer({.size = 512,
                                   .usage = PGFX_BUFFER_STORAGE | PGFX_BUFFER_VERTEX | PGFX_BUFFER_INDEX |
                                            PGFX_BUFFER_INDIRECT | PGFX_BUFFER_UNIFORM});
    const pgfx::Texture texture =
        test.device.create_texture({.width = 1, .usage = PGFX_TEXTURE_STORAGE | PGFX_TEXTURE_SAMPLED});
    const pgfx::ComputePipeline producer = test.compute_pipeline(R"(
        layout(binding = 0) buffer All { vec4 tint; vec4 vertices[6]; uint indices[3]; uint arguments[5]; };
        layout(binding = 1, rgba8) writeonly uniform image2D image;
        layout(push_constant) uniform Constants { float shade; };
        void main() {
            tint = vec4(shade, 0, 0, 0);
            vec4 color = vec4(0, shade, 0, 0);
            vertices = vec4[](vec4(-1, -1, 0, 1), color, vec4(3, -1, 0, 1), color, vec4(-1, 3, 0, 1), color);
            indices = uint[](2, 1, 0);
            arguments = uint[](3, 1, 0, 0, 0);
            imageStore(image, ivec2(0), vec4(0, 0, shade, 0));
        })");
    const pgfx::RenderPipeline consumer = canvas.pipeline(
        {.fragment = fragment(
             "result = color + tint + texture(source, vec2(0));",
             "layout(binding = 0) uniform Block { vec4 tint; }; layout(binding = 1) uniform sampler2D source;")},
        {.colors = {additive}});
    canvas.keep();
    test.frame([&](pgfx::Frame& frame) {
        for (const float shade : {0.2F, 0.4F}) {
            pgfx::ComputePass compute = frame.begin_compute_pass({.label = "producer"});
            compute.set_pipeline(producer);
            compute.set_bind_group(0, test.device.create_bind_group(
                                          producer.layout(), {{.buffer = buffer}, {.binding = 1, .texture = texture}}));
            compute.set_push_constants(shade);
            compute.dispatch(1);
            compute.end();
            canvas.record(frame, [&](pgfx::RenderPass& pass) {
                canvas.use(
                    pass, consumer,
                    {{.buffer = buffer}, {.binding = 1, .texture = texture, .sampler = test.device.create_sampler()}});
                pass.set_vertex_buffer(0, buffer, 16);
                pass.set_index_buffer(buffer, PGFX_INDEX_UINT32, 112);
                pass.draw_indexed_indirect(buffer, 124);
            });
        }
    });
    canvas.expect_all({0.6, 0.6, 0.6, 0});
}

CASE(order, a_vertex_shader_sees_what_the_last_pass_drew, draws) {
    Canvas first(test, {.width = 100, .height = 100});
    Canvas second(test);
    const pgfx::RenderPipeline pipeline = second.pipeline({.vertex = R"(
        layout(binding = 0) uniform sampler2D source;
        layout(location = 0) in vec4 position;
        layout(location = 0) out vec4 color;
        void main() { gl_Position = position; color = texelFetch(source, ivec2(99), 0); })"});
    test.frame([&](pgfx::Frame& frame) {
        first.record(frame, [&](pgfx::RenderPass& pass) {
            pass.set_pipeline(test.shared_pipeline({}, PGFX_FORMAT_RGBA8_UNORM, PGFX_TOPOLOGY_TRIANGLES));
            first.draw(pass, first.everything(green));
        });
        second.record(frame, [&](pgfx::RenderPass& pass) {
            second.use(pass, pipeline, {{.texture = first.color, .sampler = test.device.create_sampler()}});
            second.draw(pass, second.everything());
        });
        first.record(frame, [](pgfx::RenderPass&) {});
    });
    second.expect_all(green);
}

} // namespace
} // namespace conformance
