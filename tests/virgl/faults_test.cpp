// Servers that die, stall or talk nonsense. Every server here is the test's own, in a folder of its own.
#include "fake_server.hpp"
#include "scratch_folder.hpp"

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

// virgl_test_server as one process, so that ending it ends its clients' contexts.
class RealServer {
public:
    RealServer() {
        std::string words[] = {"virgl_test_server", "--use-egl-surfaceless", "--no-fork", "--socket-path=" + socket_};
        char* arguments[] = {words[0].data(), words[1].data(), words[2].data(), words[3].data(), nullptr};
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
