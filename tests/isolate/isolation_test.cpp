// A backend in a child process: what crosses, what is contained, and how the processes end.
#include "observations.hpp"

#include <polygfx/backend.h>
#include <scratch_folder.hpp>

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <future>
#include <thread>

namespace pgfx::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

#define FAULTY FAULTY_FOLDER "/polygfx-backend-faulty.so"
constexpr const char* alone = FAULTY ":isolate=1";
constexpr const char* before_software = FAULTY ":isolate=1,software";

// It also bounds the calls that are meant to work, so it leaves room for a busy machine.
constexpr uint32_t short_limit_ms = 1500;

uint32_t limit_for(std::string_view fault) {
    return fault.starts_with("spin") || fault.starts_with("close") ? short_limit_ms : 0;
}

void set_fault(const std::string& fault) {
    setenv("TEST_FAULT", fault.c_str(), 1);
}

Lines open_files(const std::string& process = "self") {
    Lines targets;
    for (const fs::directory_entry& entry : fs::directory_iterator("/proc/" + process + "/fd")) {
        std::error_code closed_meanwhile;
        targets.push_back(fs::read_symlink(entry, closed_meanwhile));
    }
    return targets;
}

// Each test leaves no file open, no child alive or unreaped, and the plugin unloaded.
struct Tidy {
    ~Tidy() {
        unsetenv("TEST_FAULT");
        BOOST_TEST(open_files().size() == files);
        BOOST_TEST((waitpid(-1, nullptr, WNOHANG) == -1 && errno == ECHILD));
        BOOST_TEST(dlopen(FAULTY, RTLD_NOW | RTLD_NOLOAD) == nullptr);
    }

    size_t files = open_files().size();
};

// The backend's process is the first counter, and its warden the second.
pid_t process_of(pgfx_device device, size_t counter = 0) {
    const std::string line = counters_of(device).at(counter);
    return std::stoi(line.substr(line.find('=') + 1));
}

bool ends_soon(pid_t process) {
    for (int tries = 0; tries < 2000 && kill(process, 0) == 0; ++tries) {
        std::this_thread::sleep_for(10ms);
    }
    return kill(process, 0) != 0;
}

// The outcome of the first call that fails, from the end of the frame on.
std::string finish_frame(Rig& rig) {
    uint64_t number = 0;
    const pgfx_result ended = pgfx_end_frame(std::exchange(rig.frame, {}), &number);
    return outcome_of(ended != PGFX_OK ? ended : pgfx_wait_frame(rig.device, number, PGFX_FOREVER));
}

std::string run_empty_frame(Rig& rig) {
    const pgfx_result begun = pgfx_begin_frame(rig.device, &rig.frame);
    return begun != PGFX_OK ? outcome_of(begun) : finish_frame(rig);
}

// A white triangle with corners at three of the target's, on black, from objects that were made before any fault.
class Picture : public Rig {
public:
    explicit Picture(const pgfx_device_desc& desc) : Rig(desc) {
        const float corners[] = {-1, -1, 0, 1, -1, 0, -1, 1, 0};
        ok(pgfx_write_buffer(device, mesh_, 0, corners, sizeof corners));
    }

    std::string draw() {
        ok(pgfx_set_render_pipeline(begin_pass(target_), white_));
        const float identity[20] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
        ok(pgfx_set_push_constants(pass, 0, identity, sizeof identity));
        ok(pgfx_set_vertex_buffer(pass, 0, mesh_, 0));
        ok(pgfx_draw(pass, 3, 1, 0, 0));
        end_pass();
        return finish_frame(*this);
    }

    // Centres on the long edge are left out, since it is a right edge.
    void check() const {
        uint32_t pixels[side][side] = {};
        ok(pgfx_read_texture(device, target_, nullptr, nullptr, pixels, sizeof pixels));
        uint32_t wrong = 0;
        for (uint32_t y = 0; y < side; ++y) {
            for (uint32_t x = 0; x < side; ++x) {
                wrong += pixels[y][x] != (x + y + 1 < side ? 0xFFFFFFFF : 0) ? 1 : 0;
            }
        }
        BOOST_TEST(wrong == 0U);
    }

private:
    const pgfx_texture target_ = target();
    const pgfx_buffer mesh_ = buffer(36, PGFX_BUFFER_VERTEX);
    const pgfx_render_pipeline white_ = pipeline("mesh.vert");
};

struct FaultCase {
    const char* fault;
    const char* cause;
};

