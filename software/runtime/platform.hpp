// What the backend needs from the operating system and the processor, besides memory.
#pragma once

#include <pthread.h>

#include <cfenv>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>

namespace pgfx::software {

/// The processors that this process can keep busy: its affinity mask, capped by its control groups' quotas.
uint32_t usable_processors();

/// The least quota, rounded up to whole processors, of the groups that `membership` (as /proc/self/cgroup) lists and of
/// their ancestors, with the hierarchies mounted under `root`.
std::optional<uint32_t> control_group_quota(const std::filesystem::path& membership, const std::filesystem::path& root);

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

/// While it lives, the calling thread has the default floating-point mode, so the program's can't change what is folded
/// at compile time.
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
