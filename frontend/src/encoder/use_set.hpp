// The uses of one scope, merged as backends are promised them, and the rule on hazards.
#pragma once

#include "core/id_map.hpp"
#include "objects/use.hpp"

#include <span>

namespace pgfx::frontend {

class UseSet {
public:
    // Refuses, and adds none, if with the earlier uses something that is written would have two kinds of use. `scope`
    // is "a dispatch" or the like.
    void add_checked(std::span<const Use> uses, const char* scope);

    // For uses that need not be at peace with each other.
    void add(std::span<const Use> uses);

    void clear();

    // In the order in which they were first added.
    std::span<const Use> uses() const { return uses_; }

    // The index of the resource's first use; more than any index if it has none.
    uint32_t first_use(const Resource& resource) const { return first_.find(resource.id); }

    bool writes(const Resource& resource) const;

    // An earlier use that rules this one out, or null.
    const Use* find_conflict(const Use& use) const;

private:
    void merge(const Use& use);

    IdMap first_;
    std::vector<Use> uses_;
    std::vector<uint32_t> next_; // Beside the uses: the next one of the same resource.
};

// Refuses uses that conflict among themselves.
void require_no_hazard(std::span<const Use> uses, const char* scope);

} // namespace pgfx::frontend
