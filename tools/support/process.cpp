#include "support/process.hpp"

#include "support/failure.hpp"

#include <polygfx/sdk/machine.hpp>

#include <dlfcn.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <filesystem>
#include <fstream>

namespace pgfx::tools {
namespace {

double read_clock_ms(clockid_t clock) {
    timespec time = {};
    clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
}

bool& shows_progress() {
    static bool shows = isatty(STDERR_FILENO) != 0;
    return shows;
}

} // namespace

double process_ms() {
    static const double start = read_clock_ms(CLOCK_MONOTONIC) - read_clock_ms(CLOCK_PROCESS_CPUTIME_ID);
    return read_clock_ms(CLOCK_MONOTONIC) - start;
}

double peak_memory_mib() {
    // getrusage would also count the parent's memory, from between fork and exec.
    std::ifstream status("/proc/self/status");
    std::string word;
    while (status >> word && word != "VmHWM:") {
    }
    double kibibytes = 0;
    status >> kibibytes;
    return kibibytes / 1024;
}

size_t processor_count() {
    return sdk::usable_processors();
}

void show_progress(const std::string& text) {
    if (shows_progress()) {
        std::fprintf(stderr, "\r\033[K%s", printable(text).c_str());
    }
}

void hide_progress() {
    shows_progress() = false;
}

void* load_symbol(const char* library, const char* name) {
    void* handle = dlopen(library, RTLD_NOW | RTLD_LOCAL);
    void* symbol = handle != nullptr ? dlsym(handle, name) : nullptr;
    if (symbol == nullptr) {
        fail("{} can't be loaded ({})", library, dlerror());
    }
    return symbol;
}

void become_sibling_program(const std::string& name, const std::vector<std::string>& arguments) {
    const std::string path = std::filesystem::read_symlink("/proc/self/exe").replace_filename(name);
    std::vector<const char*> words = {path.c_str()};
    for (const std::string& argument : arguments) {
        words.push_back(argument.c_str());
    }
    words.push_back(nullptr);
    execv(path.c_str(), const_cast<char* const*>(words.data()));
    fail("{}: can't be run ({})", path, std::strerror(errno));
}

} // namespace pgfx::tools
