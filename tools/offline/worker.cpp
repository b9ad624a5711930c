#include "offline/worker.hpp"

#include "support/failure.hpp"
#include "support/process.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <vector>

namespace pgfx::tools {
namespace {

// If the other end has gone, its reader finds out.
void send_all(int socket, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t sent = ::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) {
            return;
        }
        bytes.remove_prefix(std::max<ssize_t>(sent, 0));
    }
}

[[noreturn]] void serve(int socket, pid_t parent, const std::function<Worker::Answer()>& start) {
    // It must not outlive a parent that is killed, nor let a driver print among the parent's results.
    if (::prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || ::getppid() != parent || ::dup2(STDERR_FILENO, STDOUT_FILENO) < 0) {
        ::_exit(1);
    }
    hide_progress();
    Worker::Answer answer;
    try {
        answer = start();
    } catch (const std::exception& error) {
        send_all(socket, printable(error.what()) + '\n');
        ::_exit(1);
    }
    send_all(socket, "\n");
    try {
        for (size_t number = 0; ::recv(socket, &number, sizeof number, MSG_WAITALL) == sizeof number;) {
            send_all(socket, answer(number) + '\n');
        }
    } catch (...) {
        ::_exit(1); // The stack above belongs to the parent.
    }
    ::_exit(0);
}

} // namespace

Worker::Worker(const std::function<Answer()>& start) {
    std::array<int, 2> ends = {};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        fail("a worker can't be started ({})", std::strerror(errno));
    }
    std::fflush(nullptr);
    const pid_t parent = ::getpid();
    process_ = ::fork();
    if (process_ == 0) {
        ::close(ends[0]);
        serve(ends[1], parent, start);
    }
    const int cause = errno;
    ::close(ends[1]);
    socket_ = ends[0];
    if (process_ < 0) {
        ::close(socket_);
        fail("a worker can't be started ({})", std::strerror(cause));
    }
}

void Worker::ask(size_t number) const {
    send_all(socket_, {reinterpret_cast<const char*>(&number), sizeof number});
}

void Worker::wait_for_any(std::span<const Worker* const> workers, double milliseconds) {
    std::vector<pollfd> sockets;
    for (const Worker* worker : workers) {
        sockets.push_back({.fd = worker->socket_, .events = POLLIN});
    }
    ::poll(sockets.data(), sockets.size(), static_cast<int>(std::clamp(milliseconds + 1, 0.0, 1e6)));
}

std::optional<std::string> Worker::take_line() {
    std::array<char, 4096> block = {};
    while (!has_ended_) {
        const ssize_t count = ::recv(socket_, block.data(), block.size(), MSG_DONTWAIT);
        if (count < 0 && (errno == EAGAIN || errno == EINTR)) {
            break;
        }
        has_ended_ = count <= 0;
        received_.append(block.data(), std::max<ssize_t>(count, 0));
    }
    const size_t end = received_.find('\n');
    if (end == std::string::npos) {
        return std::nullopt;
    }
    std::string line = received_.substr(0, end);
    received_.erase(0, end + 1);
    return line;
}

std::string Worker::end() {
    if (socket_ < 0) {
        return {};
    }
    ::kill(process_, SIGKILL);
    ::close(std::exchange(socket_, -1));
    int status = 0;
    while (::waitpid(process_, &status, 0) < 0 && errno == EINTR) {
    }
    return WIFSIGNALED(status)
               ? fmt::format("was ended by signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)))
               : fmt::format("exited with status {}", WEXITSTATUS(status));
}

} // namespace pgfx::tools
