#include "support/files.hpp"

#include "support/failure.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

namespace pgfx::tools {
namespace {

[[noreturn]] void fail_to(std::string_view verb) {
    fail("can't be {} ({})", verb, std::strerror(errno));
}

class Descriptor {
public:
    Descriptor(const std::string& path, int flags, std::string_view verb)
        : number_(::open(path.c_str(), flags | O_CLOEXEC, 0666)) {
        if (number_ < 0) {
            fail_to(verb);
        }
    }
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { ::close(number_); }

    int number() const { return number_; }

private:
    int number_;
};

void write_all(const Descriptor& file, ByteSpan contents) {
    while (!contents.empty()) {
        const ssize_t written = ::write(file.number(), contents.data(), contents.size());
        if (written >= 0) {
            contents = contents.subspan(written);
        } else if (errno != EINTR) {
            fail_to("written");
        }
    }
}

// A symbolic link is followed, not replaced.
std::filesystem::path final_path(const std::string& path) {
    std::error_code error;
    const std::filesystem::path resolved = std::filesystem::canonical(path, error);
    return error ? std::filesystem::path(path) : resolved;
}

std::string partial_path(const std::string& path, int process) {
    return final_path(path).parent_path() / fmt::format(".polygfx-{}.partial", process);
}

} // namespace

ByteVector read_file(const std::string& path) {
    const Descriptor file(path, O_RDONLY | O_NONBLOCK, "read");
    struct stat status = {};
    if (::fstat(file.number(), &status) != 0) {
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
        const ssize_t count = ::read(file.number(), contents.data() + done, contents.size() - done);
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
    if (::stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode)) {
        write_all(Descriptor(path, O_WRONLY, "written"), contents);
        return;
    }
    const std::string partial = partial_path(path, ::getpid());
    remove_partial_file(path, ::getpid());
    const Descriptor file(partial, O_WRONLY | O_CREAT | O_EXCL, "written");
    try {
        write_all(file, contents);
        if (::rename(partial.c_str(), final_path(path).c_str()) != 0) {
            fail_to("written");
        }
    } catch (...) {
        ::unlink(partial.c_str());
        throw;
    }
}

void remove_partial_file(const std::string& path, int process) {
    ::unlink(partial_path(path, process).c_str());
}

} // namespace pgfx::tools
