// What a driver would mishandle is refused first, and the frame stays usable. The frontend's own tests cover every
// error; these show that the promise holds with a real backend behind it.
#include "support/canvas.hpp"
#include "support/case.hpp"

namespace conformance {
namespace {

CASE(refusal, shaders_that_do_not_match_their_pipeline, draws) {
    Canvas canvas(test);
    const pgfx::BindGroupLayout layout =
        test.device.create_bind_group_layout({{.binding = 3, .kind = PGFX_BINDING_SAMPLER}});
    test.expect_refused("a binding of another kind",
                        [&] {
                            return canvas.pipeline(
                                cover("result = value;", "layout(binding = 3) uniform Block { vec4 value; };"),
                                {.layouts = {layout}});
                        },
                        {"binding 3"});
    test.expect_refused("an input with no attribute",
                        [&] {
                            return canvas.pipeline({.vertex = "layout(location = 5) in vec4 p; layout(location = 0) "
                                                              "out vec4 c; void main() { gl_Position = c = p; }"});
                        },
                        {"location 5"});
    test.expect_refused("an input that no stage gives",
                        [&] { return canvas.pipeline(cover("result = more;", "layout(location = 4) in vec4 more;")); },
                        {"location 4"});
    test.expect_refused(
        "an integer output to a normalised target",
        [&] {
            return canvas.pipeline(
                {.fragment = "layout(location = 0) out uvec4 result; void main() { result = uvec4(1); }"});
        },
        {"location 0"});
}

CASE(refusal, stages_that_pack_a_location_differently, draws) {
    Canvas canvas(test);
    const auto connect = [&](const std::string& output, const std::string& input) {
        return canvas.pipeline(
            {.vertex = "layout(location = 1) out " + output + "; void main() { gl_Position = vec4(0); }",
             .fragment = "layout(location = 1) in " + input +
                         "; layout(location = 0) out vec4 result; void main() { result = vec4(0); }"});
    };
    constexpr std::pair<const char*, const char*> mismatches[] = {{"Block { vec4 a; }", "vec4 a"},
                                                                  {"vec4 a", "Block { vec4 a; }"},
                                                                  {"Block { vec4 a, b; }", "Block { vec4 a; }"},
                                                                  {"vec4 a[2]", "vec4 a"},
                                                                  {"vec4 a[3]", "vec4 a[2]"},
                                                                  {"vec4 a[2]", "vec2 a[2]"},
                                                                  {"mat4 a", "vec4 a[4]"},
                                                                  {"vec4 a", "float a"}};
    for (const auto& pair : mismatches) {
        test.expect_refused(text(pair.first, " into ", pair.second), [&] { return connect(pair.first, pair.second); },
                            {"location 1"});
    }
    connect("Out { vec4 a; mat2 b; }", "In { vec4 c; mat2 d; }");
}

CASE(refusal, a_module_that_declares_more_than_a_stage_can_have, draws) {
    const auto expect = [&](pgfx_stages stage, const std::string& declaration, const char* mention) {
        const Words code = Test::compile(stage, declaration + "; void main() {}");
        test.expect_refused(
            declaration, [&] { return test.device.create_shader_module(code); }, {mention}, PGFX_ERROR_UNSUPPORTED);
    };
    const uint32_t locations = test.device.limits().varying_locations;
    expect(PGFX_STAGE_VERTEX, text("layout(location = ", locations, ") out vec4 a"), "varying_locations");
    expect(PGFX_STAGE_FRAGMENT, text("layout(location = ", locations - 1, ") in mat2 a"), "varying_locations");
    expect(PGFX_STAGE_VERTEX, "layout(location = 16) in vec4 a", "PGFX_MAX_VERTEX_ATTRIBUTES");
    expect(PGFX_STAGE_FRAGMENT, "layout(location = 8) out vec4 a", "PGFX_MAX_COLOR_TARGETS");
    expect(PGFX_STAGE_VERTEX, "float a[1000000]", "16384");
}

CASE(refusal, too_much_shared_memory_even_if_it_is_unused, PGFX_FEATURE_COMPUTE) {
    const std::string source =
        text("shared uint a[", test.device.limits().workgroup_bytes / 4 + 1, "]; void main() {}");
    test.expect_refused(
        "the pipeline", [&] { return test.compute_pipeline(source); }, {"workgroup_bytes"}, PGFX_ERROR_UNSUPPORTED);
}

CASE(refusal, an_attribute_past_its_stride, draws) {
    Canvas canvas(test);
    test.expect_refused("the pipeline",
                        [&] {
                            return canvas.pipeline(
                                {}, {.vertex_buffers = {{.stride = 28}},
                                     .attributes = {{PGFX_FORMAT_RGBA32_FLOAT}, {PGFX_FORMAT_RGBA32_FLOAT, 16}}});
                        },
                        {"28", "32"});
}

CASE(refusal, a_draw_past_its_buffer, draws) {
    Canvas canvas(test);
    canvas.render([&](pgfx::RenderPass& pass) {
        pass.set_pipeline(canvas.pipeline());
        pass.set_vertex_buffer(0, test.buffer(PGFX_BUFFER_VERTEX, canvas.vertices(canvas.everything(green))));
        pass.set_index_buffer(test.buffer(PGFX_BUFFER_INDEX, Words(5)));
        test.expect_refused("nine vertices of six", [&] { pass.draw(9); }, {"9"});
        test.expect_refused("six indices of five", [&] { pass.draw_indexed(6); }, {"6"});
        pass.draw(6);
    });
    canvas.expect_all(green);
}

CASE(refusal, sampling_an_attachment_of_the_same_pass, draws) {
    Canvas canvas(test);
    const pgfx::RenderPipeline pipeline =
        canvas.pipeline(cover("result = texture(source, vec2(0));", "layout(binding = 0) uniform sampler2D source;"));
    const pgfx::Sampler sampler = test.device.create_sampler();
    canvas.render([&](pgfx::RenderPass& pass) {
        test.expect_refused("the feedback loop",
                            [&] {
                                canvas.use(pass, pipeline, {{.texture = canvas.color, .sampler = sampler}});
                                pass.draw(3);
                            },
                            {"canvas colour"});
        canvas.use(pass, pipeline,
                   {{.texture = test.device.create_texture({.width = 1}, Words{0xFF00FF00}), .sampler = sampler}});
        pass.draw(3);
    });
    canvas.expect_all(green);
}

CASE(refusal, a_second_frame_or_pass, draws) {
    Canvas canvas(test);
    canvas.pass.colors[0].clear = {{0, 1, 0, 1}};
    test.frame([&](pgfx::Frame& frame) {
        test.expect_refused("a second frame", [&] { return test.device.begin_frame(); });
        canvas.record(frame, [&](pgfx::RenderPass&) {
            test.expect_refused("a second pass", [&] { return frame.begin_render_pass(canvas.pass); });
            test.expect_refused("the end of a frame with an open pass", [&] { frame.end(); });
        });
    });
    canvas.expect_all(green);
}

CASE(refusal, a_frame_beyond_its_cap, no_features) {
    const pgfx::Device device = test.open_device({.driver_validation = true, .frame_bytes = 1 << 16});
    const pgfx::Buffer buffer = device.create_buffer({.size = 1 << 17});
    pgfx::Frame frame = device.begin_frame();
    test.expect_refused("the write", [&] { buffer.write(Words(1 << 15, 1)); }, {}, PGFX_ERROR_OUT_OF_MEMORY);
    buffer.write(Words{2}, 4);
    frame.end();
    test.expect_words(buffer.read<uint32_t>(), make_words(1 << 15, [](uint32_t index) { return index == 1 ? 2 : 0; }),
                      "the buffer");
    test.expect_silence(device);
}

} // namespace
} // namespace conformance
