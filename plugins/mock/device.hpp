// The state that the mock's functions and its controls share.
#pragma once

#include "describe.hpp"
#include "lifetimes.hpp"

#include <polygfx/mock.h>

#include <condition_variable>
#include <mutex>

namespace pgfx::mock {

using Lock = std::unique_lock<std::mutex>;

// A function that takes a Lock, and each public field, needs the device's lock to be held.
class Device {
public:
    explicit Device(bool logging);

    const pgfx_mock* controls() const { return &controls_; }
    Lock lock() { return Lock(mutex_); }

    // Where every logged call begins. `add_arguments` is called with the Line, only if the log is on.
    template <class Describe>
    Lock arrive(const pgfx_mock_call& call, uint64_t number, Describe add_arguments) {
        Lock held = observe_and_count(call);
        if (logging_) {
            Line line(std::string(call.function) + " " + std::to_string(number));
            add_arguments(line);
            log_.push_back(line.take());
            if (call.list != nullptr) {
                describe_commands(*call.list, log_);
            }
        }
        return held;
    }
    Lock observe_and_count(const pgfx_mock_call& call);

    // For a function that returns a result: throws sdk::Error if this call is to fail, or the device is lost.
    void fail_if_told(const Lock& held, std::string_view function);
    void fail_if_lost(const Lock& held) const;
    void lose(const Lock& held);

    void end_frame(const Lock& held, uint64_t frame);
    // False if the time ran out. Throws if the device is lost.
    bool await(Lock& held, uint64_t frame, uint64_t timeout_ns);

    uint64_t ended_frame(const Lock& /*held*/) const { return ended_frame_; }
    // Once the device is lost, no frame uses anything.
    uint64_t finished_frame(const Lock& /*held*/) const { return lost_ ? UINT64_MAX : finished_frame_; }
    uint64_t call_count(const Lock& held, const char* function) const;

    void report_violation(const std::string& problem); // Also needs the lock.

    Lifetimes lifetimes;
    std::vector<std::string> violations;

private:
    struct Controls;

    struct Failure {
        std::string function; // Empty for any.
        uint32_t countdown = 0;
        pgfx_result result = PGFX_OK;
    };

    void finish_through(uint64_t frame);

    pgfx_mock controls_;
    std::mutex mutex_;
    std::condition_variable frames_changed_;

    bool logging_;
    std::vector<std::string> log_;
    std::vector<std::pair<std::string_view, uint64_t>> call_counts_;
    pgfx_mock_observer observer_ = nullptr;
    void* observer_user_ = nullptr;

    Failure failure_;
    bool lost_ = false;

    pgfx_mock_pace pace_ = PGFX_MOCK_FINISH_AT_ONCE;
    uint64_t ended_frame_ = 0;
    uint64_t finished_frame_ = 0;
};

} // namespace pgfx::mock
