// A program may exit with a device open. The driver's exit handlers must not run while our threads are inside it.
#pragma once

#include <cstdlib>
#include <functional>
#include <list>
#include <mutex>
#include <unistd.h>
#include <utility>

namespace pgfx::opengl {

// While it lives, exit calls its function, before the handlers of the drivers that were loaded before the first guard
// was made. The oldest guard's comes first.
class ExitGuard {
public:
    explicit ExitGuard(std::function<void()> settle) : settle_(std::move(settle)) {
        const std::lock_guard lock(registry().mutex);
        place_ = registry().guards.insert(registry().guards.end(), this);
        if (!std::exchange(registry().has_handler, true)) {
            std::atexit(settle_all);
        }
    }

    ExitGuard(const ExitGuard&) = delete;

    ~ExitGuard() {
        const std::lock_guard lock(registry().mutex);
        registry().guards.erase(place_);
    }

private:
    struct Registry {
        std::mutex mutex;
        std::list<const ExitGuard*> guards;
        bool has_handler = false;
    };

    static Registry& registry() {
        static auto* const never_destroyed = new Registry;
        return *never_destroyed;
    }

    static void settle_all() {
        const std::lock_guard lock(registry().mutex);
        for (const ExitGuard* guard : registry().guards) {
            if (guard->process_ == getpid()) { // A forked child has none of the threads.
                guard->settle_();
            }
        }
    }

    const std::function<void()> settle_;
    const pid_t process_ = getpid();
    std::list<const ExitGuard*>::iterator place_;
};

} // namespace pgfx::opengl
