// The mock, as the backend "faulty". TEST_FAULT says how it goes wrong and where, as in "abort at end_frame".
#include "backend.hpp"

#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <random>
#include <thread>

namespace {

__attribute__((no_sanitize("undefined", "address", "thread"))) void dereference_null() {
    std::signal(SIGSEGV, SIG_DFL); // A sanitizer would turn it into an exit.
    volatile int* volatile nowhere = nullptr;
    *nowhere = 1; // NOLINT(clang-analyzer-core.NullDereference)
}

[[noreturn]] void spin() {
    for (volatile bool forever = true; forever;) {
    }
    std::abort();
}

// As a driver might that writes to a descriptor that it has closed.
void write_noise(int first, int last) {
    std::mt19937 random(1);
    std::array<uint32_t, 64> noise{};
    std::ranges::generate(noise, std::ref(random));
    for (int descriptor = first; descriptor <= last; ++descriptor) {
        send(descriptor, noise.data(), sizeof noise, MSG_DONTWAIT);
    }
}

// Returns the fault if it is one for the caller to act out.
std::string_view misbehave_at(const std::string& place) {
    const char* variable = std::getenv("TEST_FAULT");
    const std::string_view setting = variable != nullptr ? variable : "";
    if (!setting.ends_with(" at " + place)) {
        return {};
    }
    const rlimit no_core{};
    setrlimit(RLIMIT_CORE, &no_core);
    const std::string_view fault = setting.substr(0, setting.find(' '));
    if (fault == "null") {
        dereference_null();
    } else if (fault == "abort") {
        pgfx::sdk::Log().warning("last_words", {{"place", place.c_str()}, {"long", std::string(100000, 'x').c_str()}});
        std::abort();
    } else if (fault == "exit") {
        _exit(7);
    } else if (fault == "spin") {
        spin();
    } else if (fault == "noise") {
        write_noise(3, 3);
    } else if (fault == "noisy_lane") {
        write_noise(4, 32);
    } else if (fault == "close") {
        closefrom(3);
        spin();
    }
    return fault;
}

[[gnu::constructor]] void on_load() {
    misbehave_at("load");
}

class FaultyBackend : public pgfx::mock::Backend {
public:
    static auto list_adapters() {
        misbehave_at("list_adapters");
        return Backend::list_adapters();
    }

    explicit FaultyBackend(const pgfx_open_desc& desc) : Backend(desc) { misbehave_at("open_device"); }
    ~FaultyBackend() { misbehave_at("close_device"); }

    static std::array<pgfx::sdk::Counter, 2> read_counters() {
        return {{{"process", static_cast<uint64_t>(getpid())}, {"warden", static_cast<uint64_t>(getppid())}}};
    }
    static std::vector<std::string> take_validation_messages() { return {"first", "second"}; }

    void create_render_pipeline(pgfx_render_pipeline pipeline, const pgfx_render_pipeline_desc& desc) {
        const std::string_view fault = misbehave_at("create_render_pipeline");
        if (fault == "refuse") {
            throw pgfx::sdk::Error(PGFX_ERROR_UNSUPPORTED, "no_shader", "the driver's own words");
        }
        if (fault == "await_frames") {
            for (const uint64_t enough = ended_ + 3; ended_ < enough;) {
                std::this_thread::sleep_for(std::chrono::milliseconds(1));
            }
        }
        Backend::create_render_pipeline(pipeline, desc);
    }

    void destroy_buffer(pgfx_buffer buffer) {
        misbehave_at("destroy_buffer");
        Backend::destroy_buffer(buffer);
    }

    void read_buffer(pgfx_buffer buffer, uint64_t offset, std::span<std::byte> data) {
        misbehave_at("read_buffer");
        Backend::read_buffer(buffer, offset, data);
    }

    // The place "worker" is a thread of the backend's own, on which the frame then never finishes.
    void end_frame(uint64_t frame, const pgfx_command_list& list) {
        misbehave_at("end_frame");
        Backend::end_frame(frame, list);
        ended_ = frame;
        if (const char* setting = std::getenv("TEST_FAULT"); setting && std::string_view(setting).ends_with("worker")) {
            stalled_ = true;
            std::thread([] { misbehave_at("worker"); }).detach();
        }
    }

    bool wait_frame(uint64_t frame, uint64_t timeout_ns) {
        misbehave_at("wait_frame");
        if (stalled_) {
            std::this_thread::sleep_for(std::chrono::duration<uint64_t, std::nano>(timeout_ns));
            return false;
        }
        return Backend::wait_frame(frame, timeout_ns);
    }

private:
    std::atomic<uint64_t> ended_{0};
    std::atomic<bool> stalled_{false};
};

} // namespace

PGFX_DEFINE_BACKEND(FaultyBackend, "faulty", "The mock, with the fault that TEST_FAULT names.");
