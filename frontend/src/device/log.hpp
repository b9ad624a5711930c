// Structured events, to the program's callback or through spdlog to standard error.
#pragma once

#include <polygfx/device.h>

#include <atomic>
#include <initializer_list>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace spdlog {
class logger; // NOLINT(readability-identifier-naming): the name is spdlog's.
}

namespace pgfx::frontend {

// Any thread may call.
class Log {
public:
    // While one lives, events wait, whether or not the device's lock is held.
    class Pause {
    public:
        explicit Pause(Log& log) : log_(log) { ++log_.pauses_; }
        Pause(const Pause&) = delete;
        Pause& operator=(const Pause&) = delete;
        ~Pause() {
            --log_.pauses_;
            log_.flush();
        }

    private:
        Log& log_;
    };

    // The default level is POLYGFX_LOG's, else warnings.
    explicit Log(pgfx_log_level level = PGFX_LOG_DEFAULT, pgfx_log_callback callback = nullptr, void* user = nullptr);
    ~Log();

    // The texts are clamped and escaped. An event for which there is no memory is dropped.
    void emit(const pgfx_log_event& event) noexcept;
    void emit(pgfx_log_level level, const char* name, std::initializer_list<pgfx_field> fields) noexcept {
        emit({name, fields.begin(), static_cast<uint32_t>(fields.size()), level});
    }

    // While the device's lock is held, events wait, whichever thread they come from. `flush` follows the unlock.
    void hold(bool held) { held_.store(held); }
    void flush() noexcept {
        if (has_waiting_.load() && pauses_.load() == 0) {
            deliver_waiting();
        }
    }

private:
    struct Event {
        pgfx_log_level level;
        std::string name;
        std::vector<std::pair<std::string, std::string>> fields;
    };

    void deliver_waiting() noexcept;
    void call_back(const Event& event) const;
    void print(const Event& event);

    const pgfx_log_level level_;
    const pgfx_log_callback callback_;
    void* const user_;
    std::atomic<bool> held_{false};
    std::atomic<uint32_t> pauses_{0};
    std::atomic<bool> has_waiting_{false};
    std::mutex mutex_;
    std::vector<Event> waiting_;
    std::unique_ptr<spdlog::logger> logger_;
};

} // namespace pgfx::frontend
