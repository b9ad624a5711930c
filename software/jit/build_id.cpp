#include "jit/build_id.hpp"

#include <link.h>

#include <algorithm>
#include <cstring>
#include <string_view>

namespace pgfx::software::jit {

namespace {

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

std::string build_id() {
    std::string_view id;
    dl_iterate_phdr(read_own_build_id, &id);
    return std::string(id);
}

} // namespace pgfx::software::jit
