// polygfx-isolate PARENT: the process in which the layer "isolate" runs a backend. Every signal arrives blocked.
#include "child/server.hpp"
#include "child/warden.hpp"
#include "common/socket.hpp"

#include <sys/stat.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <thread>

namespace pgfx::isolate {
namespace {

bool has_control_socket() {
    struct stat status{};
    return fstat(control_descriptor, &status) == 0 && S_ISSOCK(status.st_mode);
}

// Of the program's files it keeps standard output and error, where a driver's last words belong.
void drop_inherited_files() {
    closefrom(control_descriptor + 1);
    fcntl(control_descriptor, F_SETFD, FD_CLOEXEC);
    close(STDIN_FILENO);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (fcntl(stream, F_GETFD) < 0) {
            open("/dev/null", O_RDWR); // It takes the lowest free number.
        }
    }
}

// A terminal signals the whole group. The program decides what that means, and may want its device while it does.
void leave_terminal_to_program() {
    for (const int number : {SIGINT, SIGQUIT, SIGHUP, SIGPIPE}) {
        std::signal(number, SIG_IGN);
    }
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, nullptr);
}

// The server is never destroyed, since lanes are still waiting on it when the process ends.
[[noreturn]] void serve_lanes() {
    Server server;
    Packet packet;
    while (true) {
        Descriptor lane;
        receive_packet(control_descriptor, packet, Waiting::yes, &lane);
        if (!lane) {
            _exit(EXIT_FAILURE);
        }
        std::thread([&server, socket = std::move(lane)] { server.serve(socket.get()); }).detach();
    }
}

} // namespace
} // namespace pgfx::isolate

int main(int count, char** arguments) {
    using namespace pgfx::isolate;
    if (count != 2 || !has_control_socket()) {
        std::fputs("polygfx-isolate is started by libpolygfx, for a backend with the option isolate=1.\n", stderr);
        return 2;
    }
    drop_inherited_files();
    continue_under_warden(static_cast<pid_t>(std::strtol(arguments[1], nullptr, 10)));
    leave_terminal_to_program();
    serve_lanes();
}
