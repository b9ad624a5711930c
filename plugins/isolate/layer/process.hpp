// The child, as a process: its start and its end.
#pragma once

#include "common/descriptor.hpp"

namespace pgfx::isolate {

class Process {
public:
    // Starts polygfx-isolate from the layer's folder. Throws sdk::Error.
    Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process() { end(); }

    int control() const { return control_.get(); }

    // Hangs up, which wakes whoever polls the control socket and has the backend killed, and reaps the child.
    void end() noexcept;

private:
    Descriptor control_;
    pid_t id_ = 0;
};

// Such as "was ended by SIGSEGV (Segmentation fault)", from what waitpid gave.
std::string describe_end(int status);

} // namespace pgfx::isolate
