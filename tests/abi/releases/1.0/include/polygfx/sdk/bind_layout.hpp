// A bind group layout, for a backend that keeps a group as the flat list of entries that it was given.
#pragma once

#include <polygfx/bindings.h>

#include <vector>

namespace pgfx::sdk {

struct BindLayout {
    explicit BindLayout(const pgfx_bind_group_layout_desc& desc)
        : bindings(desc.entries, desc.entries + desc.entry_count) {}

    // Where a binding's first element is among a group's entries.
    [[nodiscard]] uint32_t first_entry(uint32_t binding) const {
        uint32_t position = 0;
        for (const pgfx_layout_entry& entry : bindings) {
            position += entry.binding < binding ? entry.count : 0;
        }
        return position;
    }

    std::vector<pgfx_layout_entry> bindings;
};

} // namespace pgfx::sdk
