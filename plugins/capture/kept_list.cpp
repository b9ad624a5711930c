#include "kept_list.hpp"

#include <algorithm>
#include <cstring>

namespace pgfx::capture {
namespace {

// What is compared at a time. A patch costs 48 bytes.
constexpr size_t grain = 1024;
constexpr size_t least_kept = 4 * grain;

// The end of the run of grains from `begin` that all differ, or all don't.
size_t end_of_run(wire::Bytes kept, wire::Bytes given, size_t begin, bool differing) {
    size_t end = begin;
    while (end < given.size()) {
        const size_t size = std::min(grain, given.size() - end);
        const bool differs = end + size > kept.size() || std::memcmp(&kept[end], &given[end], size) != 0;
        if (differs != differing) {
            break;
        }
        end += size;
    }
    return end;
}

} // namespace

void KeptList::update(const pgfx_command_list& list, const std::function<void(const wire::Patch&)>& emit) {
    given_ = wire::parts_of(list);
    for (size_t index = 0; index < given_.size(); ++index) {
        wire::Bytes& given = given_[index];
        std::vector<std::byte>& kept = kept_[index];
        if (given.size() < least_kept || given.size() > wire::place_limit) {
            given = {};
        }
        for (size_t end = 0, begin = 0; (begin = end_of_run(kept, given, end, false)) != given.size();) {
            end = end_of_run(kept, given, begin, true);
            const wire::Patch patch{index + 1, begin, given.subspan(begin, end - begin)};
            wire::apply(patch, kept);
            emit(patch);
        }
    }
}

uint64_t KeptList::place(wire::Bytes bulk) {
    for (size_t index = 0; index < given_.size(); ++index) {
        if (given_[index].data() == bulk.data() && given_[index].size() == bulk.size()) {
            return index + 1;
        }
    }
    return 0;
}

} // namespace pgfx::capture
