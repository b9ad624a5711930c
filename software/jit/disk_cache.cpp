#include "jit/disk_cache.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <link.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <vector>

namespace pgfx::software::jit {

namespace {

struct Header {
    Digest key{};
    Digest checksum{};
};

class File {
public:
    explicit File(int descriptor) : descriptor_(descriptor) {}
    File(const File&) = delete;
    File& operator=(const File&) = delete;
    ~File() {
        if (descriptor_ >= 0) {
            close(descriptor_);
        }
    }

    int get() const { return descriptor_; }
    bool read_all(void* data, size_t size) const { return read(descriptor_, data, size) == static_cast<ssize_t>(size); }
    bool write_all(const void* data, size_t size) const {
        return write(descriptor_, data, size) == static_cast<ssize_t>(size);
    }

private:
    int descriptor_;
};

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

const char* segment_start(const dl_phdr_info& object, const ElfW(Phdr) & segment) {
    return reinterpret_cast<const char*>(object.dlpi_addr + segment.p_vaddr); // NOLINT(performance-no-int-to-ptr)
}

std::string_view find_build_id(std::string_view notes) {
    const auto padded = [](size_t size) { return (size + 3) & ~size_t{3}; };
    while (notes.size() >= sizeof(ElfW(Nhdr))) {
        ElfW(Nhdr) note{};
        std::memcpy(&note, notes.data(), sizeof note);
        const size_t contents = sizeof note + padded(note.n_namesz);
        const size_t end = contents + padded(note.n_descsz);
        if (end > notes.size()) {
            break;
        }
        if (note.n_type == NT_GNU_BUILD_ID) {
            return notes.substr(contents, note.n_descsz);
        }
        notes.remove_prefix(end);
    }
    return {};
}

// It must not allocate: an exception that passes through the dynamic linker needs memory too, or ends the process.
int read_own_build_id(dl_phdr_info* object, size_t /*size*/, void* result) {
    const size_t count = object->dlpi_phnum;
    const auto* own_code = reinterpret_cast<const char*>(&read_own_build_id);
    const bool is_own = std::any_of(object->dlpi_phdr, object->dlpi_phdr + count, [&](const ElfW(Phdr) & segment) {
        const char* start = segment_start(*object, segment);
        return segment.p_type == PT_LOAD && own_code >= start && own_code < start + segment.p_memsz;
    });
    auto& id = *static_cast<std::string_view*>(result);
    for (size_t index = 0; is_own && index < count && id.empty(); ++index) {
        const ElfW(Phdr)& segment = object->dlpi_phdr[index];
        if (segment.p_type == PT_NOTE) {
            id = find_build_id({segment_start(*object, segment), segment.p_memsz});
        }
    }
    return is_own ? 1 : 0;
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

std::string build_id() {
    std::string_view id;
    dl_iterate_phdr(read_own_build_id, &id);
    return std::string(id);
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
    const File file(open((folder_ + '/' + to_hex(key)).c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
    struct stat status{};
    Header header;
    if (fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode) || !is_private(status) ||
        static_cast<uint64_t>(status.st_size) > limit_ || static_cast<size_t>(status.st_size) < sizeof header ||
        !file.read_all(&header, sizeof header) || header.key != key) {
        return std::nullopt;
    }
    std::string contents(status.st_size - sizeof header, '\0');
    if (!file.read_all(contents.data(), contents.size()) || digest_of(contents) != header.checksum) {
        return std::nullopt;
    }
    futimens(file.get(), nullptr);
    return contents;
}

void DiskCache::store(const Digest& key, std::string_view contents) {
    // The folder is listed at the first store, and again whenever this much has been added.
    const uint64_t slack = limit_ / 8;
    const uint64_t size = sizeof(Header) + contents.size();
    if (folder_.empty() || size > slack || !make_private_folder(folder_)) {
        return;
    }
    if (written_since_trim_.fetch_add(size) + size > slack) {
        written_since_trim_ = size;
        trim(folder_, limit_ - slack);
    }
    const std::string path = folder_ + '/' + to_hex(key);
    std::string temporary = path + ".XXXXXX";
    const File file(mkostemp(temporary.data(), O_CLOEXEC));
    if (file.get() < 0) {
        return;
    }
    const Header header{key, digest_of(contents)};
    if (!file.write_all(&header, sizeof header) || !file.write_all(contents.data(), contents.size()) ||
        rename(temporary.c_str(), path.c_str()) != 0) {
        unlink(temporary.c_str());
    }
}

} // namespace pgfx::software::jit
