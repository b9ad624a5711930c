#include "transfers.hpp"

#include "formats.hpp"

#include <algorithm>

namespace pgfx::opengl {
namespace {

constexpr uint64_t most_idle_scratch_bytes = uint64_t{64} << 20;
constexpr uint32_t depth_stencil_bytes = 8; // Of a texel with both aspects.

// The numbers of one slice or layer of a region, as OpenGL takes them.
struct Image {
    Image(const Texture& texture, const pgfx_texture_region& region, uint32_t index)
        : target(texture.image_target(region.z + index)), level(static_cast<GLint>(region.level)),
          x(static_cast<GLint>(region.x)), y(static_cast<GLint>(region.y)), z(static_cast<GLint>(region.z + index)),
          width(static_cast<GLsizei>(region.width)), height(static_cast<GLsizei>(region.height)) {
        if (texture.target == GL_TEXTURE_1D_ARRAY) {
            y = std::exchange(z, 0);
        }
        has_z = target == GL_TEXTURE_3D || target == GL_TEXTURE_2D_ARRAY || target == GL_TEXTURE_CUBE_MAP_ARRAY;
    }

    GLenum target;
    GLint level, x, y, z;
    GLsizei width, height;
    bool has_z;
};

// Calls back for each run of a compressed region's rows that has no gaps, with its place in memory and its size.
template <class Function>
void for_each_run_of_blocks(const Texture& texture, const pgfx_texture_region& region, const Bytes& bytes,
                            Function function) {
    const sdk::Footprint& footprint = bytes.footprint;
    const uint32_t rows = footprint.row_pitch == footprint.row_bytes ? footprint.rows : 1;
    for (uint32_t index = 0; index < region.depth; ++index) {
        for (uint32_t row = 0; row < footprint.rows; row += rows) {
            Image run(texture, region, index);
            run.y += static_cast<GLint>(4 * row);
            run.height = static_cast<GLsizei>(std::min(4 * rows, region.height - 4 * row));
            function(run, bytes.at(row, index), static_cast<GLsizei>(rows * footprint.row_bytes));
        }
    }
}

pgfx_texture_region one_image(pgfx_texture_region region, uint32_t index) {
    region.z += index;
    region.depth = 1;
    return region;
}

} // namespace

void Transfers::write(GLuint buffer, uint64_t offset, std::span<const std::byte> bytes) {
    device_.bind_buffer(device_.state.bound.write_buffer, GL_COPY_WRITE_BUFFER, buffer);
    device_.gl.BufferSubData(GL_COPY_WRITE_BUFFER, static_cast<GLintptr>(offset), std::ssize(bytes), bytes.data());
}

void Transfers::read(GLuint buffer, uint64_t offset, std::span<std::byte> bytes) {
    device_.bind_buffer(device_.state.bound.read_buffer, GL_COPY_READ_BUFFER, buffer);
    device_.gl.GetBufferSubData(GL_COPY_READ_BUFFER, static_cast<GLintptr>(offset), std::ssize(bytes), bytes.data());
}

void Transfers::copy(GLuint source, uint64_t from, GLuint destination, uint64_t to, uint64_t size) {
    device_.bind_buffer(device_.state.bound.read_buffer, GL_COPY_READ_BUFFER, source);
    device_.bind_buffer(device_.state.bound.write_buffer, GL_COPY_WRITE_BUFFER, destination);
    device_.gl.CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, static_cast<GLintptr>(from),
                                 static_cast<GLintptr>(to), static_cast<GLsizeiptr>(size));
}

