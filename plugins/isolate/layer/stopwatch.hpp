// Measures the time for which the program was running, so that Ctrl-Z or a breakpoint doesn't look like a hang.
#pragma once

#include <algorithm>
#include <chrono>
#include <utility>

namespace pgfx::isolate {

using Duration = std::chrono::nanoseconds;

class Stopwatch {
public:
    // It is meant to be read about this often. A much longer gap counts for little.
    static constexpr std::chrono::milliseconds tick{100};

    Duration elapsed() {
        const auto now = std::chrono::steady_clock::now();
        return elapsed_ += std::min<Duration>(now - std::exchange(read_at_, now), 3 * tick);
    }

private:
    std::chrono::steady_clock::time_point read_at_ = std::chrono::steady_clock::now();
    Duration elapsed_{};
};

} // namespace pgfx::isolate
