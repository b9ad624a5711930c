// Samplers, layouts and bind groups.
#pragma once

#include "virgl/object_cache.hpp"
#include "virgl/transfers.hpp"

#include <polygfx/bindings.h>

namespace pgfx::virgl {

struct Objects;

SharedObject make_sampler(ObjectCache& cache, const pgfx_sampler_desc& desc);

struct BindGroupLayout {
    explicit BindGroupLayout(const pgfx_bind_group_layout_desc& desc);

    // Where a binding's first element is among a group's entries.
    [[nodiscard]] uint32_t first_entry(uint32_t binding) const;

    std::vector<pgfx_layout_entry> bindings;
};

// A view that the host would get wrong, kept as a texture of its own. Unless the target or the format changes, the host
// ignores a view's layers and keeps its levels and aspect in the texture, where views of it collide. If they do change,
// it applies the first level twice. A storage image has one layer or all.
class ViewCopy {
public:
    ViewCopy(Queue& queue, Texture& source, const pgfx_texture_view& view);

    [[nodiscard]] const Texture& texture() const { return copy_; }
    // Copies from the source if that has been written since the last time.
    void refresh(Transfers& transfers);
    void write_back(Transfers& transfers);

private:
    [[nodiscard]] sdk::Extent extent(uint32_t level) const;

    Texture& source_;
    pgfx_texture_view view_;
    Texture copy_;
    uint64_t version_ = 0;
};

// One element of a binding, as the host's commands want it.
struct BoundEntry {
    static constexpr uint32_t not_dynamic = UINT32_MAX;

    uint32_t resource = 0;
    uint32_t offset = 0; // Of a storage texture: its first and last layer.
    uint32_t size = 0;   // Of a storage texture: its level.
    uint32_t format = 0;
    uint32_t levels = 1;
    uint32_t dynamic_index = not_dynamic;
    uint32_t sampler = 0;
    bool writable = false;
    std::unique_ptr<ViewCopy> copy;
    HostObject view;
};

struct BindGroup {
    BindGroup(Queue& queue, Objects& objects, const pgfx_bind_group_desc& desc);

    std::vector<BoundEntry> entries;
};

} // namespace pgfx::virgl
