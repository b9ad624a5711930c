#include "runtime/platform.hpp"

#include <polygfx/sdk/error.hpp>

#include <sys/resource.h>
#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

#include <algorithm>
#include <csignal>

namespace pgfx::software {
namespace {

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

uint64_t usable_addresses() {
    uint64_t least = UINT64_MAX;
    for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
        rlimit limit{};
        least = getrlimit(resource, &limit) == 0 ? std::min<uint64_t>(least, limit.rlim_cur) : least;
    }
    return least;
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
    const auto start = [](void* self) -> void* {
        std::fesetenv(FE_DFL_ENV);
        flush_subnormals();
        static_cast<WorkerThread*>(self)->body_();
        return nullptr;
    };
    const bool started = pthread_attr_setsigmask_np(&attributes, &blocked) == 0 &&
                         pthread_create(&thread_, &attributes, start, this) == 0;
    pthread_attr_destroy(&attributes);
    if (!started) {
        throw sdk::Error(
            PGFX_ERROR_OUT_OF_MEMORY, "no_thread",
            "a worker thread could not be started, for lack of memory or because the process may have no more threads");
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
