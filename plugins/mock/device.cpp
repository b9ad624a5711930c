#include "device.hpp"

#include <polygfx/backend.h>

#include <algorithm>
#include <chrono>
#include <utility>

namespace pgfx::mock {

// The functions of <polygfx/mock.h>.
struct Device::Controls {
    struct Locked {
        explicit Locked(pgfx_mock_device* handle) : device(*reinterpret_cast<Device*>(handle)), held(device.mutex_) {}

        Device& device;
        Lock held;
    };

    static void take_log(pgfx_mock_device* handle, pgfx_text_callback callback, void* user) noexcept {
        const std::vector<std::string> lines = std::exchange(Locked(handle).device.log_, {});
        for (const std::string& line : lines) {
            callback(user, line.c_str());
        }
    }

    static void set_logging(pgfx_mock_device* handle, pgfx_bool on) noexcept {
        Locked(handle).device.logging_ = on != 0;
    }

    static void set_observer(pgfx_mock_device* handle, pgfx_mock_observer observer, void* user) noexcept {
        const auto [device, held] = Locked(handle);
        device.observer_ = observer;
        device.observer_user_ = user;
    }

    static void set_pace(pgfx_mock_device* handle, pgfx_mock_pace pace) noexcept {
        const auto [device, held] = Locked(handle);
        device.pace_ = pace;
        device.finish_through(pace == PGFX_MOCK_FINISH_AT_ONCE ? device.ended_frame_ : 0);
    }

    static void finish_frames(pgfx_mock_device* handle, uint64_t last_frame) noexcept {
        Locked(handle).device.finish_through(last_frame);
    }

    static void fail_call(pgfx_mock_device* handle, const char* function, uint32_t nth, pgfx_result result) noexcept {
        Locked(handle).device.failure_ = {function != nullptr ? function : "", nth, result};
    }

    static void lose_device(pgfx_mock_device* handle) noexcept {
        const auto [device, held] = Locked(handle);
        device.lose(held);
    }

    static uint64_t call_count(pgfx_mock_device* handle, const char* function) noexcept {
        const auto [device, held] = Locked(handle);
        return device.call_count(held, function);
    }

    static uint64_t live_objects(pgfx_mock_device* handle) noexcept { return Locked(handle).device.lifetimes.count(); }
};

Device::Device(bool logging)
    : lifetimes([this](const std::string& problem) { report_violation(problem); }),
      controls_{.size = sizeof controls_,
                .device = reinterpret_cast<pgfx_mock_device*>(this),
                .take_log = Controls::take_log,
                .set_logging = Controls::set_logging,
                .set_observer = Controls::set_observer,
                .set_pace = Controls::set_pace,
                .finish_frames = Controls::finish_frames,
                .fail_call = Controls::fail_call,
                .lose_device = Controls::lose_device,
                .call_count = Controls::call_count,
                .live_objects = Controls::live_objects},
      logging_(logging) {
    call_counts_.reserve(sizeof(pgfx_backend) / sizeof(void*));
}

Lock Device::observe_and_count(const pgfx_mock_call& call) {
    Lock held(mutex_);
    if (const pgfx_mock_observer observer = observer_) {
        void* user = observer_user_;
        held.unlock();
        observer(user, &call);
        held.lock();
    }
    const std::string_view function = call.function;
    const auto counted = std::ranges::find_if(call_counts_, [&](const auto& entry) { return entry.first == function; });
    if (counted == call_counts_.end()) {
        call_counts_.emplace_back(function, 1);
    } else {
        ++counted->second;
    }
    return held;
}

uint64_t Device::call_count(const Lock& /*held*/, const char* function) const {
    uint64_t total = 0;
    for (const auto& [name, count] : call_counts_) {
        total += function == nullptr || name == function ? count : 0;
    }
    return total;
}

void Device::fail_if_told(const Lock& held, std::string_view function) {
    fail_if_lost(held);
    const bool counts = failure_.countdown != 0 && (failure_.function.empty() || failure_.function == function);
    if (!counts || --failure_.countdown != 0) {
        return;
    }
    if (failure_.result == PGFX_ERROR_DEVICE_LOST || function == "end_frame") {
        lose(held);
    }
    throw sdk::Error(failure_.result, "mock_failure", "the mock was told to fail this " + std::string(function));
}

void Device::fail_if_lost(const Lock& /*held*/) const {
    if (lost_) {
        throw sdk::Error(PGFX_ERROR_DEVICE_LOST, "mock_failure", "the mock was told to lose the device");
    }
}

void Device::lose(const Lock& /*held*/) {
    lost_ = true;
    frames_changed_.notify_all();
}

void Device::end_frame(const Lock& /*held*/, uint64_t frame) {
    ended_frame_ = frame;
    if (pace_ == PGFX_MOCK_FINISH_AT_ONCE) {
        finish_through(frame);
    }
}

bool Device::await(Lock& held, uint64_t frame, uint64_t timeout_ns) {
    // Any longer could overflow the clock.
    constexpr uint64_t century_ns = UINT64_C(100) * 365 * 24 * 3600 * 1000000000;
    if (timeout_ns != 0) {
        frames_changed_.wait_for(held, std::chrono::nanoseconds(std::min(timeout_ns, century_ns)), [&] {
            if (pace_ == PGFX_MOCK_FINISH_WHEN_AWAITED) {
                finish_through(frame);
            }
            return lost_ || finished_frame_ >= frame;
        });
    }
    fail_if_lost(held);
    return finished_frame_ >= frame;
}

void Device::finish_through(uint64_t frame) {
    finished_frame_ = std::max(finished_frame_, std::min(frame, ended_frame_));
    frames_changed_.notify_all();
}

void Device::report_violation(const std::string& problem) {
    violations.push_back(problem);
    if (logging_) {
        log_.push_back("violation: " + problem);
    }
}

} // namespace pgfx::mock
