// No frame takes unbounded time or memory.
#include "canvas.hpp"

#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <ctime>

namespace {

const pgfx_device_desc impatient{.backend = "software", .time_limit_ms = 100, .log_level = PGFX_LOG_OFF};

constexpr const char* finest_patch = R"(
    layout(vertices = 1) out;
    void main() { gl_TessLevelOuter = float[](64, 64, 64, 64); gl_TessLevelInner = float[](64, 64); })";

bool is_time_limit(const pgfx::Error& error) {
    return error.code() == PGFX_ERROR_DEVICE_LOST &&
           error.message().find("time limit of 100 ms") != std::string_view::npos;
}

} // namespace

BOOST_AUTO_TEST_SUITE(limits)

BOOST_AUTO_TEST_CASE(a_fragment_shader_that_never_ends_loses_the_device) {
    const Canvas canvas(impatient, 300, 300);
    const auto pipeline =
        canvas.pipeline(false, "result = value; while (result > 0.0) { result = abs(result * value); }");
    BOOST_CHECK_EXCEPTION(canvas.draw(pipeline, whole_target), pgfx::Error, is_time_limit);
    BOOST_CHECK_EXCEPTION((void)canvas.device.begin_frame(), pgfx::Error, is_time_limit);
}

BOOST_AUTO_TEST_CASE(so_does_a_draw_of_four_billion_instances) {
    const Canvas canvas(impatient, 300, 300);
    BOOST_CHECK_EXCEPTION(canvas.draw(canvas.pipeline(true), whole_target, UINT32_MAX), pgfx::Error, is_time_limit);
}

BOOST_AUTO_TEST_CASE(so_does_a_compute_shader_that_never_leaves_its_barrier_loop) {
    const Canvas canvas(impatient, 1, 1);
    const auto shader = canvas.shader(PGFX_STAGE_COMPUTE, R"(
        layout(local_size_x = 64) in;
        layout(binding = 0) buffer Data { uint done; uint turns; };
        void main() { while (done == 0) { barrier(); ++turns; } })");
    const auto pipeline = canvas.device.create_compute_pipeline({.compute = {shader}});
    const auto buffer = canvas.device.create_buffer({.size = 8, .usage = PGFX_BUFFER_STORAGE});
    const auto group = canvas.device.create_bind_group(pipeline.layout(0), {{.buffer = buffer}});
    auto frame = canvas.device.begin_frame();
    auto pass = frame.begin_compute_pass();
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, group);
    pass.dispatch(65535, 65535, 65535);
    pass.end();
    BOOST_CHECK_EXCEPTION(canvas.device.wait_frame(frame.end()), pgfx::Error, is_time_limit);
}

// Merely to list the triangles of each of these 65,536 tiles takes seconds of processor time.
BOOST_AUTO_TEST_CASE(the_tiles_that_are_left_at_the_time_limit_are_not_visited) {
    pgfx_device_desc desc = impatient;
    desc.backend = "software:threads=1";
    const Canvas canvas(desc, 16384, 16384);
    const auto pipeline = canvas.pipeline(true);
    const std::vector<Corner> corners = {{{-1, -1, 0, 1}}, {{1, -1, 0, 1}}, {{-1, 1, 0, 1}}};
    const std::clock_t start = std::clock();
    BOOST_CHECK_EXCEPTION(canvas.draw(pipeline, corners, UINT32_MAX), pgfx::Error, is_time_limit);
    BOOST_TEST(std::clock() - start < CLOCKS_PER_SEC);
}

BOOST_AUTO_TEST_CASE(a_pass_with_too_much_geometry_is_drawn_in_parts) {
    constexpr uint32_t side = 128;
    constexpr uint32_t layers = 100;
    for (const uint32_t samples : {1U, 4U}) {
        const Canvas canvas({.backend = "software:threads=2"}, side, 2 * side, samples);
        std::vector<Corner> corners;
        for (uint32_t pixel = 0; pixel < side * side; ++pixel) {
            for (const uint32_t corner : {0U, 1U, 2U, 2U, 1U, 3U}) {
                const uint32_t x = pixel % side + corner % 2;
                const uint32_t y = pixel / side + corner / 2;
                corners.push_back({{static_cast<float>(2 * x) / side - 1, static_cast<float>(y) / side - 1, 0, 1}});
            }
        }
        std::vector<float> expected(size_t{2} * side * side);
        std::fill_n(expected.begin(), side * side, layers);
        BOOST_CHECK(canvas.draw(canvas.pipeline(true), corners, layers) == expected);
        BOOST_TEST(canvas.counter("early_pass_parts") > 4U);
        BOOST_TEST(canvas.counter("peak_geometry_bytes") < 40U << 20);
    }
}

