// What the suite needs from the operating system.
#pragma once

#include "support/basics.hpp"

namespace conformance {

// A fork of this process. It is killed when its owner or its parent goes.
class ChildProcess {
public:
    // The child runs `body` and exits with status 0, or with 1 if that throws. Exit handlers don't run.
    explicit ChildProcess(FunctionRef<void()> body);
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess();

    // Says how it ended, unless that was with status 0.
    std::string wait();

private:
    int id_;
};

// Replaces this process with a fresh run of the same program.
[[noreturn]] void restart_with(std::vector<std::string> arguments);

// This process's use of each, now.
double used_mebibytes();
int thread_count();
int open_file_count();

} // namespace conformance
