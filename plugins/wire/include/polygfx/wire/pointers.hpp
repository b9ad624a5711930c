// Where descriptors hold pointers. A descriptor is encoded as its bytes with those zeroed, then what they point to.
#pragma once

#include <polygfx/types.h>

#include <concepts>
#include <initializer_list>

namespace pgfx::wire {

// Calls io.text, io.list, io.blob or io.drop for each pointer, in the order of the encoding.
template <class Desc>
void for_each_pointer(Desc& desc, auto& io) {
    if constexpr (std::same_as<Desc, pgfx_buffer_desc> || std::same_as<Desc, pgfx_texture_desc>) {
        io.drop(desc.data);
    } else if constexpr (std::same_as<Desc, pgfx_surface_desc>) {
        io.drop(desc.display);
    } else if constexpr (std::same_as<Desc, pgfx_shader_module_desc>) {
        io.blob(desc.code, desc.size);
    } else if constexpr (std::same_as<Desc, pgfx_shader_stage>) {
        io.text(desc.entry_point);
        io.list(desc.constants, desc.constant_count, desc.constant_stride);
    } else if constexpr (std::same_as<Desc, pgfx_compute_pipeline_desc>) {
        for_each_pointer(desc.compute, io);
    } else if constexpr (std::same_as<Desc, pgfx_render_pipeline_desc>) {
        for (pgfx_shader_stage* stage : {&desc.vertex, &desc.tess_control, &desc.tess_evaluation, &desc.fragment}) {
            for_each_pointer(*stage, io);
        }
    } else if constexpr (requires { desc.entries; }) {
        io.list(desc.entries, desc.entry_count, desc.entry_stride);
    }
    if constexpr (requires { desc.label; }) {
        io.text(desc.label);
    }
}

// Sets every pointer to null.
struct ForgetPointers {
    static void text(const char*& text) { text = nullptr; }
    static void list(auto*& items, uint32_t /*count*/, uint32_t /*stride*/) { items = nullptr; }
    static void blob(const void*& data, uint64_t /*size*/) { data = nullptr; }
    static void drop(auto*& pointer) { pointer = nullptr; }
};

template <class Desc>
Desc without_pointers(Desc desc) {
    ForgetPointers forget;
    for_each_pointer(desc, forget);
    return desc;
}

} // namespace pgfx::wire