void Transfers::fill(GLuint buffer, uint64_t offset, uint64_t size, uint32_t value) {
    std::array<uint32_t, 256> pattern{};
    pattern.fill(value);
    const auto pattern_bytes = std::as_bytes(std::span(pattern));
    uint64_t done = device_.is_45 ? size / 4 * 4 : 0;
    if (done != 0) {
        device_.bind_buffer(device_.state.bound.write_buffer, GL_COPY_WRITE_BUFFER, buffer);
        device_.gl.ClearBufferSubData(GL_COPY_WRITE_BUFFER, GL_R32UI, static_cast<GLintptr>(offset),
                                      static_cast<GLsizeiptr>(done), GL_RED_INTEGER, GL_UNSIGNED_INT, &value);
    }
    if (const uint64_t part = std::min<uint64_t>(size - done, pattern_bytes.size())) {
        write(buffer, offset + done, pattern_bytes.first(part));
        done += part;
    }
    for (; done < size; done *= 2) {
        copy(buffer, offset, buffer, offset + done, std::min(done, size - done));
    }
}

void Transfers::write(Texture& texture, const pgfx_texture_region& region, const Bytes& bytes) {
    if (sdk::has_stencil(texture.desc.format)) {
        merge_aspect(texture, region, bytes);
    } else if (is_compressed(texture.desc.format)) {
        upload_blocks(texture, region, bytes);
    } else {
        upload(texture, region, bytes);
    }
}

void Transfers::read(Texture& texture, const pgfx_texture_region& region, const Bytes& bytes) {
    if (is_compressed(texture.desc.format)) {
        download_blocks(texture, region, bytes);
    } else if (device_.is_45 || device_.can(texture.desc.format, PGFX_CAN_ATTACH)) {
        download(texture, region, bytes);
    } else {
        download_from_whole_level(texture, region, bytes);
    }
}

void Transfers::set_row_length(bool packs, pgfx_format format, pgfx_aspect aspect, const Bytes& bytes) {
    State& state = device_.state;
    const uint32_t texel_bytes = aspect == PGFX_ASPECT_DEFAULT ? depth_stencil_bytes : sdk::block_bytes(format, aspect);
    const auto length = static_cast<GLint>(bytes.footprint.row_pitch / texel_bytes);
    if (packs) {
        device_.bind_buffer(state.bound.pack_buffer, GL_PIXEL_PACK_BUFFER, bytes.buffer);
        state.set(state.pack_row_length, device_.gl.PixelStorei, GL_PACK_ROW_LENGTH, length);
    } else {
        device_.bind_buffer(state.bound.unpack_buffer, GL_PIXEL_UNPACK_BUFFER, bytes.buffer);
        state.set(state.unpack_row_length, device_.gl.PixelStorei, GL_UNPACK_ROW_LENGTH, length);
    }
}

void Transfers::upload(Texture& texture, const pgfx_texture_region& region, const Bytes& bytes) {
    const Functions& gl = device_.gl;
    const auto [order, type] = pixel_type(texture.desc.format, region.aspect);
    set_row_length(false, texture.desc.format, region.aspect, bytes);
    device_.edit_texture(texture.target, texture.name);
    for (uint32_t index = 0; index < region.depth; ++index) {
        const auto [target, level, x, y, z, width, height, has_z] = Image(texture, region, index);
        if (has_z) {
            gl.TexSubImage3D(target, level, x, y, z, width, height, 1, order, type, bytes.at(0, index));
        } else if (target == GL_TEXTURE_1D) {
            gl.TexSubImage1D(target, level, x, width, order, type, bytes.at(0, index));
        } else {
            gl.TexSubImage2D(target, level, x, y, width, height, order, type, bytes.at(0, index));
        }
    }
}

void Transfers::upload_blocks(Texture& texture, const pgfx_texture_region& region, const Bytes& bytes) {
    const Functions& gl = device_.gl;
    const GLenum format = internal_format(texture.desc.format);
    device_.bind_buffer(device_.state.bound.unpack_buffer, GL_PIXEL_UNPACK_BUFFER, bytes.buffer);
    device_.state.set(device_.state.unpack_row_length, gl.PixelStorei, GL_UNPACK_ROW_LENGTH, 0);
    device_.edit_texture(texture.target, texture.name);
    for_each_run_of_blocks(texture, region, bytes, [&](const Image& run, const void* data, GLsizei size) {
        if (run.has_z) {
            gl.CompressedTexSubImage3D(run.target, run.level, run.x, run.y, run.z, run.width, run.height, 1, format,
                                       size, data);
        } else {
            gl.CompressedTexSubImage2D(run.target, run.level, run.x, run.y, run.width, run.height, format, size, data);
        }
    });
}

