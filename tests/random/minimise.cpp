#include "minimise.hpp"

#include "journal.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <numeric>
#include <system_error>

namespace random_programs {
namespace {

// Zero if the program passes; else a number that stands for the signal or the kind of failure.
int outcome(const std::vector<uint32_t>& steps, const Trial& trial) {
    std::fflush(nullptr);
    const pid_t child = fork();
    if (child < 0) {
        throw std::system_error(errno, std::generic_category(), "cannot start a process");
    }
    if (child == 0) {
        try {
            trial(steps);
        } catch (const Failure& failure) {
            const std::string_view text = failure.what();
            _exit(static_cast<int>(2 + std::hash<std::string_view>{}(text.substr(0, text.find(':'))) % 200));
        }
        _exit(0);
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return status;
}

} // namespace

std::vector<uint32_t> minimise(uint32_t length, const Trial& trial) {
    std::vector<uint32_t> steps(length);
    std::iota(steps.begin(), steps.end(), 0);
    const int wanted = outcome(steps, trial);
    for (size_t piece = steps.size() / 2; wanted != 0 && piece != 0; piece /= 2) {
        for (size_t end = steps.size(); end != 0; end -= std::min(end, piece)) {
            std::vector<uint32_t> shorter = steps;
            shorter.erase(shorter.begin() + (end - std::min(end, piece)), shorter.begin() + end);
            if (outcome(shorter, trial) == wanted) {
                steps = std::move(shorter);
            }
        }
        piece = std::min(piece, steps.size());
        std::fprintf(stderr, "%zu steps are left\n", steps.size());
    }
    return steps;
}

} // namespace random_programs
