// When objects and devices are released, and that nothing grows over a long life.
#include "support/canvas.hpp"
#include "support/case.hpp"
#include "support/process.hpp"

namespace conformance {
namespace {

constexpr Named<uint32_t> frame_counts[] = {
    {"1_in_flight", 1}, {"2_in_flight", 2}, {"3_in_flight", 3}, {"4_in_flight", 4}};

// Fills one column of the target with `word`, by a bundle for which every object is made and dropped here.
void draw_with_passing_objects(const pgfx::Device& device, const pgfx::RenderPipeline& pipeline,
                               const pgfx::Texture& target, int column, uint32_t word) {
    const float corners[] = {-1, -1, 3, -1, -1, 3};
    pgfx::RenderBundleEncoder encoder = device.begin_render_bundle({.colors = {PGFX_FORMAT_RGBA8_UNORM}});
    encoder.set_pipeline(pipeline);
    encoder.set_vertex_buffer(0, device.create_buffer({.usage = PGFX_BUFFER_VERTEX}, corners));
    encoder.set_bind_group(
        0, device.create_bind_group(pipeline.layout(), {{.texture = device.create_texture({.width = 1, .data = &word}),
                                                         .sampler = device.create_sampler()}}));
    encoder.draw(3);
    pgfx::Frame frame = device.begin_frame();
    pgfx::RenderPass pass = frame.begin_render_pass({.colors = {{.texture = target, .load = PGFX_LOAD_KEEP}}});
    pass.set_scissor({column, 0, 1, 1});
    pass.execute_bundle(encoder.end());
    pass.end();
    frame.end();
}

TABLE(lifetime, objects_are_dropped_once_recorded, frame_counts, draws) {
    const pgfx::Device device = test.open_device({.frames_in_flight = row.value, .driver_validation = true});
    const Words words = Random().words(24);
    const pgfx::Texture target = device.create_texture({.width = 24, .usage = PGFX_TEXTURE_ATTACHMENT});
    {
        const pgfx::RenderPipeline pipeline = device.create_render_pipeline(
            {.vertex = {device.create_shader_module(Test::compile(
                 PGFX_STAGE_VERTEX, "layout(location = 0) in vec4 position; void main() { gl_Position = position; }"))},
             .fragment = {device.create_shader_module(Test::compile(PGFX_STAGE_FRAGMENT, R"(
                layout(binding = 0) uniform sampler2D source;
                layout(location = 0) out vec4 result;
                void main() { result = texture(source, vec2(0.5)); })"))},
             .attributes = {{PGFX_FORMAT_RG32_FLOAT}},
             .colors = {{.format = PGFX_FORMAT_RGBA8_UNORM}}});
        for (int column = 0; column < 24; ++column) {
            draw_with_passing_objects(device, pipeline, target, column, words[column]);
        }
    }
    device.wait_idle();
    test.expect_words(target.read<uint32_t>(), words, "what each frame drew");
    test.expect_silence(device);
}

CASE(lifetime, a_buffer_outlives_the_frame_that_reads_it, no_features) {
    const Words words = Random().words(1000);
    const pgfx::Buffer copy = test.device.create_buffer({.size = 4000});
    pgfx::Buffer source = test.buffer(0, words);
    test.frame([&](pgfx::Frame& frame) {
        frame.copy_buffer({.source = source, .destination = copy});
        source.reset();
    });
    test.device.wait_idle();
    test.expect_words(copy.read<uint32_t>(), words, "the copy");
}

CASE(lifetime, an_object_is_dropped_with_a_write_pending, no_features) {
    const pgfx::Buffer kept = test.buffer(0, Words(64, 1));
    for (int count = 0; count < 20; ++count) {
        test.device.create_buffer({.size = 256}).write(Words(64, 2));
        test.device.create_texture({.width = 64}).write(Words(64, 3));
    }
    test.expect_words(test.device.create_buffer({.size = 256}).read<uint32_t>(), Words(64), "a new buffer");
    test.expect_words(test.device.create_texture({.width = 64}).read<uint32_t>(), Words(64), "a new texture");
    test.expect_words(kept.read<uint32_t>(), Words(64, 1), "the buffer that was kept");
}

CASE(lifetime, a_device_closes_with_work_and_objects_left, no_features) {
    pgfx::Buffer buffer;
    pgfx::Frame frame;
    int warnings = 0;
    {
        const pgfx::Device device =
            test.open_device({.log_level = PGFX_LOG_WARNING,
                              .log_callback = [](void* count, const pgfx_log_event*) { ++*static_cast<int*>(count); },
                              .log_user = &warnings});
        buffer = device.create_buffer({.size = 1 << 22, .label = "left behind"});
        for (uint32_t count = 0; count < 3; ++count) {
            frame = device.begin_frame();
            frame.fill_buffer(buffer, count);
            if (count < 2) {
                frame.end();
            }
        }
    }
    test.expect(warnings > 0, "the leak is logged");
    test.expect_refused("a read through a wrapper that outlived its device", [&] { return buffer.read(); });
    test.expect_refused("the end of such a frame", [&] { frame.end(); });
}

// Throws unless a frame's work comes out right.
void use_briefly(const pgfx::Device& device) {
    const pgfx::Buffer buffer = device.create_buffer({.size = 1 << 18});
    pgfx::Frame frame = device.begin_frame();
    frame.fill_buffer(buffer, 7);
    frame.end();
    if (buffer.read<uint32_t>((1 << 18) - 4) != Words{7}) {
        throw std::runtime_error("a fill did not reach the end of its buffer");
    }
}

void expect_success(Test& test, FunctionRef<void()> body, const std::string& what) {
    const std::string fault = ChildProcess(body).wait();
    test.expect(fault.empty(), text(what, ", but ", fault));
}

CASE(lifetime, a_forked_child_is_refused_the_device_and_opens_its_own, no_features) {
    use_briefly(test.device);
    expect_success(
        test,
        [&] {
            pgfx_frame frame{};
            if (pgfx_begin_frame(test.device, &frame) == PGFX_OK) {
                throw std::runtime_error("the inherited device began a frame");
            }
            use_briefly(test.open_device({}));
        },
        "the child succeeds");
    use_briefly(test.device);
}

// A fork would not do: the driver's exit handlers would wait for the parent's threads.
CASE(lifetime, a_process_exits_with_a_device_open, no_features) {
    expect_success(test, [&] { restart_with({"--backend", test.backend, "--exit-while-busy"}); }, "the exit is clean");
}

// These run without the driver's validation, which keeps records of its own and is many times slower.

void expect_growth_below(Test& test, double before, double mebibytes) {
    const double growth = used_mebibytes() - before;
    test.expect(growth < mebibytes, text("memory grows by less than ", mebibytes, " MiB, not ", growth));
}

CASE(endurance, one_slot_is_used_in_131072_frames, no_features) {
    constexpr uint32_t rounds = (1 << 17) + 1000;
    const pgfx::Device device = test.open_device({});
    const pgfx_buffer stale = device.create_buffer({.size = 4}).handle();
    const pgfx::Buffer last = device.create_buffer({.size = 4});
    double before = 0;
    uint32_t revivals = 0;
    for (uint32_t round = 0; round < rounds; ++round) {
        before = round == 1000 ? used_mebibytes() : before;
        const pgfx::Buffer buffer = device.create_buffer({.size = 4});
        revivals += buffer.handle().id == stale.id ? 1 : 0;
        pgfx::Frame frame = device.begin_frame();
        if (round % 64 == 0) {
            frame.fill_buffer(buffer, round);
            frame.copy_buffer({.source = buffer, .destination = last});
        }
        frame.end();
    }
    expect_growth_below(test, before, 2); // 16 bytes a frame.
    test.expect_equal(revivals, 0, "the number of times that a stale handle came back");
    test.expect_refused("the stale handle", [&] { pgfx::check(pgfx_write_buffer(device, stale, 0, &revivals, 4)); });
    test.expect_words(last.read<uint32_t>(), {(rounds - 1) / 64 * 64}, "the last copy");
}

CASE(endurance, ten_gibibytes_are_uploaded_without_a_frame, no_features) {
    constexpr uint32_t piece = 1 << 16;
    constexpr uint32_t writes = 10 << 14;
    const pgfx::Device device = test.open_device({});
    const pgfx::Buffer buffer = device.create_buffer({.size = 4 * piece});
    const pgfx::Texture texture = device.create_texture({.width = 128, .height = 128});
    Words data(piece / 4);
    const double before = used_mebibytes();
    for (uint32_t count = 1; count <= writes; ++count) {
        data[0] = count;
        if (count % 8 == 7) {
            texture.write(data);
        } else {
            buffer.write(data, count % 4 * piece);
        }
        if (count % 4096 == 0 &&
            !test.expect(used_mebibytes() - before < 512, "pending writes hold less than 512 MiB")) {
            return;
        }
    }
    test.expect_equal(buffer.read<uint32_t>()[0], writes, "the last write to the buffer");
    test.expect_equal(texture.read<uint32_t>()[0], writes - 1, "the last write to the texture");
}

CASE(endurance, a_device_is_opened_and_closed_200_times, no_features) {
    const auto cycle = [&](int times) {
        for (int count = 0; count < times; ++count) {
            use_briefly(test.open_device({}));
        }
    };
    cycle(20);
    const double before = used_mebibytes();
    const int threads = thread_count();
    const int files = open_file_count();
    cycle(180);
    expect_growth_below(test, before, 8);
    test.expect(thread_count() < threads + 10, "threads don't pile up"); // One that was joined may linger in the list.
    test.expect_equal(open_file_count(), files, "the number of open files");
}

} // namespace

void exit_while_busy(const std::string& backend) {
    const pgfx::Device device =
        pgfx::Device::open({.backend = backend.empty() ? nullptr : backend.c_str(), .log_level = PGFX_LOG_ERROR});
    use_briefly(device);
    const pgfx::Buffer buffer = device.create_buffer({.size = 1 << 24});
    pgfx::Frame frame = device.begin_frame();
    frame.fill_buffer(buffer, 1);
    frame.end();
    std::exit(0);
}

} // namespace conformance
