// Moving bytes among the host, buffers and textures.
#pragma once

#include "buffer.hpp"
#include "framebuffers.hpp"

#include <span>

namespace pgfx::opengl {

// OpenGL takes an offset into a buffer in the guise of a pointer.
inline void* as_pointer(uint64_t offset) {
    return reinterpret_cast<void*>(offset); // NOLINT(performance-no-int-to-ptr)
}

// Where a region's bytes lie: in a buffer from an offset, or, with no buffer, in the host's memory from an address.
struct Bytes {
    Bytes(GLuint name, uint64_t offset, const sdk::Footprint& layout)
        : buffer(name), start(offset), footprint(layout) {}
    Bytes(const void* host, const sdk::Footprint& layout) : Bytes(0, reinterpret_cast<uintptr_t>(host), layout) {}

    [[nodiscard]] void* at(uint32_t row, uint32_t image) const {
        return as_pointer(start + footprint.offset(row, image));
    }

    GLuint buffer;
    uint64_t start;
    sdk::Footprint footprint;
};

class Transfers {
public:
    Transfers(Device& device, Framebuffers& framebuffers) : device_(device), framebuffers_(framebuffers) {}

    void write(GLuint buffer, uint64_t offset, std::span<const std::byte> bytes);
    void read(GLuint buffer, uint64_t offset, std::span<std::byte> bytes);
    void copy(GLuint source, uint64_t from, GLuint destination, uint64_t to, uint64_t size);
    void fill(GLuint buffer, uint64_t offset, uint64_t size, uint32_t value);

    // These three may come in the midst of a pass.
    void write(Texture& texture, const pgfx_texture_region& region, const Bytes& bytes);
    void read(Texture& texture, const pgfx_texture_region& region, const Bytes& bytes);
    // The regions are of one size, and their texels too.
    void copy(Texture& source, const pgfx_texture_region& from, Texture& destination, const pgfx_texture_region& to);
    void zero(Texture& texture, pgfx_aspect aspect, uint32_t level, uint32_t first_layer, uint32_t layer_count);

    // A buffer of at least this size, whose contents last until the next call of the same user.
    enum class ScratchUser { copies, indices };
    GLuint scratch_buffer(ScratchUser user, uint64_t size);
    // Frees scratch memory that has grown large.
    void trim();

private:
    void upload(Texture& texture, const pgfx_texture_region& region, const Bytes& bytes);
    void upload_blocks(Texture& texture, const pgfx_texture_region& region, const Bytes& bytes);
    void merge_aspect(Texture& texture, const pgfx_texture_region& region, const Bytes& bytes);
    void download(Texture& texture, const pgfx_texture_region& region, const Bytes& bytes);
    void download_blocks(Texture& texture, const pgfx_texture_region& region, const Bytes& bytes);
    void download_from_whole_level(Texture& texture, const pgfx_texture_region& region, const Bytes& bytes);
    void set_row_length(bool packs, pgfx_format format, pgfx_aspect aspect, const Bytes& bytes);
    std::byte* host_scratch(uint64_t size);

    Device& device_;
    Framebuffers& framebuffers_;
    std::array<std::optional<Buffer>, 2> scratch_buffers_;
    std::vector<std::byte> host_scratch_;
};

} // namespace pgfx::opengl
