// Occlusion queries and timestamps.
#include "support/canvas.hpp"
#include "support/case.hpp"

namespace conformance {
namespace {

constexpr pgfx_features counts_samples = draws | PGFX_FEATURE_OCCLUSION_QUERIES;

std::vector<uint64_t> resolve(Test& test, const pgfx::QuerySet& set, uint32_t first, uint32_t count) {
    const pgfx::Buffer buffer = test.device.create_buffer({.size = 8 * count + 8, .memory = PGFX_MEMORY_READBACK});
    test.frame([&](pgfx::Frame& frame) {
        frame.fill_buffer(buffer, 0xFFFFFFFF);
        frame.resolve_queries(set, first, count, buffer, 8);
    });
    test.expect(buffer.read<uint64_t>()[0] == UINT64_MAX, "the bytes before the offset are left alone");
    return buffer.read<uint64_t>(8);
}

void expect_counts(Test& test, const std::vector<uint64_t>& actual, const Words& expected) {
    for (size_t index = 0; index < expected.size(); ++index) {
        test.expect_equal(actual.at(index), expected[index], text("count ", index));
    }
}

constexpr Named<uint32_t> sample_counts[] = {{"one_sample", 1}, {"four_samples", 4}};

TABLE(query, counts_the_samples_that_pass_every_test, sample_counts, counts_samples) {
    Canvas canvas(test, {.width = 150, .height = 90, .depth = PGFX_FORMAT_D32_FLOAT_S8_UINT, .samples = row.value});
    const pgfx::RenderPipeline plain = canvas.pipeline();
    const pgfx::RenderPipeline holes =
        canvas.pipeline({.fragment = fragment("if (gl_FragCoord.y > 3.0) discard; result = color;")});
    const pgfx::RenderPipeline stencilled = canvas.pipeline({}, {.stencil = {true, {PGFX_COMPARE_NOT_EQUAL}}});
    const pgfx::QuerySet set = test.device.create_query_set({.count = 8});
    canvas.render([&](pgfx::RenderPass& pass) {
        const auto count = [&](uint32_t query, const pgfx::RenderPipeline& pipeline, const Points& points) {
            pass.begin_query(set, query);
            pass.set_pipeline(pipeline);
            canvas.draw(pass, points);
            pass.end_query();
        };
        count(1, plain, rectangle({0, 0, 100, 90}, white, 0.5));
        count(2, plain, canvas.everything(white, 0.75));
        canvas.draw(pass, rectangle({0, 0, 1, 1}, white, 0.45));
        count(3, holes, canvas.everything(white, 0.4));
        count(4, stencilled, canvas.everything(white, 0.3));
        pass.begin_query(set, 5);
        pass.end_query();
        pass.set_scissor({0, 0, 7, 5});
        count(7, plain, canvas.everything(white, 0.2) + canvas.everything(white, 0.1));
    });
    expect_counts(test, resolve(test, set, 1, 7),
                  {9000 * row.value, 4500 * row.value, 450 * row.value, 0, 0, 0, 70 * row.value});
}

CASE(query, is_used_again_and_keeps_its_result_until_then, counts_samples) {
    Canvas canvas(test, {.format = PGFX_FORMAT_NONE, .depth = PGFX_FORMAT_D16_UNORM});
    const pgfx::RenderPipeline pipeline = canvas.pipeline(
        {.vertex = "layout(location = 0) in vec4 position; void main() { gl_Position = position; }", .fragment = ""});
    const pgfx::QuerySet set = test.device.create_query_set({.count = PGFX_MAX_QUERIES});
    const pgfx::Buffer history = test.device.create_buffer({.size = 32});
    const auto count = [&](pgfx::Frame& frame, uint32_t query, int width) {
        canvas.record(frame, [&](pgfx::RenderPass& pass) {
            pass.set_pipeline(pipeline);
            pass.begin_query(set, query);
            canvas.draw(pass, rectangle({0, 0, width, 1}));
            pass.end_query();
        });
    };
    test.frame([&](pgfx::Frame& frame) { count(frame, PGFX_MAX_QUERIES - 1, 11); });
    for (const int first : {0, 2}) {
        test.frame([&](pgfx::Frame& frame) {
            for (const int index : {first, first + 1}) {
                count(frame, 0, index + 1);
                frame.resolve_queries(set, 0, 1, history, 8 * index);
            }
        });
    }
    expect_counts(test, history.read<uint64_t>(), {1, 2, 3, 4});
    expect_counts(test, resolve(test, set, PGFX_MAX_QUERIES - 2, 2), {0, 11});
}

CASE(query, timestamps_never_run_backwards, PGFX_FEATURE_TIMESTAMPS) {
    test.expect(test.device.info().adapter.timestamp_period > 0, "a tick has a length");
    const pgfx::QuerySet set = test.device.create_query_set({.kind = PGFX_QUERY_TIMESTAMP, .count = 5});
    const pgfx::Buffer work = test.device.create_buffer({.size = 1 << 22});
    for (const uint32_t first : {0, 2, 0}) {
        test.frame([&](pgfx::Frame& frame) {
            frame.write_timestamp(set, first);
            frame.fill_buffer(work, first);
            frame.write_timestamp(set, first + 1);
        });
    }
    const std::vector<uint64_t> ticks = resolve(test, set, 0, 5);
    test.expect(ticks[2] <= ticks[3] && ticks[3] <= ticks[0] && ticks[0] <= ticks[1] && ticks[2] < ticks[1],
                text("these rise: ", ticks[2], ", ", ticks[3], ", ", ticks[0], ", ", ticks[1]));
    test.expect_equal(ticks[4], 0, "a timestamp that was never written");
}

} // namespace
} // namespace conformance
