// Everything that moves bytes: writes, reads, copies, clears, resolves and mipmaps.
//
// All of it is in the stream of commands, so program order holds with no waits. The exceptions are reads to the
// program, and one aspect of a texture with two, which the host moves only together.
#pragma once

#include "virgl/buffer.hpp"
#include "virgl/texture.hpp"

#include <polygfx/passes.h>
#include <polygfx/sdk/regions.hpp>

namespace pgfx::virgl {

// One level of a texture, from some texel on.
struct Place {
    const Texture& texture;
    uint32_t level = 0;
    uint32_t x = 0;
    uint32_t y = 0;
    uint32_t z = 0;
};

class Transfers {
public:
    Transfers(Queue& queue, const Capabilities& host) : queue_(queue), host_(host) {}

    void write_buffer(Buffer& buffer, uint64_t offset, std::span<const std::byte> bytes);
    void read_buffer(Buffer& buffer, uint64_t offset, std::span<std::byte> bytes);
    // Of a readback buffer. It waits only if the mirror is not yet right.
    void read_mirror(const Buffer& buffer, uint64_t offset, std::span<std::byte> bytes);
    void fill_buffer(Buffer& buffer, uint64_t offset, uint64_t size, uint32_t value);
    void copy_buffer(const Buffer& source, uint64_t from, Buffer& destination, uint64_t to, uint64_t size);
    // For what writes a buffer by other means.
    void note_written(Buffer& buffer, uint64_t offset, uint64_t size);
    // Brings the mirrors of readback buffers up to date.
    void update_mirrors();

    void write_texture(Texture& texture, const pgfx_texture_region& region, const pgfx_data_layout& layout,
                       const std::byte* bytes);
    void read_texture(const Texture& texture, const pgfx_texture_region& region, const pgfx_data_layout& layout,
                      std::byte* bytes);
    void copy_to_texture(Buffer& buffer, Texture& texture, const pgfx_buffer_texture_copy& copy);
    void copy_to_buffer(const Texture& texture, Buffer& buffer, const pgfx_buffer_texture_copy& copy);
    void copy_texture(const Place& from, const Place& to, sdk::Extent extent, pgfx_aspect aspect);
    // Both aspects at once, and any number of samples.
    void copy_texels(const Place& from, const Place& to, sdk::Extent extent);
    void clear_texture(Texture& texture, pgfx_aspect aspect, uint32_t level, uint32_t first_layer, uint32_t layers);
    // Fills a box of a texture that isn't compressed with one texel.
    void fill_texels(const Texture& texture, uint32_t level, Box box, const std::array<uint32_t, 4>& texel);
    void blit(const Place& from, sdk::Extent from_extent, const Place& to, sdk::Extent to_extent, pgfx_format format,
              uint32_t mask);
    void generate_mipmaps(Texture& texture);

private:
    struct Band;

    template <class Visit>
    void for_each_band(const Texture& texture, const pgfx_texture_region& region, Visit visit);
    template <class Take>
    void download(const Texture& texture, const pgfx_texture_region& region, Take take);
    void transfer_rows(Direction direction, const Buffer& buffer, uint64_t offset, uint64_t buffer_pitch, Staged staged,
                       uint64_t staged_pitch, const Band& band);
    void copy_blocks(const Place& from, const Place& to, sdk::Extent extent);
    void stall();

    Queue& queue_;
    const Capabilities& host_;
    std::vector<Buffer*> stale_mirrors_;
    std::vector<std::byte> scratch_;
};

} // namespace pgfx::virgl
