#pragma once

#include <polygfx/passes.h>

#include <cstddef>
#include <cstdint>

namespace pgfx::software {

/// One sample of one aspect of a level and layer, row after row. A stencil texel is 1 byte and its depth 4.
struct Plane {
    std::byte* data = nullptr;
    size_t row_pitch = 0;
    uint32_t width = 0;
    uint32_t height = 0;
    uint32_t texel_bytes = 0;

    std::byte* at(uint32_t x, uint32_t y) const { return data + y * row_pitch + size_t{x} * texel_bytes; }
};

/// A texture's memory. Its functions don't synchronise; the queue orders them.
class Texture {
public:
    /// Throws std::bad_alloc.
    explicit Texture(const pgfx_texture_desc& desc);

    const pgfx_texture_desc& desc() const;

    /// Only of a texture with the attachment usage.
    Plane plane(uint32_t level, uint32_t layer, pgfx_aspect aspect, uint32_t sample) const;

    void write(const pgfx_texture_region& region, const pgfx_data_layout& layout, const std::byte* data);
    void read(const pgfx_texture_region& region, const pgfx_data_layout& layout, std::byte* data) const;
    void copy_from(const Texture& source, const pgfx_texture_copy& copy);
    void clear(pgfx_aspect aspect, uint32_t level, uint32_t first_layer, uint32_t layer_count);
};

} // namespace pgfx::software
