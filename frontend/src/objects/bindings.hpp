// Bind groups and their layouts.
#pragma once

#include "objects/use.hpp"

#include <array>
#include <cstring>
#include <span>

namespace pgfx::frontend {

class Backend;
class Checker;

// The facts about a pgfx_binding_kind.
struct BindingKind {
    const char* name;
    pgfx_buffer_usage buffer_usage;   // Zero if it holds no buffer.
    pgfx_texture_usage texture_usage; // Likewise.
    bool has_sampler;
    pgfx_features storage_feature; // Zero if it is not a storage kind.

    bool is_block() const { return (buffer_usage & (PGFX_BUFFER_UNIFORM | PGFX_BUFFER_STORAGE)) != 0; }
    bool has_texels() const { return texture_usage != 0 || (buffer_usage != 0 && !is_block()); }
    bool is_storage() const { return storage_feature != 0; }
};

const BindingKind& describe(pgfx_binding_kind kind);

pgfx_stages allowed_stages(const Backend& backend, pgfx_binding_kind kind);

// Of one bit of pgfx_stages.
const char* stage_name(pgfx_stages stage);

struct BindGroupLayout : Object {
    using Handle = pgfx_bind_group_layout;
    static constexpr Kind kind = Kind::bind_group_layout;

    bool equals(const BindGroupLayout& other) const {
        return this == &other || (entries.size() == other.entries.size() &&
                                  (entries.empty() || std::memcmp(entries.data(), other.entries.data(),
                                                                  entries.size() * sizeof entries[0]) == 0));
    }

    pgfx_bind_group_layout_desc desc{};
    std::vector<pgfx_layout_entry> entries; // In order of binding.
};

// Validates the entries, resolves their defaults and sorts them.
void resolve_layout_entries(const Checker& checker, std::vector<pgfx_layout_entry>& entries);

// Refuses more bindings of a kind in one stage, or more dynamic offsets, than a pipeline may have.
void check_binding_limits(const Checker& checker, std::span<const pgfx_layout_entry> entries);

// Null if the sorted entries have no such binding.
const pgfx_layout_entry* find_entry(std::span<const pgfx_layout_entry> entries, uint32_t binding);

// What a draw must know about the elements of one binding. A flag is set if it is true of any of them.
struct Bound {
    enum Trait : uint32_t {
        integer = 1U << 0,
        not_depth = 1U << 1,
        linear_sampler = 1U << 2, // Without comparison: any depth format may be compared and then filtered.
        border_sampler = 1U << 3,
        comparing_sampler = 1U << 4,
        plain_sampler = 1U << 5,
    };

    uint64_t least_bytes = UINT64_MAX;
    FormatSet formats = 0;
    uint32_t traits = 0;
};

struct BindGroup : Object {
    using Handle = pgfx_bind_group;
    static constexpr Kind kind = Kind::bind_group;

    struct Dynamic {
        uint64_t most_offset;
        const pgfx_bind_entry* entry;
        const Buffer* buffer;
    };

    pgfx_bind_group_desc desc{};
    std::vector<pgfx_bind_entry> entries;
    Ref<BindGroupLayout> layout;
    std::vector<Ref<Object>> held;
    std::vector<Bound> bound; // Beside the layout's entries.
    std::vector<Dynamic> dynamic;
    std::vector<Use> render_uses; // Of the bindings that are visible to a render pipeline's stages.
    std::vector<Use> compute_uses;
};

} // namespace pgfx::frontend