// "NAME: DESCRIPTION: ADAPTER" for each backend of this name, or with the reason if it is unusable.
Lines listed(const char* name, uint32_t time_limit_ms) {
    const char* const folders[] = {FAULTY_FOLDER};
    const pgfx_list_desc desc{.search = {folders, 1}, .isolate = 1, .time_limit_ms = time_limit_ms};
    Lines lines;
    const auto add = [](void* user, const pgfx_backend_info* backend) {
        const std::string state = backend->usable != 0 ? backend->adapters[0].name : backend->reason;
        static_cast<Lines*>(user)->push_back(std::string(backend->name) + ": " + backend->description + ": " + state);
    };
    ok(pgfx_list_backends(&desc, add, &lines));
    std::erase_if(lines, [&](const std::string& line) { return !line.starts_with(name + std::string(": ")); });
    return lines;
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(crossing, Tidy)

BOOST_AUTO_TEST_CASE(an_isolated_backend_draws_also_under_a_layer_and_after_a_switch) {
    Picture picture({.backend = "software:isolate=1", .layers = "tally"});
    BOOST_TEST(picture.draw() == "ok");
    picture.check();
    ok(picture.switch_to("software:threads=1:isolate=1"));
    picture.check();
}

BOOST_AUTO_TEST_CASE(auto_and_the_list_of_layers_can_isolate_too) {
    const Rig automatic({.backend = "auto:isolate=1"});
    BOOST_TEST(waitpid(-1, nullptr, WNOHANG) == 0);
    BOOST_TEST(process_of(Rig({.backend = FAULTY, .layers = "isolate"}).device) != getpid());
}

BOOST_AUTO_TEST_CASE(a_failure_to_open_reads_as_it_would_in_the_program) {
    for (const std::string backend :
         {"mock:fail_open=unavailable", "mock:log=maybe", "mock:logs=off", "nonesuch", "mock-minimal,mock:logs=off"}) {
        const std::string direct = outcome_of_opening({.backend = backend.c_str()});
        BOOST_TEST(direct != "ok");
        BOOST_TEST(outcome_of_opening({.backend = (backend + ":isolate=1").c_str()}) == direct);
    }
    check_holds(outcome_of_opening({.backend = "/dev/null:isolate=1"}), {"bad_plugin: ", "not a regular file"});
    check_holds(outcome_of_opening({.backend = "mock," FAULTY ":isolate=1:logs=off"}), {"unknown_option: "});
}

BOOST_AUTO_TEST_CASE(a_linked_backend_is_refused_rather_than_run_unisolated) {
    const auto linked = [] {
        void* entry = dlsym(dlopen(FAULTY, RTLD_NOW), PGFX_BACKEND_ENTRY_NAME);
        ok(pgfx_register_backend(reinterpret_cast<const pgfx_backend* (*)(const pgfx_host*)>(entry)));
        return outcome_of_opening({.backend = "faulty:isolate=1"});
    };
    check_holds(in_child(linked), {"backend_unavailable: ", "only a plugin can be isolated"});
}

BOOST_AUTO_TEST_CASE(a_bad_file_hides_no_good_one_of_its_name) {
    const ScratchFolder folder;
    const std::string first = fs::path(folder.write("polygfx-backend-faulty.so", "damaged")).parent_path();
    const char* const folders[] = {first.c_str(), FAULTY_FOLDER};
    const pgfx_device_desc desc{.backend = "faulty:isolate=1", .search = {folders, 2}};
    pgfx_device device{};
    BOOST_TEST_REQUIRE(outcome_of(pgfx_open_device(&desc, &device)) == "ok");
    ok(pgfx_close_device(device));
}

BOOST_AUTO_TEST_CASE(a_refusal_and_validation_messages_cross) {
    set_fault("refuse at create_render_pipeline");
    Rig rig({.backend = alone, .driver_validation = 1});
    const pgfx_render_pipeline_desc desc = rig.pipeline_desc();
    pgfx_render_pipeline pipeline{};
    check_holds(outcome_of(pgfx_create_render_pipeline(rig.device, &desc, &pipeline)),
                {"backend_refused: ", "the driver's own words"});
    Lines messages;
    const auto add = [](void* user, const char* text) { static_cast<Lines*>(user)->emplace_back(text); };
    ok(pgfx_take_validation_messages(rig.device, add, &messages));
    expect_lines(messages, {"first", "second"});
    BOOST_TEST(run_empty_frame(rig) == "ok");
}

BOOST_AUTO_TEST_CASE(frames_run_while_another_thread_compiles) {
    set_fault("await_frames at create_render_pipeline");
    Rig rig({.backend = alone, .time_limit_ms = 20000});
    const pgfx_render_pipeline_desc desc = rig.pipeline_desc();
    auto compiled = std::async(std::launch::async, [&] { rig.pipeline(desc); });
    while (compiled.wait_for(1ms) != std::future_status::ready) {
        BOOST_TEST_REQUIRE(run_empty_frame(rig) == "ok");
    }
    compiled.get();
}

BOOST_AUTO_TEST_CASE(frames_stay_in_flight_and_a_wait_holds_up_no_other_call) {
    set_fault("stall at worker");
    Rig rig({.backend = alone, .frames_in_flight = 3});
    for (int frame = 0; frame < 3; ++frame) {
        rig.begin_frame();
        rig.end_frame();
    }
    BOOST_TEST(pgfx_wait_frame(rig.device, 1, 0) == PGFX_NOT_READY);
    auto waited = std::async(std::launch::async, [&] { return outcome_of(pgfx_wait_idle(rig.device)); });
    BOOST_TEST((waited.wait_for(50ms) == std::future_status::timeout));
    kill(process_of(rig.device), SIGTERM);
    check_holds(waited.get(), {"device_lost: ", "SIGTERM"});
}

BOOST_AUTO_TEST_CASE(a_limit_on_file_size_refuses_a_transfer_and_raises_no_signal) {
    const auto limited = [] {
        const Rig rig({.backend = alone});
        const rlimit limit{1 << 20, 1 << 20};
        setrlimit(RLIMIT_FSIZE, &limit);
        const std::vector<char> bytes(2 << 20);
        const pgfx_buffer buffer = rig.buffer(bytes.size());
        const std::string large = error_of(pgfx_write_buffer(rig.device, buffer, 0, bytes.data(), bytes.size()));
        return large + " " + error_of(pgfx_write_buffer(rig.device, buffer, 0, bytes.data(), 1 << 16));
    };
    BOOST_TEST(in_child(limited) == "out_of_memory ok");
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(faults, Tidy)

BOOST_AUTO_TEST_CASE(a_fault_in_a_frame_leaves_the_program_running_with_a_right_next_frame) {
    const FaultCase cases[] = {{"null at end_frame", "SIGSEGV"},
                               {"null at worker", "SIGSEGV"},
                               {"abort at end_frame", "SIGABRT"},
                               {"exit at wait_frame", "exited with status 7"},
                               {"spin at end_frame", "time limit of 1500 ms"},
                               {"spin at worker", "time limit of 1500 ms"},
                               {"noise at end_frame", "a reply that can't be used"},
                               {"noisy_lane at end_frame", "a reply that can't be used"},
                               {"close at end_frame", "closed its socket"}};
    for (const auto& [fault, cause] : cases) {
        BOOST_TEST_INFO_SCOPE(fault);
        set_fault(fault);
        Picture picture({.backend = before_software, .time_limit_ms = limit_for(fault)});
        const pid_t process = process_of(picture.device);
        check_holds(picture.draw(), {"device_lost: "});
        BOOST_TEST(picture.draw() == "ok");
        picture.check();
        check_holds(changes_of(picture.device).at(0), {"faulty > software: ", cause});
        BOOST_TEST(ends_soon(process));
    }
}

BOOST_AUTO_TEST_CASE(a_fault_while_opening_passes_to_the_next_entry) {
    const FaultCase cases[] = {{"null at load", "SIGSEGV (Segmentation fault) while loading"},
                               {"abort at open_device", "SIGABRT (Aborted) at open_device"},
                               {"spin at open_device", "time limit of 1500 ms"}};
    for (const auto& [fault, cause] : cases) {
        set_fault(fault);
        const Rig rig({.backend = FAULTY ":isolate=1,mock", .time_limit_ms = limit_for(fault)});
        std::string passed_over;
        const auto keep = [](void* user, const pgfx_passed_over* entry) {
            *static_cast<std::string*>(user) = entry->message;
        };
        ok(pgfx_list_passed_over(rig.device, keep, &passed_over));
        check_holds(passed_over, {cause});
    }
}

BOOST_AUTO_TEST_CASE(a_call_between_frames_that_meets_a_fault_is_made_again_on_the_next_entry) {
    const FaultCase cases[] = {{"spin at create_render_pipeline", "1500 ms, at create_render_pipeline"},
                               {"spin at read_buffer", "1500 ms, at read_buffer"},
                               {"null at destroy_buffer", "at destroy_buffer"}};
    for (const auto& [fault, cause] : cases) {
        set_fault(fault);
        const Rig rig({.backend = before_software, .time_limit_ms = limit_for(fault)});
        const uint32_t written = 0x12345678;
        const pgfx_buffer buffer = rig.buffer({.size = sizeof written, .data = &written});
        ok(pgfx_destroy_buffer(rig.device, rig.buffer(4)));
        rig.pipeline();
        uint32_t read = 0;
        ok(pgfx_read_buffer(rig.device, buffer, 0, &read, sizeof read));
        BOOST_TEST(read == written);
        check_holds(changes_of(rig.device).at(0), {"faulty > software: ", cause});
    }
}

BOOST_AUTO_TEST_CASE(a_fault_while_closing_is_a_warning_and_a_clean_close_is_none) {
    for (const std::string fault : {"spin at close_device", "null at close_device", ""}) {
        set_fault(fault);
        Rig rig({.backend = alone, .time_limit_ms = limit_for(fault)});
        rig.close();
        BOOST_TEST(std::ranges::count(rig.events.take(), "close_failed", &Event::name) == (fault.empty() ? 0 : 1));
    }
}

BOOST_AUTO_TEST_CASE(a_program_that_only_polls_learns_of_a_frame_that_never_finishes) {
    set_fault("stall at worker");
    Rig rig({.backend = alone, .time_limit_ms = short_limit_ms});
    rig.begin_frame();
    const uint64_t frame = rig.end_frame();
    pgfx_result result = PGFX_NOT_READY;
    while ((result = pgfx_wait_frame(rig.device, frame, 0)) == PGFX_NOT_READY) {
        std::this_thread::sleep_for(20ms);
    }
    check_holds(outcome_of(result), {"device_lost: ", "time limit"});
}

BOOST_AUTO_TEST_CASE(what_is_logged_just_before_a_crash_arrives) {
    set_fault("abort at end_frame");
    Rig rig({.backend = alone});
    check_holds(run_empty_frame(rig), {"device_lost: ", "SIGABRT"});
    std::vector<Event> events = rig.events.take();
    const auto words = std::ranges::find(events, "last_words", &Event::name);
    BOOST_TEST_REQUIRE((words != events.end()));
    BOOST_TEST(words->fields["place"] == "end_frame");
}

BOOST_AUTO_TEST_CASE(a_plugin_that_crashes_or_hangs_is_listed_as_such) {
    const FaultCase cases[] = {{"", "TEST_FAULT names.: Mock"},
                               {"null at load", "faulty: : the backend's process was ended by SIGSEGV"},
                               {"exit at list_adapters", "names.: the backend's process exited with status 7"},
                               {"spin at load", "hung, and was ended after the time limit of 1500 ms, while loading"}};
    for (const auto& [fault, cause] : cases) {
        set_fault(fault);
        check_holds(listed("faulty", limit_for(fault)).at(0), {cause});
    }
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(processes, Tidy)

// A fork of the program keeps the sockets open, so their closing can't be what ends the backend.
BOOST_AUTO_TEST_CASE(a_spinning_backend_ends_when_the_program_is_killed) {
    set_fault("spin at worker");
    int news[2];
    BOOST_REQUIRE(pipe(news) == 0);
    struct {
        pid_t backend;
        pid_t holder;
    } ids{};
    const pid_t program = fork();
    BOOST_REQUIRE(program >= 0);
    if (program == 0) {
        [&]() noexcept {
            Rig rig({.backend = alone});
            rig.begin_frame();
            rig.end_frame();
            ids = {process_of(rig.device), fork()};
            alarm(60);
            _exit(ids.holder == 0 || write(news[1], &ids, sizeof ids) > 0 ? pause() : 1);
        }();
    }
    close(news[1]);
    BOOST_REQUIRE((read(news[0], &ids, sizeof ids) == sizeof ids && ids.holder > 0));
    close(news[0]);
    BOOST_TEST(kill(ids.backend, 0) == 0);
    kill(program, SIGKILL);
    waitpid(program, nullptr, 0);
    BOOST_TEST(ends_soon(ids.backend));
    BOOST_TEST(kill(ids.holder, SIGKILL) == 0);
}

BOOST_AUTO_TEST_CASE(the_backend_outlives_the_thread_that_opened_it) {
    std::unique_ptr<Rig> rig;
    std::thread([&] { rig = std::make_unique<Rig>(pgfx_device_desc{.backend = alone}); }).join();
    std::this_thread::sleep_for(100ms);
    BOOST_TEST(run_empty_frame(*rig) == "ok");
}

BOOST_AUTO_TEST_CASE(the_signal_is_named_though_the_program_ignores_its_children) {
    set_fault("null at end_frame");
    const auto ignoring = [] {
        std::signal(SIGCHLD, SIG_IGN);
        Rig rig({.backend = alone});
        return run_empty_frame(rig);
    };
    check_holds(in_child(ignoring), {"device_lost: ", "SIGSEGV"});
}

BOOST_AUTO_TEST_CASE(either_process_killed_between_calls_is_a_loss_and_no_broken_pipe) {
    for (const size_t victim : {0, 1}) {
        Rig rig({.backend = alone});
        const pid_t process = process_of(rig.device);
        kill(process_of(rig.device, victim), SIGKILL);
        std::string outcome = "ok";
        for (int tries = 0; tries < 1000 && outcome == "ok"; ++tries) {
            std::this_thread::sleep_for(10ms);
            outcome = run_empty_frame(rig);
        }
        check_holds(outcome, {"device_lost: ", victim == 0 ? "SIGKILL" : "was killed"});
        BOOST_TEST((victim == 1 || ends_soon(process))); // An orphan is init's to reap.
    }
}

BOOST_AUTO_TEST_CASE(a_program_that_survives_an_interrupt_keeps_its_device) {
    const auto interrupted = [] {
        if (setpgid(0, 0) != 0) {
            return std::string("no group of its own");
        }
        std::signal(SIGINT, [](int) {});
        Rig rig({.backend = alone});
        kill(-getpid(), SIGINT);
        std::this_thread::sleep_for(100ms);
        return run_empty_frame(rig);
    };
    BOOST_TEST(in_child(interrupted) == "ok");
}

// The backend is stopped first and continued last, so the program is in the middle of a call throughout.
BOOST_AUTO_TEST_CASE(time_spent_stopped_is_not_taken_for_a_hang) {
    const auto stopped = [] {
        Rig rig({.backend = alone, .time_limit_ms = short_limit_ms});
        const pid_t backend = process_of(rig.device);
        kill(backend, SIGSTOP);
        if (const pid_t program = getpid(); fork() == 0) {
            std::this_thread::sleep_for(100ms);
            kill(program, SIGSTOP);
            std::this_thread::sleep_for(std::chrono::milliseconds(short_limit_ms));
            kill(program, SIGCONT);
            std::this_thread::sleep_for(200ms);
            _exit(kill(backend, SIGCONT));
        }
        return run_empty_frame(rig);
    };
    BOOST_TEST(in_child(stopped) == "ok");
}

BOOST_AUTO_TEST_CASE(the_child_inherits_no_stray_file) {
    const int stray = open(FAULTY, O_RDONLY);
    BOOST_TEST(std::ranges::count(open_files(), fs::canonical(FAULTY).string()) == 1);
    {
        const Rig rig({.backend = alone});
        for (const size_t process : {0, 1}) {
            const Lines files = open_files(std::to_string(process_of(rig.device, process)));
            BOOST_TEST(std::ranges::count(files, fs::canonical(FAULTY).string()) == 0);
        }
    }
    close(stray);
}

BOOST_AUTO_TEST_CASE(the_layer_finds_its_program_wherever_the_two_are_moved) {
    const ScratchFolder folder;
    const std::string moved = folder.path("");
    const char* const folders[] = {moved.c_str()};
    const pgfx_device_desc desc{.backend = alone, .search = {folders, 1}, .log_level = PGFX_LOG_OFF};
    pgfx_device device{};
    fs::copy(LIBRARY_FOLDER "/polygfx-layer-isolate.so", moved);
    check_holds(outcome_of(pgfx_open_device(&desc, &device)), {folder.path("polygfx-isolate can't be started")});
    fs::copy(LIBRARY_FOLDER "/polygfx-isolate", moved);
    ok(pgfx_open_device(&desc, &device));
    BOOST_TEST(fs::read_symlink("/proc/" + std::to_string(process_of(device)) + "/exe") ==
               folder.path("polygfx-isolate"));
    ok(pgfx_close_device(device));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace pgfx::test
