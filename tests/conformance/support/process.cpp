#include "support/process.hpp"

#include <dirent.h>
#include <malloc.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <system_error>

#ifdef POLYGFX_SANITIZED
#include <sanitizer/allocator_interface.h>
#endif

namespace conformance {
namespace {

int count_entries(const char* path) {
    DIR* folder = opendir(path);
    if (folder == nullptr) {
        throw std::system_error(errno, std::generic_category(), text("cannot list ", path));
    }
    int count = 0;
    while (const dirent* entry = readdir(folder)) {
        count += entry->d_name[0] != '.' ? 1 : 0;
    }
    closedir(folder);
    return count;
}

} // namespace

ChildProcess::ChildProcess(FunctionRef<void()> body) {
    std::fflush(nullptr); // Or the child would write the same buffered text again.
    id_ = fork();
    if (id_ < 0) {
        throw std::system_error(errno, std::generic_category(), "cannot start a process");
    }
    if (id_ != 0) {
        return;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    try {
        body();
        _exit(0);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
    } catch (...) {
        std::fputs("an unknown exception\n", stderr);
    }
    _exit(1);
}

ChildProcess::~ChildProcess() {
    if (id_ > 0) {
        kill(id_, SIGKILL);
        wait();
    }
}

std::string ChildProcess::wait() {
    int status = 0;
    while (id_ > 0 && waitpid(id_, &status, 0) < 0 && errno == EINTR) {
    }
    id_ = 0;
    if (WIFSIGNALED(status)) {
        return text("the process crashed: ", strsignal(WTERMSIG(status)));
    }
    return WEXITSTATUS(status) == 0 ? "" : text("the process exited with status ", WEXITSTATUS(status));
}

void restart_with(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "/proc/self/exe");
    std::vector<char*> pointers(arguments.size() + 1);
    for (size_t index = 0; index < arguments.size(); ++index) {
        pointers[index] = arguments[index].data();
    }
    execv(arguments[0].c_str(), pointers.data());
    throw std::system_error(errno, std::generic_category(), "cannot start the program again");
}

double used_mebibytes() {
#ifdef POLYGFX_SANITIZED
    // Most resident pages are then the sanitizer's own, but it counts the heap to the byte.
    return static_cast<double>(__sanitizer_get_current_allocated_bytes()) / (1 << 20);
#else
    malloc_trim(0); // Freed memory that the allocator keeps is nobody's leak.
    std::ifstream counts("/proc/self/statm");
    double mapped_pages = 0;
    double resident_pages = 0;
    if (!(counts >> mapped_pages >> resident_pages)) {
        throw std::runtime_error("cannot read /proc/self/statm");
    }
    return resident_pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / (1 << 20);
#endif
}

int thread_count() {
    return count_entries("/proc/self/task");
}

int open_file_count() {
    return count_entries("/proc/self/fd");
}

} // namespace conformance
