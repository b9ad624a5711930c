// The process between the program and the backend. It runs none of the backend's code, so it can always end the backend
// when the program ends, and tell the program how the backend ended, whatever the program does with SIGCHLD.
#pragma once

#include <sys/types.h>

namespace pgfx::isolate {

// Forks, and returns in the new process alone. The caller has one thread, and every signal blocked.
void continue_under_warden(pid_t program);

} // namespace pgfx::isolate
