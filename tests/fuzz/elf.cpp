// The check that a plugin's file gets before the dynamic linker sees it. The file is never loaded.
#include "fuzz.hpp"

#include <polygfx/loader/registry.hpp>

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

using namespace pgfx::fuzz;

namespace {

template <class Value>
Value read_at(std::string_view file, uint64_t offset) {
    expect(offset <= file.size() && sizeof(Value) <= file.size() - offset, "an accepted file holds its headers");
    Value value{};
    std::memcpy(&value, &file[offset], sizeof value);
    return value;
}

// The linker maps segments without asking, and touching one past the file's end raises SIGBUS.
void expect_whole(std::string_view file) {
    const auto header = read_at<ElfW(Ehdr)>(file, 0);
    expect(file.starts_with(ELFMAG) && header.e_type == ET_DYN, "an accepted file is a shared object");
    for (uint64_t index = 0; index < header.e_phnum; ++index) {
        const auto segment = read_at<ElfW(Phdr)>(file, header.e_phoff + index * header.e_phentsize);
        expect(segment.p_filesz == 0 || __uint128_t{segment.p_offset} + segment.p_filesz <= file.size(),
               "an accepted file holds its segments");
    }
}

} // namespace

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    static const int file = memfd_create("plugin", MFD_CLOEXEC);
    expect(ftruncate(file, 0) == 0 && pwrite(file, data, size, 0) == static_cast<ssize_t>(size), "the file is written");
    try {
        pgfx::loader::check_elf("/proc/self/fd/" + std::to_string(file));
        expect_whole(as_text(data, size));
    } catch (const pgfx::loader::Error& error) {
        expect(std::string_view(error.reason()) != "unreadable_file", "a readable file is refused for what it holds");
    }
    return 0;
}
