// A device's objects, by handle. They are held by pointer, so that a slot can be used again while its last object
// still waits for the context's thread to destroy it.
#pragma once

#include "bindings.hpp"
#include "pipeline.hpp"
#include "query_set.hpp"

#include <polygfx/sdk/bind_layout.hpp>
#include <polygfx/sdk/slot_table.hpp>

namespace pgfx::opengl {

template <class Handle, class Object>
class Table {
public:
    // The slot comes first, so that nothing can fail once the object exists: only one thread may destroy it.
    template <class... Arguments>
    void emplace(Handle handle, Arguments&&... arguments) {
        Slot& slot = slots_.emplace(handle);
        try {
            slot.owner = std::make_unique<Object>(std::forward<Arguments>(arguments)...);
        } catch (...) {
            slots_.erase(handle);
            throw;
        }
        slot.object = slot.owner.get();
    }

    // Gives a handle to an object that has another owner.
    void lend(Handle handle, Object& object) { slots_.emplace(handle, Slot{&object}); }

    // Null if it was lent.
    std::unique_ptr<Object> take(Handle handle) {
        std::unique_ptr<Object> object = std::move(slots_[handle].owner);
        slots_.erase(handle);
        return object;
    }

    Object& operator[](Handle handle) const { return *slots_[handle].object; }
    // Null for the zero handle.
    [[nodiscard]] Object* find(Handle handle) const { return handle.id != 0 ? slots_[handle].object : nullptr; }

private:
    struct Slot {
        Object* object;
        std::unique_ptr<Object> owner;
    };

    sdk::SlotTable<Handle, Slot> slots_;
};

struct Objects {
    Table<pgfx_buffer, Buffer> buffers;
    Table<pgfx_texture, Texture> textures;
    Table<pgfx_sampler, Sampler> samplers;
    Table<pgfx_bind_group_layout, sdk::BindLayout> layouts;
    Table<pgfx_bind_group, BindGroup> groups;
    Table<pgfx_shader_module, std::vector<uint32_t>> modules;
    Table<pgfx_render_pipeline, RenderPipeline> render_pipelines;
    Table<pgfx_compute_pipeline, Program> compute_pipelines;
    Table<pgfx_query_set, QuerySet> query_sets;
};

} // namespace pgfx::opengl
