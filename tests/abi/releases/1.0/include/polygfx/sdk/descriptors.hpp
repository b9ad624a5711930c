// The lists inside descriptors, as spans, and the passing of structs whose size depends on the version.
#pragma once

#include <polygfx/types.h>

#include <algorithm>
#include <cstring>
#include <span>

namespace pgfx::sdk {

// A struct of `size` bytes from another version, with zero in the fields that it lacks.
template <class Struct>
Struct widen(const Struct* source, size_t size) {
    Struct whole{};
    std::memcpy(&whole, source, std::min(size, sizeof whole));
    return whole;
}

// Writes `value` to a struct of `size` bytes from another version, with zero in the fields that we lack.
template <class Struct>
void write_sized(Struct* destination, size_t size, const Struct& value) {
    std::memset(destination, 0, size);
    std::memcpy(destination, &value, std::min(size, sizeof value));
}

inline std::span<const pgfx_layout_entry> entries(const pgfx_bind_group_layout_desc& desc) {
    return {desc.entries, desc.entry_count};
}

inline std::span<const pgfx_bind_entry> entries(const pgfx_bind_group_desc& desc) {
    return {desc.entries, desc.entry_count};
}

inline std::span<const pgfx_constant> constants(const pgfx_shader_stage& stage) {
    return {stage.constants, stage.constant_count};
}

inline std::span<const uint32_t> words(const pgfx_shader_module_desc& desc) {
    return {static_cast<const uint32_t*>(desc.code), static_cast<size_t>(desc.size / sizeof(uint32_t))};
}

} // namespace pgfx::sdk
