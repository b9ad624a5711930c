#include "runtime/platform.hpp"

#include <sched.h>
#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

#include <algorithm>
#include <csignal>
#include <fstream>
#include <string>
#include <system_error>
#include <thread>

namespace pgfx::software {
namespace {

namespace fs = std::filesystem;

// Version 2 has "QUOTA PERIOD" or "max PERIOD" in one file. Version 1 has a file for each, and -1 for no quota.
std::optional<uint32_t> quota_of(const fs::path& group) {
    int64_t quota = 0;
    int64_t period = 0;
    if (std::ifstream unified(group / "cpu.max"); unified) {
        unified >> quota >> period;
    } else {
        std::ifstream(group / "cpu.cfs_quota_us") >> quota;
        std::ifstream(group / "cpu.cfs_period_us") >> period;
    }
    if (quota <= 0 || period <= 0) {
        return std::nullopt;
    }
    return static_cast<uint32_t>(std::min<int64_t>((quota - 1) / period + 1, UINT32_MAX));
}

void flush_subnormals() {
#if defined(__x86_64__)
    constexpr unsigned flush_to_zero = 0x8000;
    constexpr unsigned denormals_are_zero = 0x40;
    _mm_setcsr(_mm_getcsr() | flush_to_zero | denormals_are_zero);
#elif defined(__aarch64__)
    constexpr uint64_t flush_to_zero = 1U << 24;
    asm volatile("msr fpcr, %0" : : "r"(flush_to_zero));
#endif
}

} // namespace

std::optional<uint32_t> control_group_quota(const fs::path& membership, const fs::path& root) {
    std::optional<uint32_t> least;
    std::ifstream lines(membership);
    std::string number;
    std::string controllers;
    std::string path;
    while (std::getline(lines, number, ':') && std::getline(lines, controllers, ':') && std::getline(lines, path)) {
        if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos) {
            continue;
        }
        for (fs::path group = fs::path(path).relative_path();; group = group.parent_path()) {
            if (const auto quota = quota_of(root / controllers / group)) {
                least = std::min(*quota, least.value_or(*quota));
            }
            if (group.empty()) {
                break;
            }
        }
    }
    return least;
}

uint32_t usable_processors() {
    cpu_set_t allowed;
    const uint32_t count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                               ? static_cast<uint32_t>(CPU_COUNT(&allowed))
                               : std::thread::hardware_concurrency();
    return std::max(1U, std::min(count, control_group_quota("/proc/self/cgroup", "/sys/fs/cgroup").value_or(count)));
}

WorkerThread::WorkerThread(const char* name, std::function<void()> body) : body_(std::move(body)) {
    sigset_t blocked;
    sigfillset(&blocked);
    for (const int own_fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGPROF}) {
        sigdelset(&blocked, own_fault);
    }
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, size_t{8} << 20);
    pthread_attr_setsigmask_np(&attributes, &blocked);
    const auto start = [](void* self) -> void* {
        std::fesetenv(FE_DFL_ENV);
        flush_subnormals();
        static_cast<WorkerThread*>(self)->body_();
        return nullptr;
    };
    const int error = pthread_create(&thread_, &attributes, start, this);
    pthread_attr_destroy(&attributes);
    if (error != 0) {
        throw std::system_error(error, std::generic_category(), "a worker thread could not be started");
    }
    pthread_setname_np(thread_, name);
}

WorkerThread::~WorkerThread() {
    pthread_join(thread_, nullptr);
}

DefaultFloatMode::DefaultFloatMode() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
}

DefaultFloatMode::~DefaultFloatMode() {
    std::fesetenv(&saved_);
}

} // namespace pgfx::software
