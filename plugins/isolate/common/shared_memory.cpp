#include "common/shared_memory.hpp"

#include <polygfx/sdk/regions.hpp>

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>

namespace pgfx::isolate {
namespace {

constexpr uint64_t size_step = 64 << 10;

// More than this is kept only while a good part of it is used.
constexpr uint64_t most_idle_bytes = 64 << 20;

// Growing a file past the process's limit would raise SIGXFSZ.
bool allocate(const Descriptor& file, uint64_t size) {
    if (rlimit limit{}; getrlimit(RLIMIT_FSIZE, &limit) == 0 && size > limit.rlim_cur) {
        errno = EFBIG;
        return false;
    }
    // In pieces, since a signal undoes the whole of a call, and a profiler's might never let a long one finish.
    constexpr uint64_t piece = 1 << 20;
    for (uint64_t done = 0; done < size; done += piece) {
        const auto length = static_cast<off_t>(std::min(piece, size - done));
        if (TEMP_FAILURE_RETRY(fallocate(file.get(), 0, static_cast<off_t>(done), length)) != 0) {
            return false;
        }
    }
    return true;
}

} // namespace

void SharedMemory::reserve(uint64_t size) {
    if (size <= bytes_.size() && (bytes_.size() <= most_idle_bytes || size >= bytes_.size() / 4)) {
        return;
    }
    release();
    const uint64_t roomy = sdk::align_up(size + std::min(size / 2, most_idle_bytes / 4), size_step);
    Descriptor file = adopt(memfd_create("polygfx-isolate", MFD_CLOEXEC | MFD_ALLOW_SEALING));
    if (!file || !allocate(file, roomy) ||
        fcntl(file.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0) {
        throw_exhausted(std::to_string(roomy) + " bytes can't be shared with the backend's process");
    }
    map(file);
    new_file_ = std::move(file);
}

void SharedMemory::map(const Descriptor& file) {
    release();
    struct stat status{};
    void* address = fstat(file.get(), &status) == 0 ? mmap(nullptr, status.st_size, PROT_READ | PROT_WRITE,
                                                           MAP_SHARED | MAP_POPULATE, file.get(), 0)
                                                    : MAP_FAILED;
    if (address == MAP_FAILED) {
        throw_exhausted(std::to_string(status.st_size) + " bytes of shared memory can't be mapped");
    }
    bytes_ = {static_cast<std::byte*>(address), static_cast<size_t>(status.st_size)};
}

void SharedMemory::release() {
    if (!bytes_.empty()) {
        munmap(bytes_.data(), bytes_.size());
    }
    bytes_ = {};
    new_file_ = {};
}

} // namespace pgfx::isolate
