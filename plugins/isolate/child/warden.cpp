#include "child/warden.hpp"

#include "common/socket.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

namespace pgfx::isolate {
namespace {

// The kernel's notice of a parent's death follows the thread that spawned us, which may end long before the program. So
// it is only a cue to look. The control socket closing is not enough either: a fork of the program may hold it open.
Descriptor subscribe_to_deaths() {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    prctl(PR_SET_PDEATHSIG, SIGCHLD);
    return adopt(signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK));
}

// Returns false once the layer has hung up.
bool wait_for_news(const Descriptor& deaths) {
    pollfd sources[] = {{control_descriptor, POLLRDHUP}, {deaths.get(), POLLIN}};
    signalfd_siginfo taken{};
    return TEMP_FAILURE_RETRY(poll(sources, std::size(sources), -1)) > 0 && sources[0].revents == 0 &&
           read(deaths.get(), &taken, sizeof taken) > 0;
}

// It outlasts the backend until the layer hangs up, so that the layer never holds the id of a process that has gone.
[[noreturn]] void watch(pid_t program, pid_t backend) {
    const Descriptor deaths = subscribe_to_deaths();
    bool running = true;
    do {
        if (int status = 0; running && waitpid(backend, &status, WNOHANG) == backend) {
            running = false;
            wire::Writer writer;
            send_record(control_descriptor, ProcessEnded{static_cast<uint32_t>(status)}, writer);
        }
    } while (deaths && getppid() == program && wait_for_news(deaths));
    if (running) {
        kill(backend, SIGKILL);
        waitpid(backend, nullptr, 0);
    }
    _exit(EXIT_SUCCESS);
}

} // namespace

void continue_under_warden(pid_t program) {
    const pid_t warden = getpid();
    const pid_t backend = fork();
    if (backend < 0) {
        std::perror("polygfx-isolate: fork");
        _exit(EXIT_FAILURE);
    }
    if (backend > 0) {
        watch(program, backend);
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != warden) {
        _exit(EXIT_FAILURE);
    }
}

} // namespace pgfx::isolate