// OpenGL writes depth and stencil only together, so the host reads both and changes one.
void Transfers::merge_aspect(Texture& texture, const pgfx_texture_region& region, const Bytes& bytes) {
    const uint32_t aspect_bytes = sdk::block_bytes(texture.desc.format, region.aspect);
    const uint32_t aspect_offset = region.aspect == PGFX_ASPECT_STENCIL ? sizeof(float) : 0;
    const sdk::Footprint both = sdk::Footprint{uint64_t{region.width} * depth_stencil_bytes, region.height, 1}.packed();
    std::byte* texels = host_scratch(both.size() + bytes.footprint.row_bytes);
    const std::span fetched_row(texels + both.size(), bytes.footprint.row_bytes);
    for (uint32_t index = 0; index < region.depth; ++index) {
        pgfx_texture_region image = one_image(region, index);
        image.aspect = PGFX_ASPECT_DEFAULT;
        download(texture, image, {texels, both});
        for (uint32_t row = 0; row < region.height; ++row) {
            const auto* source = static_cast<const std::byte*>(bytes.at(row, index));
            if (bytes.buffer != 0) {
                read(bytes.buffer, bytes.start + bytes.footprint.offset(row, index), fetched_row);
                source = fetched_row.data();
            }
            for (size_t x = 0; x < region.width; ++x) {
                std::memcpy(texels + both.offset(row, 0) + x * depth_stencil_bytes + aspect_offset,
                            source + x * aspect_bytes, aspect_bytes);
            }
        }
        upload(texture, image, {texels, both});
    }
}

void Transfers::download(Texture& texture, const pgfx_texture_region& region, const Bytes& bytes) {
    const Functions& gl = device_.gl;
    const auto [order, type] = pixel_type(texture.desc.format, region.aspect);
    set_row_length(true, texture.desc.format, region.aspect, bytes);
    for (uint32_t index = 0; index < region.depth; ++index) {
        const auto [target, level, x, y, z, width, height, has_z] = Image(texture, region, index);
        if (device_.is_45) {
            gl.GetTextureSubImage(texture.name, level, x, y, z, width, height, 1, order, type, INT32_MAX,
                                  bytes.at(0, index));
            continue;
        }
        framebuffers_.read_from({&texture, texture.desc.format, region.level, region.z + index});
        device_.enable(device_.state.srgb, GL_FRAMEBUFFER_SRGB, false);
        gl.ReadPixels(x, static_cast<GLint>(region.y), width, height, order, type, bytes.at(0, index));
        device_.enable(device_.state.srgb, GL_FRAMEBUFFER_SRGB, true);
    }
}

void Transfers::download_blocks(Texture& texture, const pgfx_texture_region& region, const Bytes& bytes) {
    device_.bind_buffer(device_.state.bound.pack_buffer, GL_PIXEL_PACK_BUFFER, bytes.buffer);
    device_.state.set(device_.state.pack_row_length, device_.gl.PixelStorei, GL_PACK_ROW_LENGTH, 0);
    for_each_run_of_blocks(texture, region, bytes, [&](const Image& run, void* data, GLsizei size) {
        device_.gl.GetCompressedTextureSubImage(texture.name, run.level, run.x, run.y, run.z, run.width, run.height, 1,
                                                size, data);
    });
}

