#include "layer/process.hpp"

#include "common/socket.hpp"
#include "layer/stopwatch.hpp"

#include <polygfx/loader/registry.hpp>

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>
#include <thread>

namespace pgfx::isolate {
namespace {

using namespace std::chrono_literals;

// Returns an error number. The child starts with no signal ignored and all of them blocked, whatever the program's are.
int spawn(pid_t& id, std::string path, const Descriptor& control) {
    std::string program = std::to_string(getpid());
    char* const arguments[] = {path.data(), program.data(), nullptr};
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &all);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int error = posix_spawn_file_actions_adddup2(&actions, control.get(), control_descriptor);
    if (error == 0) {
        error = posix_spawn(&id, path.c_str(), &actions, &attributes, arguments, environ);
    }
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return error;
}

// A program that ignores SIGCHLD, or reaps every child, leaves nothing to wait for; that counts as an end too.
bool ends_within(pid_t id, Duration limit) {
    Stopwatch watch;
    while (waitpid(id, nullptr, WNOHANG) == 0) {
        const Duration elapsed = watch.elapsed();
        if (elapsed > limit) {
            return false;
        }
        std::this_thread::sleep_for(std::clamp<Duration>(elapsed / 4, 100us, Stopwatch::tick));
    }
    return true;
}

} // namespace

Process::Process() {
    auto [ours, theirs] = make_socket_pair();
    const std::string path = loader::own_folder() + "/polygfx-isolate";
    if (const int error = spawn(id_, path, theirs)) {
        throw sdk::Error(PGFX_ERROR_UNAVAILABLE, "no_process",
                         path + " can't be started: " + std::generic_category().message(error));
    }
    control_ = std::move(ours);
}

void Process::end() noexcept {
    const pid_t id = std::exchange(id_, 0);
    if (id == 0) {
        return;
    }
    shutdown(control(), SHUT_RDWR);
    // A backend that is stuck inside the kernel outlasts even SIGKILL, and is left for init to reap.
    if (!ends_within(id, 2s)) {
        kill(id, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(id, nullptr, 0));
    }
}

std::string describe_end(int status) {
    if (!WIFSIGNALED(status)) {
        return "exited with status " + std::to_string(WEXITSTATUS(status));
    }
    const int number = WTERMSIG(status);
    const char* name = sigabbrev_np(number);
    return name != nullptr ? std::string("was ended by SIG") + name + " (" + sigdescr_np(number) + ")"
                           : "was ended by signal " + std::to_string(number);
}

} // namespace pgfx::isolate
