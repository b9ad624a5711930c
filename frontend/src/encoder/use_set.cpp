#include "encoder/use_set.hpp"

#include "core/byte_buffer.hpp"
#include "core/errors.hpp"

#include <bit>

namespace pgfx::frontend {
namespace {

// By the bit of pgfx_access.
constexpr const char* access_names[] = {"indirect arguments",
                                        "an index buffer",
                                        "a vertex buffer",
                                        "a uniform buffer",
                                        "a sampled resource",
                                        "read-only storage",
                                        "writable storage",
                                        "a read-only attachment",
                                        "an attachment",
                                        "a resolve target",
                                        "the source of a copy",
                                        "the destination of a copy",
                                        "a query"};

bool overlap(uint32_t first, uint32_t count, uint32_t other_first, uint32_t other_count) {
    return first < other_first + other_count && other_first < first + count;
}

// Both are uses of one resource.
bool conflict(const pgfx_use& one, const pgfx_use& other) {
    const pgfx_access both = one.access | other.access;
    if ((both & PGFX_ACCESS_WRITES) == 0 || both == PGFX_ACCESS_STORAGE_WRITE) {
        return false;
    }
    if (one.kind == PGFX_RESOURCE_BUFFER) {
        return true;
    }
    const bool levels = one.kind == PGFX_RESOURCE_QUERY_SET ||
                        overlap(one.first_level, one.level_count, other.first_level, other.level_count);
    return one.aspect == other.aspect && levels &&
           overlap(one.first_layer, one.layer_count, other.first_layer, other.layer_count);
}

// Makes `known` cover `added` too, if one use can say both.
bool absorb(pgfx_use& known, const pgfx_use& added) {
    if (known.kind == PGFX_RESOURCE_QUERY_SET) {
        const bool follows = known.first_layer + known.layer_count == added.first_layer;
        known.layer_count += follows ? added.layer_count : 0;
        return follows;
    }
    const bool same_range = known.aspect == added.aspect && known.first_level == added.first_level &&
                            known.level_count == added.level_count && known.first_layer == added.first_layer &&
                            known.layer_count == added.layer_count;
    if (same_range) {
        known.access |= added.access;
        known.stages |= added.stages;
    }
    return same_range;
}

[[noreturn]] void refuse_hazard(const Use& earlier, const Use& later, const char* scope) {
    std::string subject = later.effect.resource->name();
    if (later.listed.kind == PGFX_RESOURCE_TEXTURE) {
        subject =
            fmt::format("level {}, layer {} of {}", std::max(earlier.listed.first_level, later.listed.first_level),
                        std::max(earlier.listed.first_layer, later.listed.first_layer), subject);
    }
    refuse(ErrorId::hazard, "{} can't be both {} and {} in {}", subject,
           access_names[std::countr_zero(earlier.listed.access)], access_names[std::countr_zero(later.listed.access)],
           scope);
}

} // namespace

void require_no_hazard(std::span<const Use> uses, const char* scope) {
    for (const Use& writer : uses) {
        if (!writer.writes()) {
            continue;
        }
        for (const Use& other : uses) {
            if (&other != &writer && other.listed.resource == writer.listed.resource &&
                conflict(writer.listed, other.listed)) {
                refuse_hazard(writer, other, scope);
            }
        }
    }
}

const Use* UseSet::find_conflict(const Use& use) const {
    for (uint32_t index = first_.find(use.listed.resource); index != IdMap::absent; index = next_[index]) {
        if (conflict(uses_[index].listed, use.listed)) {
            return &uses_[index];
        }
    }
    return nullptr;
}

void UseSet::add_checked(std::span<const Use> uses, const char* scope) {
    for (const Use& use : uses) {
        if (const Use* earlier = find_conflict(use)) {
            refuse_hazard(*earlier, use, scope);
        }
    }
    add(uses);
}

void UseSet::add(std::span<const Use> uses) {
    first_.reserve_more(uses.size());
    reserve_more(uses_, uses.size());
    reserve_more(next_, uses.size());
    for (const Use& use : uses) {
        merge(use);
    }
}

void UseSet::merge(const Use& use) {
    uint32_t last = IdMap::absent;
    for (uint32_t index = first_.find(use.listed.resource); index != IdMap::absent; index = next_[index]) {
        if (absorb(uses_[index].listed, use.listed)) {
            return;
        }
        last = index;
    }
    const auto index = static_cast<uint32_t>(uses_.size());
    if (last == IdMap::absent) {
        first_.insert(use.listed.resource, index);
    } else {
        next_[last] = index;
    }
    uses_.push_back(use);
    next_.push_back(IdMap::absent);
}

void UseSet::clear() {
    first_.clear();
    uses_.clear();
    next_.clear();
}

bool UseSet::writes(const Resource& resource) const {
    for (uint32_t index = first_use(resource); index != IdMap::absent; index = next_[index]) {
        if (uses_[index].writes()) {
            return true;
        }
    }
    return false;
}

} // namespace pgfx::frontend
