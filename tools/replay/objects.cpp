#include "replay/objects.hpp"

#include "support/failure.hpp"

#include <polygfx/cpp/error.hpp>

namespace pgfx::tools::replay {

Objects::~Objects() {
    for (const auto& [captured, entry] : entries_) {
        entry.destroy(device_, entry.id);
    }
}

void Objects::destroy(uint64_t captured) {
    const Entry& entry = find(captured);
    entry.destroy(device_, entry.id);
    entries_.erase(captured);
    mipmap_pipelines.erase(captured);
}

pgfx_texture_desc Objects::describe(pgfx_texture captured) const {
    pgfx_texture_desc desc{};
    check(pgfx_get_texture_desc(device_, (*this)[captured], &desc));
    return desc;
}

pgfx_buffer_desc Objects::describe(pgfx_buffer captured) const {
    pgfx_buffer_desc desc{};
    check(pgfx_get_buffer_desc(device_, (*this)[captured], &desc));
    return desc;
}

void Objects::insert(uint64_t captured, Entry entry) {
    if (!entries_.emplace(captured, entry).second) {
        entry.destroy(device_, entry.id);
        fail("the handle {:#x} is made twice", captured);
    }
}

const Objects::Entry& Objects::find(uint64_t captured) const {
    const auto found = entries_.find(captured);
    if (found == entries_.end()) {
        fail("the handle {:#x} names no living object", captured);
    }
    return found->second;
}

} // namespace pgfx::tools::replay
