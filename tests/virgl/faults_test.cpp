// Servers that die, stall or talk nonsense. Every server here is the test's own, in a folder of its own.
#include "fake_server.hpp"
#include "scratch_folder.hpp"

#include <polygfx/glsl.hpp>
#include <polygfx/polygfx.hpp>

#include <boost/test/unit_test.hpp>

#include <csignal>
#include <functional>
#include <spawn.h>
#include <sys/wait.h>

namespace {

constexpr uint32_t short_limit_ms = 2000;

pgfx::Device open(const std::string& backend, uint32_t limit_ms = 0) {
    return pgfx::Device::open({.backend = backend.c_str(), .time_limit_ms = limit_ms, .log_level = PGFX_LOG_OFF});
}

void expect_failure(pgfx_result code, std::string_view cause, const std::function<void()>& action) {
    try {
        action();
        BOOST_ERROR("it succeeded, though it should fail with " << cause);
    } catch (const pgfx::Error& error) {
        BOOST_TEST((error.code() == code && error.message().find(cause) != std::string_view::npos),
                   "expected \"" << cause << "\", and got " << error.id() << ": " << error.message());
    }
}

void fill_and_wait(const pgfx::Device& device, const pgfx::Buffer& buffer, uint32_t value = 1) {
    pgfx::Frame frame = device.begin_frame();
    frame.fill_buffer(buffer, value);
    device.wait_frame(frame.end());
}

pgfx::ShaderModule module(const pgfx::Device& device, pgfx_stages stage, const std::string& source) {
    const std::string whole = "#version 450\n" + source;
    return device.create_shader_module(pgfx::glsl::compile({.source = whole.c_str(), .stage = stage}).code);
}

void dispatch(const pgfx::Device& device, const pgfx::ComputePipeline& pipeline,
              const std::vector<pgfx_bind_entry>& entries) {
    pgfx::Frame frame = device.begin_frame();
    pgfx::ComputePass pass = frame.begin_compute_pass();
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, device.create_bind_group(pipeline.layout(0), entries));
    pass.dispatch(1);
    pass.end();
    device.wait_frame(frame.end());
}

// Stores the value in a new buffer with a dispatch.
pgfx::Buffer store(const pgfx::Device& device, uint32_t value) {
    const pgfx::ComputePipeline pipeline = device.create_compute_pipeline(
        {.compute = {module(device, PGFX_STAGE_COMPUTE,
                            "layout(binding = 0) buffer Data { uint value; }; void main() { value = " +
                                std::to_string(value) + "; }")}});
    pgfx::Buffer buffer = device.create_buffer({.size = 4, .usage = PGFX_BUFFER_STORAGE});
    dispatch(device, pipeline, {{.buffer = buffer}});
    return buffer;
}

// A comparison in an array at a level chosen at run time. A host needs EXT_texture_shadow_lod for it.
pgfx::ShaderModule refused_module(const pgfx::Device& device, pgfx_stages stage, const std::string& rest) {
    constexpr uint32_t compare_at_level = 8U << 16U | 90U; // OpImageSampleDrefExplicitLod, of eight words.
    const std::string source = "#version 450\nlayout(binding = 0) uniform sampler2DArrayShadow depths;" + rest;
    std::vector<uint32_t> code = pgfx::glsl::compile({.source = source.c_str(), .stage = stage}).code;
    const auto instruction = std::ranges::find(code, compare_at_level);
    BOOST_REQUIRE(instruction != code.end());
    instruction[7] = instruction[5]; // The level becomes the reference.
    return device.create_shader_module(code);
}

