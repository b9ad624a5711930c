// What the backend needs from the operating system and the processor, besides memory.
#pragma once

#include <pthread.h>

#include <cfenv>
#include <cstdint>
#include <functional>

namespace pgfx::software {

/// The bytes that this process may map, touched or not: what `ulimit -v` and `ulimit -d` allow.
uint64_t usable_addresses();

/// A thread that runs shaders. It takes none of the program's signals, has a stack of known size, rounds to nearest and
/// flushes subnormals. It is joined on destruction.
class WorkerThread {
public:
    WorkerThread(const char* name, std::function<void()> body);
    WorkerThread(const WorkerThread&) = delete;
    WorkerThread& operator=(const WorkerThread&) = delete;
    ~WorkerThread();

private:
    std::function<void()> body_;
    pthread_t thread_{};
};

/// While it lives, the calling thread has the default floating-point mode, so neither the program's nor a worker's
/// can change what is folded at compile time, or a decoded texel.
class DefaultFloatMode {
public:
    DefaultFloatMode();
    DefaultFloatMode(const DefaultFloatMode&) = delete;
    DefaultFloatMode& operator=(const DefaultFloatMode&) = delete;
    ~DefaultFloatMode();

private:
    std::fenv_t saved_{};
};

/// One turn of a loop that waits for another thread.
inline void spin_pause() {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#endif
}

} // namespace pgfx::software
