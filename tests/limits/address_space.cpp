// The software backend under `ulimit -v`. Each limit is set in a child process, which says nothing if it crashes.
#include "painter.hpp"
#include "rig.hpp"

#include <boost/test/unit_test.hpp>

#include <sys/resource.h>
#include <unistd.h>

#include <fstream>

namespace pgfx::test {
namespace {

constexpr uint64_t mebibyte = 1 << 20;

void limit_addresses(uint64_t bytes) {
    rlimit limit{};
    getrlimit(RLIMIT_AS, &limit);
    limit.rlim_cur = std::min<rlim_t>(bytes, limit.rlim_max);
    setrlimit(RLIMIT_AS, &limit);
}

void leave_spare(uint64_t bytes) {
    uint64_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    limit_addresses(pages * sysconf(_SC_PAGESIZE) + bytes);
}

// What the body gives, else "no memory" for any error that says so, else the error.
std::string attempt(const std::function<std::string()>& body) {
    try {
        return body();
    } catch (const Error& error) {
        const bool says_so =
            error.code() == PGFX_ERROR_OUT_OF_MEMORY ||
            (error.code() == PGFX_ERROR_DEVICE_LOST && error.message().find("memory") != std::string::npos);
        return says_so ? "no memory" : error.what();
    } catch (const std::bad_alloc&) {
        return "no memory";
    }
}

Device open(const char* backend) {
    return Device::open({.backend = backend, .log_level = PGFX_LOG_OFF});
}

// The outcomes of a rising limit must be refusals at first, pictures in the end, and nothing else in between.
void sweep(uint64_t step, uint64_t most, const std::function<std::string(uint64_t spare)>& body) {
    Lines outcomes;
    for (uint64_t spare = 0; spare <= most; spare += step) {
        const std::string& outcome = outcomes.emplace_back(in_child([&] { return body(spare * mebibyte); }));
        BOOST_CHECK_MESSAGE(outcome == "right" || outcome == "no memory", "with " << spare << " MiB: " << outcome);
    }
    expect_lines({outcomes.front(), outcomes.back()}, {"no memory", "right"});
}

} // namespace

BOOST_AUTO_TEST_SUITE(address_space)

BOOST_AUTO_TEST_CASE(two_gibibytes_are_enough_even_for_many_threads) {
    for (const char* backend : {"software:cache=off", "software:cache=off:threads=16"}) {
        BOOST_CHECK_EQUAL(in_child([&] {
                              limit_addresses(2048 * mebibyte);
                              return paint(open(backend));
                          }),
                          "right");
    }
}

// Each batch of these takes some 50 MiB, so the arena has no room for one on every thread.
BOOST_AUTO_TEST_CASE(threads_take_turns_at_the_heaviest_geometry) {
    constexpr uint32_t triangles = 16 * 8192;
    const std::string outcome = in_child([] {
        limit_addresses(2048 * mebibyte);
        const Device device = open("software:threads=16");
        const RenderPipeline pipeline = device.create_render_pipeline(
            {.vertex = {compile(device, PGFX_STAGE_VERTEX, R"(#version 450
                layout(location = 0) out vec4 ones[30];
                void main() {
                    gl_Position = vec4(vec2[](vec2(-1, -1), vec2(3, -1), vec2(-1, 3))[gl_VertexIndex % 3] * 1e6, 0.5, 1);
                    for (int i = 0; i < 30; ++i) { ones[i] = vec4(1); }
                })")},
             .fragment = {compile(device, PGFX_STAGE_FRAGMENT, R"(#version 450
                layout(location = 0) flat in vec4 ones[30];
                layout(location = 0) out float result;
                void main() {
                    result = 1;
                    for (int i = 0; i < 30; ++i) { result *= dot(ones[i], vec4(0.25)); }
                })")},
             .colors = {{.format = PGFX_FORMAT_R32_FLOAT, .blend = true, .color = {.destination = PGFX_FACTOR_ONE}}}});
        const Texture target =
            device.create_texture({.width = 1, .format = PGFX_FORMAT_R32_FLOAT, .usage = PGFX_TEXTURE_ATTACHMENT});
        Frame frame = device.begin_frame();
        RenderPass pass = frame.begin_render_pass({.colors = {{target}}});
        pass.set_pipeline(pipeline);
        pass.draw(3 * triangles);
        pass.end();
        frame.end();
        return std::to_string(static_cast<uint32_t>(target.read<float>().at(0)));
    });
    BOOST_CHECK_EQUAL(outcome, std::to_string(triangles));
}

BOOST_AUTO_TEST_CASE(opening_and_drawing_give_a_picture_or_an_error) {
    sweep(32, 640, [](uint64_t spare) {
        open("software:threads=1"); // A plugin that can't be mapped is reported as a bad one.
        leave_spare(spare);
        return attempt([] { return paint(open("software:cache=off:threads=2")); });
    });
}

BOOST_AUTO_TEST_CASE(a_device_that_was_refused_a_compile_works_once_there_is_memory) {
    sweep(10, 200, [](uint64_t spare) {
        const Device device = open("software:cache=off:threads=2");
        leave_spare(spare);
        const std::string outcome = attempt([&] { return paint(device); });
        limit_addresses(UINT64_MAX);
        if (device.info().lost != 0) {
            device.switch_backend(nullptr);
        }
        return outcome == "right" || paint(device) == "right" ? outcome : "it stays broken";
    });
}

BOOST_AUTO_TEST_CASE(resources_and_frames_past_it_are_refused_and_the_device_draws_on) {
    const std::string outcome = in_child([] {
        const Device device = open("software:threads=2");
        std::string outcomes = paint(device);
        const std::vector<std::byte> data(16 * mebibyte);
        const Buffer buffer = device.create_buffer({.size = data.size()});
        leave_spare(200 * mebibyte);
        const auto refused = [&](const std::function<void()>& body) {
            outcomes += ", " + attempt([&] {
                            body();
                            return "accepted";
                        });
        };
        refused([&] { (void)device.create_buffer({.size = 1024 * mebibyte}); });
        refused([&] { (void)device.create_texture({.width = 16384, .height = 16384}); });
        refused([&] {
            const Frame frame = device.begin_frame();
            while (true) {
                buffer.write(data);
            }
        });
        for (uint32_t frame = 0; frame < device.info().frames_in_flight; ++frame) {
            device.wait_frame(device.begin_frame().end()); // A small frame gives back the memory of the last large one.
        }
        return outcomes + ", " + paint(device);
    });
    BOOST_CHECK_EQUAL(outcome, "right, no memory, no memory, no memory, right");
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace pgfx::test
