#include "output_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <filesystem>
#include <system_error>
#include <utility>

namespace pgfx::capture {
namespace {

[[noreturn]] void throw_errno() {
    throw std::system_error(errno, std::generic_category());
}

// "bug.pgfx" gives "bug.1.pgfx".
std::string numbered(const std::filesystem::path& path, uint64_t number) {
    return std::filesystem::path(path).replace_extension(std::to_string(number) + path.extension().string());
}

} // namespace

OutputFile::OutputFile(std::string path, const sdk::Log& log) : path_(std::move(path)) {
    try {
        while (try_open(path_, 0)) {
            if (!regular_ || empty_) {
                return;
            }
            log.warning("capture_moved_aside", {{"file", path_.c_str()}, {"to", move_aside().c_str()}});
            release();
        }
        const std::string wanted = path_;
        take_numbered_name();
        log.warning("capture_file_in_use", {{"file", wanted.c_str()}, {"using", path_.c_str()}});
    } catch (...) {
        release();
        throw;
    }
}

OutputFile::~OutputFile() {
    release();
}

// False if the file is another capture's.
bool OutputFile::try_open(const std::string& path, int flags) {
    descriptor_ = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0666);
    if (descriptor_ < 0 && errno == EEXIST) {
        return false;
    }
    if (descriptor_ < 0) {
        throw_errno();
    }
    const bool taken = flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    struct stat status{};
    if (fstat(descriptor_, &status) != 0) {
        throw_errno();
    }
    if (taken && !S_ISCHR(status.st_mode)) {
        release();
        return false;
    }
    regular_ = S_ISREG(status.st_mode);
    empty_ = status.st_size == 0;
    return true;
}

// A child of fork shares the lock, so closing alone might not end it.
void OutputFile::release() {
    if (descriptor_ >= 0) {
        flock(descriptor_, LOCK_UN);
        close(std::exchange(descriptor_, -1));
    }
}

void OutputFile::take_numbered_name() {
    uint64_t number = 1;
    while (!try_open(numbered(path_, number), O_EXCL)) {
        ++number;
    }
    path_ = numbered(path_, number);
}

// The new name is made first, since a plain rename would replace what has it.
std::string OutputFile::move_aside() const {
    // Renaming would take the link away and leave the file, and the link may be /dev/stdout.
    if (std::filesystem::is_symlink(path_)) {
        throw std::system_error(std::make_error_code(std::errc::file_exists), "it links to a file that is not empty");
    }
    for (uint64_t number = 1;; ++number) {
        std::string name = numbered(path_, number);
        const int placeholder = open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (placeholder < 0 && errno == EEXIST) {
            continue;
        }
        if (placeholder < 0 || close(placeholder) != 0 || std::rename(path_.c_str(), name.c_str()) != 0) {
            throw_errno();
        }
        return name;
    }
}

bool OutputFile::can_reach(uint64_t size) const {
    rlimit limit{};
    return regular_ && getrlimit(RLIMIT_FSIZE, &limit) == 0 && size <= limit.rlim_cur;
}

void OutputFile::write(uint64_t offset, wire::Bytes first, wire::Bytes second) const {
    while (!first.empty() || !second.empty()) {
        const std::array<iovec, 2> parts = {{{const_cast<std::byte*>(first.data()), first.size()},
                                             {const_cast<std::byte*>(second.data()), second.size()}}};
        const ssize_t result = regular_ ? pwritev(descriptor_, parts.data(), parts.size(), static_cast<off_t>(offset))
                                        : writev(descriptor_, parts.data(), parts.size());
        if (result < 0 && errno != EINTR) {
            throw_errno();
        }
        const auto written = static_cast<size_t>(std::max<ssize_t>(result, 0));
        const size_t of_first = std::min(written, first.size());
        first = first.subspan(of_first);
        second = second.subspan(written - of_first);
        offset += written;
    }
}

void OutputFile::truncate(uint64_t size) const {
    if (ftruncate(descriptor_, static_cast<off_t>(size)) != 0) {
        throw_errno();
    }
}

} // namespace pgfx::capture
