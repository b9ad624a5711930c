// Render bundles, whether the backend has its own or the frontend stands in.
#include "support/canvas.hpp"
#include "support/case.hpp"

#include <thread>

namespace conformance {
namespace {

pgfx::RenderBundle bundle_of(const Canvas& canvas, const pgfx::RenderPipeline& pipeline, const Points& points) {
    pgfx::RenderBundleEncoder encoder = canvas.begin_bundle();
    encoder.set_pipeline(pipeline);
    canvas.draw(encoder, points);
    return encoder.end();
}

std::vector<float> floats(const Texel& texel) {
    return {std::begin(texel.channels), std::end(texel.channels)};
}

CASE(bundle, uses_the_dynamic_state_of_each_pass, draws) {
    Canvas canvas(test, {.depth = PGFX_FORMAT_D32_FLOAT_S8_UINT});
    const pgfx_blend_equation scaled{PGFX_FACTOR_CONSTANT};
    const pgfx::RenderBundle bundle =
        bundle_of(canvas,
                  canvas.pipeline({}, {.colors = {{.blend = true, .color = scaled, .alpha = scaled}},
                                       .stencil = {true, {.pass = PGFX_STENCIL_REPLACE}}}),
                  rectangle({0, 0, 8, 16}));
    for (const int round : {1, 2}) {
        canvas.render([&](pgfx::RenderPass& pass) {
            const float shade = 0.2F * static_cast<float>(round);
            pass.set_viewport({4.0F * static_cast<float>(round), 0, 8, 16});
            pass.set_scissor({0, round, 16, 5});
            pass.set_stencil_reference(round);
            pass.set_blend_constant(shade, shade, shade, shade);
            pass.execute_bundle(bundle);
        });
        const Box box{4 * round, round, 4 * round + 4, round + 5};
        canvas.expect([&](int x, int y) { return box.has(x, y) ? white * (0.2 * round) : blank; });
        canvas.expect_stencil([&](int x, int y) { return box.has(x, y) ? round : 0; });
    }
}

CASE(bundle, starts_with_nothing_and_leaves_the_pass_as_it_was, draws) {
    Canvas canvas(test, {.width = 4, .height = 1});
    const std::string blocks =
        "layout(binding = 0) uniform Block { vec4 bound; }; layout(push_constant) uniform Constants { vec4 pushed; };";
    const pgfx::RenderPipeline outer =
        canvas.pipeline({.fragment = fragment("result = color + bound + pushed;", blocks)});
    const pgfx::RenderPipeline inner =
        canvas.pipeline({.fragment = fragment("result = (color + bound + pushed).bgra;", blocks)});
    const auto set_up = [&](pgfx::RenderEncoder& encoder, const pgfx::RenderPipeline& pipeline, int x, double shade) {
        canvas.use(encoder, pipeline, {{.buffer = test.buffer(PGFX_BUFFER_UNIFORM, floats({0, shade}))}});
        encoder.set_vertex_buffer(
            0, test.buffer(PGFX_BUFFER_VERTEX, canvas.vertices(rectangle({x, 0, x + 1, 1}, shade) +
                                                               rectangle({x + 2, 0, x + 3, 1}, shade))));
        encoder.set_index_buffer(
            test.buffer(PGFX_BUFFER_INDEX, make_words(12, [&](uint32_t index) { return (index + 6 * x) % 12; })));
    };
    pgfx::RenderBundleEncoder encoder = canvas.begin_bundle();
    set_up(encoder, inner, 1, 0.4);
    encoder.draw_indexed(6);
    encoder.set_push_constants(floats({0, 0, 0, 1}));
    encoder.draw_indexed(6, 1, 6);
    const pgfx::RenderBundle bundle = encoder.end();
    canvas.render([&](pgfx::RenderPass& pass) {
        set_up(pass, outer, 0, 0.2);
        pass.set_push_constants(floats({0, 0, 0.6, 0.6}));
        pass.draw_indexed(6);
        pass.execute_bundle(bundle);
        pass.draw_indexed(6, 1, 6);
    });
    const Texel expected[] = {{0.2, 0.2, 0.6, 0.6}, {0, 0.4, 0.4, 1}, {0.2, 0.2, 0.6, 0.6}, {0, 0.4, 0.4, 0}};
    canvas.expect([&](int x, int) { return expected[x]; });
}

CASE(bundle, sees_later_writes_and_is_counted_by_a_query,
     draws | PGFX_FEATURE_INDIRECT | PGFX_FEATURE_OCCLUSION_QUERIES) {
    Canvas canvas(test);
    const pgfx::Buffer arguments = test.device.create_buffer({.size = 16, .usage = PGFX_BUFFER_INDIRECT});
    const pgfx::Buffer vertices = test.device.create_buffer({.size = 6 * sizeof(Vertex), .usage = PGFX_BUFFER_VERTEX});
    pgfx::RenderBundleEncoder encoder = canvas.begin_bundle();
    encoder.set_pipeline(canvas.pipeline());
    encoder.set_vertex_buffer(0, vertices);
    encoder.draw_indirect(arguments);
    const pgfx::RenderBundle bundle = encoder.end();
    const pgfx::QuerySet set = test.device.create_query_set({.count = 1});
    const pgfx::Buffer count = test.device.create_buffer({.size = 8});
    const Box box{1, 2, 4, 7};
    arguments.write(Words{6, 1, 0, 0});
    vertices.write(canvas.vertices(rectangle(box)));
    test.frame([&](pgfx::Frame& frame) {
        canvas.record(frame, [&](pgfx::RenderPass& pass) {
            pass.begin_query(set, 0);
            pass.execute_bundle(bundle);
            pass.execute_bundle(bundle);
            pass.end_query();
        });
        frame.resolve_queries(set, 0, 1, count);
    });
    canvas.expect([&](int x, int y) { return box.has(x, y) ? white : blank; });
    test.expect_words(count.read<uint32_t>(), {30, 0}, "the count");
}

CASE(bundle, is_recorded_on_any_thread_and_runs_in_order, draws) {
    Canvas canvas(test, {.width = 8, .height = 1, .samples = 4});
    const pgfx::RenderPipeline pipeline = canvas.pipeline();
    pgfx::RenderBundle bundles[8];
    canvas.render([&](pgfx::RenderPass&) {
        std::vector<std::jthread> threads;
        threads.reserve(8);
        for (int index = 0; index < 8; ++index) {
            threads.emplace_back([&, index] {
                bundles[index] = bundle_of(canvas, pipeline, rectangle({index, 0, 8, 1}, white * (index / 15.0)));
            });
        }
    });
    canvas.render([&](pgfx::RenderPass& pass) {
        pass.execute_bundle(canvas.begin_bundle().end());
        for (const pgfx::RenderBundle& bundle : bundles) {
            pass.execute_bundle(bundle);
        }
    });
    canvas.expect([](int x, int) { return white * (x / 15.0); });
}

} // namespace
} // namespace conformance
