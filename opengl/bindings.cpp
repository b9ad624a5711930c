#include "bindings.hpp"

#include "objects.hpp"

#include <polygfx/sdk/descriptors.hpp>

namespace pgfx::opengl {

BindGroup::BindGroup(const Objects& objects, const pgfx_bind_group_desc& desc) {
    auto slot = objects.layouts[desc.layout].bindings.begin();
    uint32_t dynamic_offsets = 0;
    entries.reserve(desc.entry_count);
    for (const pgfx_bind_entry& given : sdk::entries(desc)) {
        slot += slot->binding != given.binding ? 1 : 0;
        const Sampler* sampler = objects.samplers.find(given.sampler);
        entries.push_back({.desc = given,
                           .dynamic_offset = slot->dynamic != 0 ? std::optional(dynamic_offsets++) : std::nullopt,
                           .read_only = slot->read_only != 0,
                           .buffer = objects.buffers.find(given.buffer),
                           .texture = objects.textures.find(given.texture),
                           .sampler = sampler != nullptr ? GLuint{sampler->name} : 0});
    }
}

} // namespace pgfx::opengl
