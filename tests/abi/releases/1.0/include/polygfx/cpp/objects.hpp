// The objects that a device makes. Part of <polygfx/polygfx.hpp>, whose rules apply.
//
// New contents read as zero. Writes keep program order: one made inside an open pass, by the thread that records it,
// moves to just before the pass if the pass has not used the object yet, and is refused otherwise; one from another
// thread lands just after the pass. A read waits for the ended frames that it needs, and is refused if the open frame
// has written the object.
#pragma once

#include <polygfx/cpp/handle.hpp>
#include <polygfx/cpp/spans.hpp>

#include <vector>

namespace pgfx {

using Sampler = Object<pgfx_sampler, pgfx_destroy_sampler>;
using BindGroupLayout = Object<pgfx_bind_group_layout, pgfx_destroy_bind_group_layout>;
using BindGroup = Object<pgfx_bind_group, pgfx_destroy_bind_group>;
using RenderBundle = Object<pgfx_render_bundle, pgfx_destroy_render_bundle>;
using QuerySet = Object<pgfx_query_set, pgfx_destroy_query_set>;

class Buffer : public Object<pgfx_buffer, pgfx_destroy_buffer> {
public:
    using Object::Object;

    // The descriptor with its defaults resolved. Its label lives as long as the buffer.
    [[nodiscard]] pgfx_buffer_desc desc() const {
        pgfx_buffer_desc result{};
        check(pgfx_get_buffer_desc(device(), handle(), &result));
        return result;
    }

    [[nodiscard]] uint64_t size() const { return desc().size; }

    // At any byte offset. Refuses a range past the end, and a readback buffer.
    void write(Bytes data, uint64_t offset = 0) const {
        check(pgfx_write_buffer(device(), handle(), offset, data.data(), data.size()));
    }

    // A readback buffer waits only for the last frame that wrote it, which Device::is_done can poll.
    void read_into(WritableBytes data, uint64_t offset = 0) const {
        check(pgfx_read_buffer(device(), handle(), offset, data.data(), data.size()));
    }

    // As many whole values as lie between the byte offset and the end.
    template <Plain T = std::byte>
    [[nodiscard]] std::vector<T> read(uint64_t offset = 0) const {
        const uint64_t end = size();
        std::vector<T> values(offset < end ? (end - offset) / sizeof(T) : 0);
        read_into(values, offset);
        return values;
    }
};

// In each function the default region is all of level 0, and the default layout is packed. Row 0 is the top.
class Texture : public Object<pgfx_texture, pgfx_destroy_texture> {
public:
    using Object::Object;

    // The descriptor with its defaults resolved. Its label lives as long as the texture.
    [[nodiscard]] pgfx_texture_desc desc() const {
        pgfx_texture_desc result{};
        check(pgfx_get_texture_desc(device(), handle(), &result));
        return result;
    }

    // The data must reach the end of the region's last row. Refuses a multisampled texture, as do the reads.
    void write(Bytes data, const pgfx_texture_region& region = {}, const pgfx_data_layout& layout = {}) const {
        check(pgfx_write_texture(device(), handle(), &region, &layout, data.data(), data.size()));
    }

    // Bytes between rows are left alone.
    void read_into(WritableBytes data, const pgfx_texture_region& region = {},
                   const pgfx_data_layout& layout = {}) const {
        check(pgfx_read_texture(device(), handle(), &region, &layout, data.data(), data.size()));
    }

    // The region, packed. If its bytes don't fill the last value, the rest of that is zero.
    template <Plain T = std::byte>
    [[nodiscard]] std::vector<T> read(const pgfx_texture_region& region = {}) const {
        std::vector<T> values((packed_size(region) + sizeof(T) - 1) / sizeof(T));
        read_into(values, region);
        return values;
    }

    // The bytes in the part of the region that lies inside the texture, packed.
    [[nodiscard]] uint64_t packed_size(const pgfx_texture_region& region = {}) const {
        const pgfx_texture_desc texture = desc();
        if (region.level >= texture.levels) {
            return 0;
        }
        const pgfx_format_info& format = *pgfx_describe_format(texture.format);
        const auto at_level = [&](uint32_t side) { return side >> region.level != 0 ? side >> region.level : 1; };
        const auto blocks = [&](uint64_t texels) { return (texels + format.block_side - 1) / format.block_side; };
        const uint32_t slices = texture.dimension == PGFX_DIMENSION_3D ? at_level(texture.depth) : texture.layers;
        uint64_t block_bytes = format.block_bytes;
        if (format.layout == PGFX_LAYOUT_DEPTH_STENCIL) {
            block_bytes = region.aspect == PGFX_ASPECT_STENCIL ? 1 : block_bytes - 1;
        }
        return block_bytes * blocks(length_inside(region.x, region.width, at_level(texture.width))) *
               blocks(length_inside(region.y, region.height, at_level(texture.height))) *
               length_inside(region.z, region.depth, slices);
    }

    // Makes every further level from level 0, in linear light. It is ordered like a write, and needs the usage
    // PGFX_TEXTURE_MIPMAPS.
    void generate_mipmaps() const { check(pgfx_generate_mipmaps(device(), handle())); }

private:
    static uint32_t length_inside(uint32_t start, uint32_t length, uint32_t side) {
        const uint32_t rest = start < side ? side - start : 0;
        return length != 0 && length < rest ? length : rest;
    }
};

// A window to draw in. See Frame::acquire.
class Surface : public Object<pgfx_surface, pgfx_destroy_surface> {
public:
    using Object::Object;

    // Its format, the size of its next texture, and its display's refresh rate.
    [[nodiscard]] pgfx_surface_info info() const {
        pgfx_surface_info result{};
        check(pgfx_get_surface_info(device(), handle(), &result));
        return result;
    }

    [[nodiscard]] pgfx_format format() const { return info().format; }

    // Tells it the window's size in pixels; 0 x 0 while that is minimised. The same size again costs nothing.
    void resize(uint32_t width, uint32_t height) const {
        check(pgfx_resize_surface(device(), handle(), width, height));
    }
};

class ShaderModule : public Object<pgfx_shader_module, pgfx_destroy_shader_module> {
public:
    using Object::Object;

    // The interface of each entry point. What they point to lives as long as the module.
    [[nodiscard]] std::vector<pgfx_entry_point_info> entry_points() const {
        uint32_t count = 0;
        check(pgfx_get_entry_point_count(device(), handle(), &count));
        std::vector<pgfx_entry_point_info> result(count);
        for (uint32_t index = 0; index < count; ++index) {
            check(pgfx_get_entry_point(device(), handle(), index, &result[index]));
        }
        return result;
    }
};

class RenderPipeline : public Object<pgfx_render_pipeline, pgfx_destroy_render_pipeline> {
public:
    using Object::Object;

    // The layout of one of its groups, whether that was given or derived from the shaders.
    [[nodiscard]] BindGroupLayout layout(uint32_t group = 0) const {
        pgfx_bind_group_layout created{};
        check(pgfx_get_render_pipeline_layout(device(), handle(), group, &created));
        return {device(), created};
    }
};

class ComputePipeline : public Object<pgfx_compute_pipeline, pgfx_destroy_compute_pipeline> {
public:
    using Object::Object;

    // The layout of one of its groups, whether that was given or derived from the shader.
    [[nodiscard]] BindGroupLayout layout(uint32_t group = 0) const {
        pgfx_bind_group_layout created{};
        check(pgfx_get_compute_pipeline_layout(device(), handle(), group, &created));
        return {device(), created};
    }
};

} // namespace pgfx
