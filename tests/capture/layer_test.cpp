// What the capture layer leaves in its file, whatever befalls the program or the disk.
#include "replay/player.hpp"
#include "support.hpp"

#include <polygfx/mock.h>
#include <polygfx/polygfx.hpp>

#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <random>
#include <thread>

#include "count.comp.h"

namespace pgfx::tools::test {
namespace {

namespace fs = std::filesystem;

// The fixture.
struct Captures : Scratch {
    Device open(const char* file, const char* backend = "mock:log=off") {
        const auto log = [](void* user, const pgfx_log_event* event) {
            if (std::string_view(event->name).starts_with("capture_")) {
                static_cast<Words*>(user)->emplace_back(event->name);
            }
        };
        return Device::open({.backend = backend,
                             .log_level = PGFX_LOG_WARNING,
                             .log_callback = log,
                             .log_user = &events,
                             .capture = file});
    }

    Words events;
};

const pgfx_mock& mock_of(const Device& device) {
    const void* table = nullptr;
    check(pgfx_find_extension(device, PGFX_MOCK_EXTENSION, &table));
    return *static_cast<const pgfx_mock*>(table);
}

// Each uploads bytes that neither repeat nor compress.
void run_frames(const Device& device, uint32_t count, size_t bytes = 8) {
    const Buffer buffer = device.create_buffer({.size = bytes});
    std::vector<uint64_t> noise(bytes / 8);
    std::ranges::generate(noise, std::mt19937_64(bytes));
    for (uint32_t index = 0; index < count; ++index) {
        std::rotate(noise.begin(), noise.begin() + 1, noise.end());
        Frame frame = device.begin_frame();
        buffer.write(noise);
        frame.end();
    }
}

// The second frame is the first on the list, and must be lost. Gives the third's texels: a clear, then an upload.
ByteVector draw_through_crash(const Device& device, const std::string& list) {
    device.begin_frame().end();
    device.switch_backend(list.c_str());
    const Texture source = device.create_texture({.width = 1}, std::vector<uint8_t>{1, 2, 3, 4});
    const Texture target = device.create_texture({.width = 2, .usage = PGFX_TEXTURE_ATTACHMENT});
    const auto draw = [&](float red) {
        Frame frame = device.begin_frame();
        frame.begin_render_pass({.colors = {{.texture = target, .clear = {red, 0.4F, 0.6F, 1}}}}).end();
        frame.copy_texture({.source = source, .destination = target, .x = 1});
        frame.end();
        device.wait_idle();
    };
    BOOST_CHECK_THROW(draw(1), Error);
    draw(0.2F);
    return target.read<uint8_t>();
}

// Plays it on the mock.
replay::Survey played(const std::string& path) {
    std::ifstream file(path);
    return replay::play_capture({file}, Device::open({.backend = "mock:log=off"}));
}

// Gives the status, or 128 and the signal.
int in_child(const std::function<int()>& action) {
    const pid_t child = fork();
    if (child == 0) {
        int status = 99;
        failure_of([&] { status = action(); });
        _exit(status);
    }
    int status = 0;
    BOOST_REQUIRE(waitpid(child, &status, 0) == child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(layer, Captures)

// The sizes put the crash in the first batch, after many small commits, and in a frame that spans batches.
BOOST_AUTO_TEST_CASE(the_frame_in_which_the_backend_crashes_is_kept) {
    for (const auto& sizes :
         {std::pair(3U, 8), std::pair(3000U, 8), std::pair(25U, 500'000), std::pair(3U, 5'000'000)}) {
        fs::remove("crash.pgfx");
        const int status = in_child([&] {
            const Device device = open("crash.pgfx");
            const auto observer = [](void* last, const pgfx_mock_call* call) {
                if (call->list != nullptr && call->subject == *static_cast<uint32_t*>(last)) {
                    raise(SIGKILL);
                }
            };
            uint32_t last = sizes.first;
            mock_of(device).set_observer(mock_of(device).device, observer, &last);
            run_frames(device, last, sizes.second);
            return 0;
        });
        BOOST_TEST(status == 128 + SIGKILL);
        const replay::Survey survey = played("crash.pgfx");
        BOOST_TEST(survey.frames.size() == sizes.first);
        BOOST_TEST(!survey.whole);
    }
}

BOOST_AUTO_TEST_CASE(a_full_disk_gives_one_error_and_frames_go_on) {
    run_frames(open("/dev/full"), 10, 500'000);
    BOOST_TEST(events == Words{"capture_stopped"});
}

// Under the larger limit the capture begins with its spools, and loses them as it grows.
BOOST_AUTO_TEST_CASE(what_was_written_before_the_space_ran_out_still_plays) {
    for (const rlim_t bytes : {5'000'000, 15'250'000}) {
        fs::remove("full.pgfx");
        const int status = in_child([&] {
            const rlimit limit{bytes, bytes};
            setrlimit(RLIMIT_FSIZE, &limit);
            run_frames(open("full.pgfx"), 60, 2'200'000);
            return events == Words{"capture_stopped"} ? 0 : 1;
        });
        BOOST_TEST(status == 0);
        const replay::Survey survey = played("full.pgfx");
        // The last block that fitted may end before the last frame that would have.
        const uint64_t kept = bytes / wire::block_content_limit * wire::block_content_limit;
        BOOST_TEST(survey.frames.size() >= kept / 2'201'000);
        BOOST_TEST(!survey.whole);
    }
}

BOOST_AUTO_TEST_CASE(a_file_that_cannot_be_made_fails_the_open) {
    check_contains(failure_of([&] { open("absent/a.pgfx"); }), "\"absent/a.pgfx\" can't be made: No such file");
}

BOOST_AUTO_TEST_CASE(a_pipe_gets_the_whole_capture) {
    BOOST_REQUIRE(mkfifo("pipe", 0600) == 0);
    std::thread drain([] { std::ofstream("piped.pgfx") << std::ifstream("pipe").rdbuf(); });
    run_frames(open("pipe"), 5);
    drain.join();
    BOOST_TEST(played("piped.pgfx").frames.size() == 5);
    BOOST_TEST(played("piped.pgfx").whole);
}

BOOST_AUTO_TEST_CASE(no_capture_overwrites_another) {
    {
        const Device first = open("a.pgfx");
        run_frames(first, 1);
        run_frames(open("a.pgfx"), 2);
    }
    run_frames(open("a.pgfx"), 3);
    BOOST_TEST(events == (Words{"capture_file_in_use", "capture_moved_aside"}));
    BOOST_TEST(played("a.2.pgfx").frames.size() == 1);
    BOOST_TEST(played("a.1.pgfx").frames.size() == 2);
    BOOST_TEST(played("a.pgfx").frames.size() == 3);
}

BOOST_AUTO_TEST_CASE(a_link_is_followed_and_never_moved) {
    fs::create_symlink("a.pgfx", "link.pgfx");
    run_frames(open("link.pgfx"), 2);
    check_contains(failure_of([&] { open("link.pgfx"); }), "links to a file that is not empty");
    BOOST_TEST(fs::is_symlink("link.pgfx"));
    BOOST_TEST(played("a.pgfx").frames.size() == 2);
}

BOOST_AUTO_TEST_CASE(a_child_of_fork_leaves_its_parents_capture_alone) {
    Device device = open("a.pgfx");
    run_frames(device, 1);
    const int status = in_child([&] {
        device.reset();
        run_frames(open("a.pgfx"), 5);
        return 0;
    });
    run_frames(device, 1);
    device.reset();
    BOOST_TEST(status == 0);
    BOOST_TEST(played("a.pgfx").frames.size() == 2);
    BOOST_TEST(played("a.pgfx").whole);
    BOOST_TEST(played("a.1.pgfx").frames.size() == 5);
}

BOOST_AUTO_TEST_CASE(a_frame_like_the_last_takes_little_room) {
    {
        const Device device = open("a.pgfx");
        std::vector<uint64_t> noise(300'000);
        std::ranges::generate(noise, std::mt19937_64(noise.size()));
        const Buffer buffer = device.create_buffer({.size = noise.size() * 8});
        for (size_t index = 0; index < 20; ++index) {
            Frame frame = device.begin_frame();
            noise[index * 1000] = index;
            buffer.write(noise);
            frame.end();
        }
    }
    BOOST_TEST(fs::file_size("a.pgfx") < 2'400'000 + 20 * 2048);
    BOOST_TEST(played("a.pgfx").frames.size() == 20);
}

BOOST_AUTO_TEST_CASE(it_goes_on_across_a_recovery_and_a_switch, *needs("software")) {
    {
        const Device device = open("a.pgfx", "mock,software");
        const Texture source = device.create_texture({.width = 1}, std::vector<uint8_t>{1, 2, 3, 4});
        const Texture target = device.create_texture({.width = 2, .usage = PGFX_TEXTURE_ATTACHMENT});
        const Buffer readback = device.create_buffer({.size = 4, .memory = PGFX_MEMORY_READBACK});
        mock_of(device).fail_call(mock_of(device).device, "end_frame", 1, PGFX_ERROR_DEVICE_LOST);
        BOOST_CHECK_THROW(device.begin_frame().end(), Error);

        Frame frame = device.begin_frame();
        frame.begin_render_pass({.colors = {{.texture = target, .clear = {0.2F, 0.4F, 0.6F, 1}}}}).end();
        frame.copy_texture_to_buffer({.buffer = readback, .texture = source});
        frame.end();
        device.switch_backend("software:threads=1");
        frame = device.begin_frame();
        frame.copy_buffer_to_texture({.buffer = readback, .texture = target, .region = {.x = 1}});
        frame.end();
        static_cast<void>(target.read());
    }
    const JsonNode report = polygfx({"replay", "a.pgfx", "--backend", "software", "-o", "a.png", "--json"}).json();
    BOOST_TEST(report["captured_on"].size() == 3);
    check_contains(std::string(report["notes"].at(0).text()), "end_frame failed when it was captured (device lost)");
    BOOST_CHECK(load_image("a.png").bytes == (ByteVector{51, 102, 153, 255, 1, 2, 3, 4}));
}

// Frame 1 is on another backend, so the capture and the one that crashes count frames differently.
BOOST_AUTO_TEST_CASE(a_crash_under_isolation_is_kept_with_the_recovery_and_happens_again, *needs("software")) {
    const char* const faulty = POLYGFX_FAULTY_PLUGIN ":isolate=1";
    for (const auto& [fault, failed_call] :
         {std::pair("null at end_frame", "end_frame"), std::pair("null at wait_frame", "wait_frame")}) {
        BOOST_TEST_INFO_SCOPE(fault);
        fs::remove("a.pgfx");
        setenv("TEST_FAULT", fault, 1);
        const ByteVector direct = draw_through_crash(open("a.pgfx", "software"), faulty + std::string(",software"));
#ifndef POLYGFX_SANITIZED // A sanitizer would take the signal.
        check_refusal(polygfx({"replay", "a.pgfx", "--backend", faulty}), 1, {"SIGSEGV", failed_call});
#endif
        unsetenv("TEST_FAULT");
        BOOST_CHECK(direct == (ByteVector{51, 102, 153, 255, 1, 2, 3, 4}));

        const JsonNode report = polygfx({"replay", "a.pgfx", "--backend", "software", "-o", "a.png", "--json"}).json();
        BOOST_CHECK(load_image("a.png").bytes == direct);
        BOOST_TEST(!report["cut_short"].boolean_or(true));
        BOOST_TEST(report["captured_on"].at(1)["backend"].text() == "faulty");
        BOOST_TEST(report["captured_on"].at(2)["backend"].text() == "software");
        const std::string note(report["notes"].at(0).text());
        BOOST_TEST(note.starts_with("frame 2, "), note);
        check_contains(note, failed_call + std::string(" failed when it was captured (device lost)"));
    }
}

BOOST_AUTO_TEST_CASE(threads_may_compile_while_frames_run) {
    {
        const Device device = open("a.pgfx");
        std::array<std::jthread, 3> threads;
        for (std::jthread& thread : threads) {
            thread = std::jthread([&] {
                for (int index = 0; index < 30; ++index) {
                    static_cast<void>(device.create_compute_pipeline({{device.create_shader_module(count_comp)}}));
                }
            });
        }
        run_frames(device, 100, 100'000);
    }
    const Device device = Device::open({.backend = "mock:log=off"});
    std::ifstream file("a.pgfx");
    BOOST_TEST(replay::play_capture({file}, device).frames.size() == 100);
    BOOST_TEST(mock_of(device).call_count(mock_of(device).device, "create_compute_pipeline") == 90);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace pgfx::tools::test