pgfx::ComputePipeline refused_pipeline(const pgfx::Device& device) {
    return device.create_compute_pipeline({.compute = {refused_module(device, PGFX_STAGE_COMPUTE, R"(
        layout(binding = 1) buffer Data { float value; };
        void main() { value = texture(depths, vec4(value)); })")}});
}

void check_refusals(const pgfx::Device& device) {
    const pgfx::ShaderModule vertex = refused_module(
        device, PGFX_STAGE_VERTEX, "void main() { gl_Position = vec4(texture(depths, vec4(gl_VertexIndex))); }");
    expect_failure(PGFX_ERROR_UNSUPPORTED, "can't compile", [&] { refused_pipeline(device); });
    expect_failure(PGFX_ERROR_UNSUPPORTED, "can't compile", [&] {
        static_cast<void>(
            device.create_render_pipeline({.vertex = {vertex}, .depth = {.format = PGFX_FORMAT_D32_FLOAT}}));
    });
    BOOST_TEST(store(device, 7).read<uint32_t>()[0] == 7U);
}

// virgl_test_server. As one process, which is the default here, it takes one client and its contexts end with it.
class RealServer {
public:
    explicit RealServer(bool forks = false) {
        std::string words[] = {"virgl_test_server", "--use-egl-surfaceless", "--socket-path=" + socket_, "--no-fork"};
        char* arguments[] = {words[0].data(), words[1].data(), words[2].data(), forks ? nullptr : words[3].data(),
                             nullptr};
        BOOST_REQUIRE(posix_spawnp(&process_, arguments[0], nullptr, nullptr, arguments, environ) == 0);
        while (!std::filesystem::exists(socket_)) {
            BOOST_REQUIRE(waitpid(process_, nullptr, WNOHANG) == 0);
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(100)); // From its bind to its listen.
    }
    ~RealServer() { end(); }

    [[nodiscard]] const std::string& socket() const { return socket_; }

    void end() {
        if (const pid_t process = std::exchange(process_, 0); process != 0) {
            kill(process, SIGKILL);
            waitpid(process, nullptr, 0);
        }
    }

private:
    ScratchFolder folder_;
    std::string socket_ = folder_.path("socket");
    pid_t process_ = 0;
};

} // namespace

BOOST_FIXTURE_TEST_CASE(a_server_that_keeps_the_protocol_opens_with_what_it_offers, ScratchFolder) {
    const FakeServer server(path("socket"), Fault::none);
    const pgfx::Device device = open("virgl:socket=" + path("socket"));
    fill_and_wait(device, device.create_buffer({.size = 4}));
    BOOST_TEST(!device.has(PGFX_FEATURE_COMPUTE));
    BOOST_TEST(!device.has(PGFX_FEATURE_TESSELLATION));
    BOOST_TEST(device.limits().texture_size == 2048U);
    BOOST_TEST(std::string(device.info().adapter.name) == "VirGL on " + std::string(64, '?'));
}

BOOST_AUTO_TEST_CASE(features_that_need_glsl_400_are_not_taken_from_extensions) {
    using namespace pgfx::virgl;
    Capabilities host = modest_host();
    host.gather_components = 4;
    add_flag(host, Flag::sample_shading);
    add_flag(host, Flag::texture_query_lod);
    constexpr pgfx_features wanted =
        PGFX_FEATURE_SAMPLE_SHADING | PGFX_FEATURE_SAMPLE_MASK | PGFX_FEATURE_TEXTURE_GATHER;
    for (const uint32_t version : {330, 400}) {
        host.glsl_version = version;
        const ScratchFolder folder;
        const FakeServer server(folder.path("socket"), Fault::none, host);
        const pgfx_features features = open("virgl:socket=" + folder.path("socket")).info().adapter.features;
        BOOST_TEST((features & wanted) == (version == 400 ? wanted : 0));
    }
}

BOOST_FIXTURE_TEST_CASE(a_later_host_gets_memory_with_every_resource, ScratchFolder) {
    pgfx::virgl::Capabilities host = modest_host();
    host.revision = 23;
    const FakeServer server(path("socket"), Fault::none, host);
    const pgfx::Device device = open("virgl:socket=" + path("socket"));
    fill_and_wait(device, device.create_buffer({.size = 4}));
    BOOST_TEST(server.resources_without_memory == 0);
}

BOOST_FIXTURE_TEST_CASE(a_dispatch_that_stores_lies_between_whole_barriers, ScratchFolder) {
    using namespace pgfx::virgl;
    Capabilities host = modest_host();
    add_flag(host, Flag::compute);
    host.storage_buffers = 4;
    host.workgroup_invocations = 128;
    host.workgroup_bytes = 16384;
    std::ranges::fill(host.workgroup_size, 128);
    std::ranges::fill(host.workgroups, 65535);
    const FakeServer server(path("socket"), Fault::none, host);
    const pgfx::Device device = open("virgl:socket=" + path("socket"));
    const pgfx::Buffer buffer = store(device, 1);
    std::string order;
    for (const std::vector<uint32_t>& words : server.commands) {
        constexpr uint32_t kinds_of_1_3 = (1U << 14U) - 1; // Version 0.10 has 12.
        const auto command = static_cast<Command>(words[0] & 0xFFU);
        order += command == Command::launch_grid ? "dispatch " : "";
        order += command == Command::memory_barrier && (words[1] & kinds_of_1_3) == kinds_of_1_3 ? "barrier " : "";
    }
    BOOST_TEST(order == "barrier dispatch barrier ");
}

BOOST_AUTO_TEST_CASE(a_shader_that_the_host_refuses_fails_its_pipeline_and_the_device_lives) {
    check_refusals(open("virgl:transport=local"));
    const RealServer server(true);
    check_refusals(open("virgl:socket=" + server.socket()));
}

BOOST_FIXTURE_TEST_CASE(with_a_server_of_one_client_a_refused_shader_loses_the_device, RealServer) {
    const pgfx::Device device = open("virgl:socket=" + socket());
    const pgfx::Buffer buffer = store(device, 7);
    BOOST_TEST(buffer.read<uint32_t>()[0] == 7U);
    const pgfx::ComputePipeline pipeline = refused_pipeline(device);
    const pgfx::Texture depths = device.create_texture({.width = 1, .layers = 2, .format = PGFX_FORMAT_D32_FLOAT});
    const pgfx::Sampler sampler = device.create_sampler({.compare = PGFX_COMPARE_LESS});
    expect_failure(PGFX_ERROR_DEVICE_LOST, "refused a command", [&] {
        dispatch(device, pipeline, {{.texture = depths, .sampler = sampler}, {.binding = 1, .buffer = buffer}});
    });
}

BOOST_AUTO_TEST_CASE(a_fault_while_opening_makes_the_backend_unavailable) {
    const std::pair<Fault, const char*> cases[] = {
        {Fault::hang_up, "it has ended"},
        {Fault::silent_greeting, "did not answer within 2000 ms"},
        {Fault::wrong_message, "with message 99"},
        {Fault::version_too_old, "chose version 0"},
        {Fault::version_too_new, "chose version 4"},
        {Fault::huge_capabilities, "length 4294967295"},
        {Fault::empty_capabilities, "must offer GLSL 3.30"},
        {Fault::cut_capabilities, "it has ended"},
        {Fault::zero_resource, "named a resource 0"},
        {Fault::no_shared_memory, "no shared memory"},
        {Fault::short_shared_memory, "shared 4096 bytes"},
        {Fault::unsealable_shared_memory, "can't be sealed"},
        {Fault::dead_context, "has stopped drawing"},
    };
    for (const auto& [fault, cause] : cases) {
        const ScratchFolder folder;
        const FakeServer server(folder.path("socket"), fault);
        expect_failure(PGFX_ERROR_UNAVAILABLE, cause,
                       [&] { open("virgl:socket=" + folder.path("socket"), short_limit_ms); });
    }
}

BOOST_AUTO_TEST_CASE(a_fault_in_a_frame_loses_the_device_for_good) {
    const std::pair<Fault, const char*> cases[] = {
        {Fault::hang_up, "it has ended"},
        {Fault::stall, "did not answer within 2000 ms"},
        {Fault::trickle, "did not answer within 2000 ms"},
        {Fault::wrong_message, "with message 99"},
        {Fault::wrong_length, "of length 1000"},
        {Fault::still_busy, "ended a wait with 1"},
        {Fault::dead_context, "has stopped drawing"},
    };
    for (const auto& [fault, cause] : cases) {
        const ScratchFolder folder;
        FakeServer server(folder.path("socket"), Fault::none);
        const pgfx::Device device = open("virgl:socket=" + folder.path("socket"), short_limit_ms);
        const pgfx::Buffer buffer = device.create_buffer({.size = 4});
        fill_and_wait(device, buffer);
        server.fault = fault;
        expect_failure(PGFX_ERROR_DEVICE_LOST, cause, [&] { fill_and_wait(device, buffer); });
        server.fault = Fault::none;
        expect_failure(PGFX_ERROR_DEVICE_LOST, cause, [&] { static_cast<void>(buffer.read<uint32_t>()); });
    }
}

BOOST_FIXTURE_TEST_CASE(a_resource_that_gets_no_reply_loses_the_device, ScratchFolder) {
    FakeServer server(path("socket"), Fault::none);
    const pgfx::Device device = open("virgl:socket=" + path("socket"), short_limit_ms);
    server.fault = Fault::stall;
    expect_failure(PGFX_ERROR_DEVICE_LOST, "did not answer",
                   [&] { static_cast<void>(device.create_buffer({.size = 4})); });
}

BOOST_FIXTURE_TEST_CASE(a_read_from_a_dead_context_fails_and_gives_no_stale_bytes, ScratchFolder) {
    FakeServer server(path("socket"), Fault::none);
    const pgfx::Device device = open("virgl:socket=" + path("socket"));
    const pgfx::Buffer buffer = device.create_buffer({.size = 4});
    fill_and_wait(device, buffer);
    server.fault = Fault::dead_context;
    expect_failure(PGFX_ERROR_DEVICE_LOST, "has stopped drawing", [&] { static_cast<void>(buffer.read<uint32_t>()); });
}

BOOST_FIXTURE_TEST_CASE(bad_options_are_named, ScratchFolder) {
    const auto refused = [](pgfx_result code, const char* cause, const std::string& options) {
        expect_failure(code, cause, [&] { open("virgl:" + options); });
    };
    refused(PGFX_ERROR_INVALID_ARGUMENT, "one of drm, vtest, local", "transport=pigeon");
    unsetenv("VTEST_SOCKET_NAME");
    refused(PGFX_ERROR_UNAVAILABLE, "the server's path", "transport=vtest");
    refused(PGFX_ERROR_INVALID_ARGUMENT, "absent otherwise", "transport=local:socket=" + path("socket"));
    refused(PGFX_ERROR_INVALID_ARGUMENT, "unless the transport is drm", "transport=local:node=" + path("node"));
    refused(PGFX_ERROR_INVALID_ARGUMENT, "at most 107 fit", "socket=" + path(std::string(200, 'x')));
    refused(PGFX_ERROR_UNAVAILABLE, "no vtest server accepts", "socket=" + path("absent"));
    refused(PGFX_ERROR_UNAVAILABLE, "can't open", "node=" + path("absent"));
    refused(PGFX_ERROR_UNAVAILABLE, "not a virtio GPU", "node=" + write("plain", "text"));
}

BOOST_FIXTURE_TEST_CASE(a_forced_device_stays_lost_when_its_server_dies, RealServer) {
    const pgfx::Device device = open("virgl:socket=" + socket());
    const pgfx::Buffer buffer = device.create_buffer({.size = 4});
    pgfx::Frame frame = device.begin_frame();
    frame.fill_buffer(buffer, 1);
    end();
    expect_failure(PGFX_ERROR_DEVICE_LOST, "it has ended", [&] { device.wait_frame(frame.end()); });
    for (int attempt = 0; attempt < 2; ++attempt) {
        expect_failure(PGFX_ERROR_DEVICE_LOST, "it has ended", [&] { static_cast<void>(device.begin_frame()); });
    }
}

BOOST_FIXTURE_TEST_CASE(a_list_moves_on_when_its_server_dies, RealServer) {
    setenv("VTEST_SOCKET_NAME", socket().c_str(), 1);
    const pgfx::Device device = open("virgl:transport=vtest,software");
    const std::vector<uint32_t> values = {3, 1, 4, 1};
    const pgfx::Buffer source = device.create_buffer({}, values);
    const pgfx::Buffer destination = device.create_buffer({.size = 16});
    const auto begin_copy = [&] {
        pgfx::Frame frame = device.begin_frame();
        frame.copy_buffer({.source = source, .destination = destination});
        return frame;
    };
    pgfx::Frame doomed = begin_copy();
    BOOST_TEST(device.info().degraded == 0U);
    end();
    expect_failure(PGFX_ERROR_DEVICE_LOST, "lost", [&] { device.wait_frame(doomed.end()); });
    begin_copy().end();
    BOOST_TEST(destination.read<uint32_t>() == values);
    BOOST_TEST(device.info().degraded != 0U);
}