BOOST_AUTO_TEST_CASE(so_are_the_finest_patches_with_the_widest_vertices) {
    constexpr uint32_t patches = 32;
    constexpr float points_per_patch = 65 * 65;
    const Canvas canvas({.backend = "software:threads=1"}, 1, 1);
    const auto vertex = canvas.shader(PGFX_STAGE_VERTEX, "void main() {}");
    const auto control = canvas.shader(PGFX_STAGE_TESS_CONTROL, finest_patch);
    const auto evaluation = canvas.shader(PGFX_STAGE_TESS_EVALUATION, R"(
        layout(quads, point_mode) in;
        layout(location = 0) out vec4 ones[28];
        void main() {
            gl_Position = vec4(0, 0, 0, 1);
            gl_PointSize = 1;
            for (int i = 0; i < 28; ++i) { ones[i] = vec4(1); }
        })");
    const auto fragment = canvas.shader(PGFX_STAGE_FRAGMENT, R"(
        layout(location = 0) flat in vec4 ones[28];
        layout(location = 0) out float result;
        void main() {
            vec4 product = vec4(1);
            for (int i = 0; i < 28; ++i) { product *= ones[i]; }
            result = dot(product, vec4(0.25));
        })");
    const auto pipeline = canvas.device.create_render_pipeline(
        {.vertex = {vertex},
         .tess_control = {control},
         .tess_evaluation = {evaluation},
         .fragment = {fragment},
         .primitive = {.topology = PGFX_TOPOLOGY_PATCHES, .patch_control_points = 1},
         .colors = {{.format = PGFX_FORMAT_R32_FLOAT, .blend = true, .color = {.destination = PGFX_FACTOR_ONE}}}});
    canvas.run_pass([&](pgfx::RenderPass& pass) {
        pass.set_pipeline(pipeline);
        pass.draw(patches);
    });
    BOOST_TEST(canvas.picture.read<float>().at(0) == patches * points_per_patch);
    BOOST_TEST(canvas.counter("peak_geometry_bytes") < 48U << 20);
}

// Each patch is 8192 slivers that cross most of the 64 tiles. One alone is copied to each tile, and eight would be 56
// MiB.
BOOST_AUTO_TEST_CASE(a_batch_whose_triangles_all_cross_many_tiles_stays_small) {
    const Canvas canvas({.backend = "software:threads=1"}, 512, 512);
    const auto vertex = canvas.shader(PGFX_STAGE_VERTEX, "void main() {}");
    const auto control = canvas.shader(PGFX_STAGE_TESS_CONTROL, finest_patch);
    const auto evaluation = canvas.shader(PGFX_STAGE_TESS_EVALUATION, R"(
        layout(quads) in;
        void main() {
            float end = mod(round(gl_TessCoord.x * 64), 2) * 2 - 1;
            gl_Position = vec4(end * 0.8 + gl_TessCoord.y / 16, end * 0.99, 0, 1);
        })");
    const auto fragment =
        canvas.shader(PGFX_STAGE_FRAGMENT, "layout(location = 0) out float one; void main() { one = 1; }");
    const auto pipeline = canvas.device.create_render_pipeline(
        {.vertex = {vertex},
         .tess_control = {control},
         .tess_evaluation = {evaluation},
         .fragment = {fragment},
         .primitive = {.topology = PGFX_TOPOLOGY_PATCHES, .patch_control_points = 1},
         .colors = {{.format = PGFX_FORMAT_R32_FLOAT, .blend = true, .color = {.destination = PGFX_FACTOR_ONE}}}});
    const auto draw = [&](uint32_t patches) {
        canvas.run_pass([&](pgfx::RenderPass& pass) {
            pass.set_pipeline(pipeline);
            pass.draw(patches);
        });
        return canvas.picture.read<float>();
    };
    std::vector<float> expected = draw(1);
    BOOST_TEST(expected[256 * 512 + 264] == 64);
    std::ranges::for_each(expected, [](float& count) { count *= 8; });
    BOOST_CHECK(draw(8) == expected);
    BOOST_TEST(canvas.counter("peak_geometry_bytes") < 34U << 20);
}

BOOST_AUTO_TEST_CASE(a_pass_with_too_many_draws_keeps_each_ones_state) {
    constexpr uint32_t draws = 200000;
    const Canvas canvas({.backend = "software"}, 4, 4);
    const auto pipeline = canvas.pipeline(true, "result = pushed;");
    const auto buffer = canvas.device.create_buffer({.usage = PGFX_BUFFER_VERTEX}, whole_target);
    canvas.run_pass([&](pgfx::RenderPass& pass) {
        pass.set_pipeline(pipeline);
        pass.set_vertex_buffer(0, buffer);
        for (uint32_t draw = 0; draw < draws; ++draw) {
            pass.set_push_constants(static_cast<float>(draw % 5));
            pass.draw(3);
        }
    });
    BOOST_CHECK(canvas.picture.read<float>() == std::vector<float>(16, 2 * draws));
    BOOST_TEST(canvas.counter("early_pass_parts") > 0U);
}

BOOST_AUTO_TEST_SUITE_END()