// What 3.3 can't attach, it reads only a level or a cube's face at a time.
void Transfers::download_from_whole_level(Texture& texture, const pgfx_texture_region& region, const Bytes& bytes) {
    const pgfx_format format = texture.desc.format;
    const auto [order, type] = pixel_type(format, region.aspect);
    const sdk::Footprint whole = sdk::footprint(format, sdk::whole_level(texture.desc, region.level, region.aspect));
    const Bytes level(host_scratch(whole.size()), whole);
    set_row_length(true, format, region.aspect, level);
    device_.edit_texture(texture.target, texture.name);
    for (uint32_t face = 0; face < (texture.target == GL_TEXTURE_CUBE_MAP ? 6 : 1); ++face) {
        device_.gl.GetTexImage(texture.image_target(face), static_cast<GLint>(region.level), order, type,
                               level.at(0, face));
    }
    for (uint32_t index = 0; index < region.depth; ++index) {
        for (uint32_t row = 0; row < region.height; ++row) {
            const std::span source(static_cast<const std::byte*>(level.at(region.y + row, region.z + index)) +
                                       size_t{region.x} * sdk::block_bytes(format, region.aspect),
                                   bytes.footprint.row_bytes);
            if (bytes.buffer != 0) {
                write(bytes.buffer, bytes.start + bytes.footprint.offset(row, index), source);
            } else {
                std::memcpy(bytes.at(row, index), source.data(), source.size());
            }
        }
    }
}

void Transfers::copy(Texture& source, const pgfx_texture_region& from, Texture& destination,
                     const pgfx_texture_region& to) {
    // The direct copy moves both aspects, and drivers disagree on the axis of a 1D array's layers.
    if (device_.is_45 && !sdk::has_stencil(source.desc.format) && source.desc.dimension >= PGFX_DIMENSION_2D) {
        const Image first(source, from, 0);
        const Image second(destination, to, 0);
        device_.gl.CopyImageSubData(source.name, source.target, first.level, first.x, first.y, first.z,
                                    destination.name, destination.target, second.level, second.x, second.y, second.z,
                                    first.width, first.height, static_cast<GLsizei>(from.depth));
        return;
    }
    const sdk::Footprint footprint = sdk::footprint(source.desc.format, from);
    const Bytes between(scratch_buffer(ScratchUser::copies, footprint.size()), 0, footprint);
    read(source, from, between);
    write(destination, to, between);
}

void Transfers::zero(Texture& texture, pgfx_aspect aspect, uint32_t level, uint32_t first_layer, uint32_t layer_count) {
    const pgfx_format format = texture.desc.format;
    pgfx_texture_region region = sdk::whole_level(texture.desc, level, aspect);
    if (texture.desc.dimension != PGFX_DIMENSION_3D) {
        region.z = first_layer;
        region.depth = layer_count;
    }
    if (!device_.can(format, PGFX_CAN_ATTACH)) {
        sdk::Footprint footprint = sdk::footprint(format, region);
        footprint.image_pitch = 0;
        std::byte* zeros = host_scratch(footprint.size());
        std::fill_n(zeros, footprint.size(), std::byte{});
        return write(texture, region, {zeros, footprint});
    }
    device_.unmask();
    for (uint32_t layer = region.z; layer < region.z + region.depth; ++layer) {
        framebuffers_.draw_to(Attachments({&texture, format, level, layer}));
        framebuffers_.clear(format, aspect, 0, {});
    }
}

GLuint Transfers::scratch_buffer(ScratchUser user, uint64_t size) {
    std::optional<Buffer>& buffer = scratch_buffers_[static_cast<size_t>(user)];
    if (!buffer || buffer->size < size) {
        buffer.emplace(device_, pgfx_buffer_desc{.size = size});
    }
    return buffer->name;
}

std::byte* Transfers::host_scratch(uint64_t size) {
    host_scratch_.resize(std::max<size_t>(host_scratch_.size(), size));
    return host_scratch_.data();
}

void Transfers::trim() {
    for (std::optional<Buffer>& buffer : scratch_buffers_) {
        if (buffer && buffer->size > most_idle_scratch_bytes) {
            buffer.reset();
        }
    }
    if (host_scratch_.size() > most_idle_scratch_bytes) {
        host_scratch_ = std::vector<std::byte>();
    }
}

} // namespace pgfx::opengl
