#include "support/files.hpp"

#include "support/failure.hpp"

#include <polygfx/sdk/posix.hpp>

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <cstring>
#include <filesystem>
#include <optional>

namespace pgfx::tools {
namespace {

namespace fs = std::filesystem;

constexpr int most_links = 40; // As in the kernel.

[[noreturn]] void fail_to(std::string_view verb) {
    fail("can't be {} ({})", verb, std::strerror(errno));
}

sdk::Descriptor open_file(const std::string& path, int flags, std::string_view verb) {
    sdk::Descriptor file(::open(path.c_str(), flags | O_CLOEXEC, 0666));
    if (!file) {
        fail_to(verb);
    }
    return file;
}

void write_all(int descriptor, ByteSpan contents) {
    while (!contents.empty()) {
        const ssize_t written = ::write(descriptor, contents.data(), contents.size());
        if (written >= 0) {
            contents = contents.subspan(written);
        } else if (errno == EAGAIN) {
            pollfd room = {descriptor, POLLOUT};
            ::poll(&room, 1, -1);
        } else if (errno != EINTR) {
            fail_to("written");
        }
    }
}

// The number of one of the process's open files, for a path such as /dev/fd/1.
std::optional<int> descriptor_at(const fs::path& path) {
    const std::string name = path.filename();
    const char* end = name.data() + name.size();
    int number = -1;
    std::error_code absent;
    const bool found = std::from_chars(name.data(), end, number).ptr == end && number >= 0 &&
                       fs::equivalent(path.parent_path(), "/proc/self/fd", absent);
    return found ? std::optional(number) : std::nullopt;
}

// A symbolic link is followed, not replaced, even if nothing is there yet. An open file's is not: it may have no name.
fs::path final_path(fs::path path) {
    std::error_code no_link;
    for (int links = 0; links < most_links && !descriptor_at(path); ++links) {
        const fs::path target = fs::read_symlink(path, no_link);
        if (no_link) {
            break;
        }
        path = path.parent_path() / target;
    }
    return path;
}

std::string partial_path(const std::string& path, int process) {
    return final_path(path).parent_path() / fmt::format(".polygfx-{}.partial", process);
}

void replace_file(const std::string& path, ByteSpan contents) {
    const std::string partial = partial_path(path, ::getpid());
    ::unlink(partial.c_str());
    const sdk::Descriptor file = open_file(partial, O_WRONLY | O_CREAT | O_EXCL, "written");
    try {
        write_all(file.get(), contents);
        if (::rename(partial.c_str(), final_path(path).c_str()) != 0) {
            fail_to("written");
        }
    } catch (...) {
        ::unlink(partial.c_str());
        throw;
    }
}

} // namespace

ByteVector read_file(const std::string& path) {
    const sdk::Descriptor file = open_file(path, O_RDONLY | O_NONBLOCK, "read");
    struct stat status = {};
    if (::fstat(file.get(), &status) != 0) {
        fail_to("read");
    }
    if (!S_ISREG(status.st_mode)) {
        fail("is {}", S_ISDIR(status.st_mode) ? "a folder, not a file" : "not a regular file");
    }
    if (static_cast<uint64_t>(status.st_size) > largest_file_bytes) {
        fail("has {} bytes, and the limit is {}", status.st_size, largest_file_bytes);
    }
    ByteVector contents(status.st_size);
    for (size_t done = 0; done < contents.size();) {
        const ssize_t count = ::read(file.get(), contents.data() + done, contents.size() - done);
        if (count > 0) {
            done += count;
        } else if (count == 0) {
            contents.resize(done);
        } else if (errno != EINTR) {
            fail_to("read");
        }
    }
    return contents;
}

void write_file(const std::string& path, ByteSpan contents) {
    struct stat status = {};
    if (const std::optional<int> descriptor = descriptor_at(final_path(path))) {
        write_all(*descriptor, contents);
    } else if (::stat(path.c_str(), &status) == 0 ? S_ISREG(status.st_mode) : errno == ENOENT) {
        replace_file(path, contents);
    } else {
        write_all(open_file(path, O_WRONLY, "written").get(), contents);
    }
}

bool is_standard_output(const std::string& path) {
    return descriptor_at(final_path(path)) == STDOUT_FILENO;
}

void remove_partial_file(const std::string& path, int process) {
    ::unlink(partial_path(path, process).c_str());
}

} // namespace pgfx::tools
