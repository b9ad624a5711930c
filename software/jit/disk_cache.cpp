#include "jit/disk_cache.hpp"

#include <polygfx/sdk/posix.hpp>

#include <dirent.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <vector>

namespace pgfx::software::jit {

namespace {

struct Header {
    Digest key{};
    Digest checksum{};
};

bool read_all(const sdk::Descriptor& file, void* data, size_t size) {
    return read(file.get(), data, size) == static_cast<ssize_t>(size);
}

bool write_all(const sdk::Descriptor& file, const void* data, size_t size) {
    return write(file.get(), data, size) == static_cast<ssize_t>(size);
}

/// A write past `ulimit -f` raises a signal that ends the process.
bool may_write_file(uint64_t size) {
    rlimit limit{};
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && size <= limit.rlim_cur;
}

/// What is in the cache gets run, so nobody else may have been able to put it there.
bool is_private(const struct stat& status) {
    return status.st_uid == geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

bool make_private_folder(const std::string& folder) {
    for (size_t end = 0; end != std::string::npos;) {
        end = folder.find('/', end + 1);
        mkdir(folder.substr(0, end).c_str(), S_IRWXU);
    }
    struct stat status{};
    return stat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && is_private(status);
}

/// Removes the entries used longest ago, until no more than `limit` bytes are left.
void trim(const std::string& folder, uint64_t limit) {
    struct Entry {
        std::pair<int64_t, int64_t> used;
        uint64_t size;
        std::string name;
    };
    const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(folder.c_str()), closedir);
    if (!listing) {
        return;
    }
    std::vector<Entry> entries;
    while (const dirent* entry = readdir(listing.get())) {
        struct stat status{};
        if (fstatat(dirfd(listing.get()), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
            S_ISREG(status.st_mode)) {
            entries.push_back({{status.st_mtim.tv_sec, status.st_mtim.tv_nsec},
                               static_cast<uint64_t>(status.st_size),
                               entry->d_name});
        }
    }
    std::ranges::sort(entries, std::greater(), &Entry::used);
    uint64_t total = 0;
    for (const Entry& entry : entries) {
        total += entry.size;
        if (total > limit) {
            unlinkat(dirfd(listing.get()), entry.name.c_str(), 0);
        }
    }
}

} // namespace

Digest digest_of(std::string_view bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return {hash.high64, hash.low64};
}

std::string to_hex(const Digest& digest) {
    std::array<char, 33> text{};
    std::snprintf(text.data(), text.size(), "%016" PRIx64 "%016" PRIx64, digest[0], digest[1]);
    return text.data();
}

std::string default_cache_folder() {
    // The XDG specification says to ignore a relative path.
    if (const char* cache = secure_getenv("XDG_CACHE_HOME"); cache != nullptr && cache[0] == '/') {
        return std::string(cache) + "/polygfx/software";
    }
    if (const char* home = secure_getenv("HOME"); home != nullptr && home[0] == '/' && access(home, F_OK) == 0) {
        return std::string(home) + "/.cache/polygfx/software";
    }
    return {};
}

DiskCache::DiskCache(std::string folder, uint64_t limit)
    : folder_(std::move(folder)), limit_(limit), written_since_trim_(limit) {}

std::optional<std::string> DiskCache::load(const Digest& key) const {
    if (folder_.empty()) {
        return std::nullopt;
    }
    const sdk::Descriptor file(
        open((folder_ + '/' + to_hex(key)).c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
    struct stat status{};
    Header header;
    if (fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode) || !is_private(status) ||
        static_cast<uint64_t>(status.st_size) > limit_ || static_cast<size_t>(status.st_size) < sizeof header ||
        !read_all(file, &header, sizeof header) || header.key != key) {
        return std::nullopt;
    }
    std::string contents(status.st_size - sizeof header, '\0');
    if (!read_all(file, contents.data(), contents.size()) || digest_of(contents) != header.checksum) {
        return std::nullopt;
    }
    futimens(file.get(), nullptr);
    return contents;
}

void DiskCache::store(const Digest& key, std::string_view contents) {
    // The folder is listed at the first store, and again whenever this much has been added.
    const uint64_t slack = limit_ / 8;
    const uint64_t size = sizeof(Header) + contents.size();
    if (folder_.empty() || size > slack || !may_write_file(size) || !make_private_folder(folder_)) {
        return;
    }
    if (written_since_trim_.fetch_add(size) + size > slack) {
        written_since_trim_ = size;
        trim(folder_, limit_ - slack);
    }
    const std::string path = folder_ + '/' + to_hex(key);
    std::string temporary = path + ".XXXXXX";
    const sdk::Descriptor file(mkostemp(temporary.data(), O_CLOEXEC));
    if (!file) {
        return;
    }
    const Header header{key, digest_of(contents)};
    if (!write_all(file, &header, sizeof header) || !write_all(file, contents.data(), contents.size()) ||
        rename(temporary.c_str(), path.c_str()) != 0) {
        unlink(temporary.c_str());
    }
}

} // namespace pgfx::software::jit
