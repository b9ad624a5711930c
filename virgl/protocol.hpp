// The numbers of the VirGL protocol that the backend uses. A command is a header word and its argument words.
#pragma once

#include <array>
#include <cstdint>

namespace pgfx::virgl {

enum class Command : uint8_t {
    create_object = 1,
    bind_object = 2,
    destroy_object = 3,
    set_viewport = 4,
    set_framebuffer = 5,
    set_vertex_buffers = 6,
    clear = 7,
    draw = 8,
    inline_write = 9,
    set_sampler_views = 10,
    set_index_buffer = 11,
    set_constants = 12,
    set_stencil_reference = 13,
    set_blend_color = 14,
    set_scissor = 15,
    blit = 16,
    copy_region = 17,
    bind_samplers = 18,
    begin_query = 19,
    end_query = 20,
    set_sample_mask = 24,
    set_uniform_buffer = 27,
    bind_shader = 31,
    set_min_samples = 33,
    set_shader_buffers = 34,
    set_shader_images = 35,
    memory_barrier = 36,
    launch_grid = 37,
    query_result_to_buffer = 42,
    copy_transfer = 45,
    clear_texture = 47,
    link_shaders = 52,
};

enum class ObjectKind : uint8_t {
    none,
    blend,
    rasterizer,
    depth_stencil,
    shader,
    vertex_elements,
    sampler_view,
    sampler,
    surface,
    query,
};

constexpr uint32_t command_header(Command command, ObjectKind kind, uint32_t words) {
    return static_cast<uint32_t>(command) | static_cast<uint32_t>(kind) << 8U | words << 16U;
}

enum class ShaderType : uint8_t { vertex, fragment, geometry, tess_control, tess_evaluation, compute };
constexpr uint32_t shader_type_count = 6;

enum class Target : uint8_t { buffer, d1, d2, d3, cube, rectangle, d1_array, d2_array, cube_array };

namespace bind {
constexpr uint32_t depth_stencil = 1U << 0U;
constexpr uint32_t render_target = 1U << 1U;
constexpr uint32_t sampler_view = 1U << 3U;
constexpr uint32_t vertex_buffer = 1U << 4U; // A buffer takes one flag, and this one serves every use.
constexpr uint32_t host_memory = 1U << 17U;
constexpr uint32_t scanout = 1U << 18U;
constexpr uint32_t staging = 1U << 19U; // Nothing but its backing.
} // namespace bind

namespace clear_mask {
constexpr uint32_t depth = 1;
constexpr uint32_t stencil = 2;
constexpr uint32_t first_color = 4;
} // namespace clear_mask

namespace blit_mask {
constexpr uint32_t color = 0xF;
constexpr uint32_t depth = 0x10;
constexpr uint32_t stencil = 0x20;
constexpr uint32_t linear = 0x100;
} // namespace blit_mask

// The flags of a copy_transfer. Both wait for what the host's GPU is still doing with the resource.
enum class Direction : uint8_t { to_host = 1, from_host = 3 };

constexpr uint32_t byte_format = 64; // Of every buffer.
// Hosts differ in how many kinds they know, and order later copies and reads only if all of them are named.
constexpr uint32_t all_barriers = UINT32_MAX;

// In texels, or in a buffer's bytes. Layers and faces count along z.
struct Box {
    uint32_t x = 0;
    uint32_t y = 0;
    uint32_t z = 0;
    uint32_t width = 1;
    uint32_t height = 1;
    uint32_t depth = 1;
};

// A bit for each of the host's formats.
struct FormatMask {
    std::array<uint32_t, 16> words;

    [[nodiscard]] bool has(uint32_t format) const { return (words[format / 32] >> (format % 32) & 1U) != 0; }
};

// A position among the three words of flags in Capabilities.
enum class Flag : uint8_t {
    independent_blend_enable = 0,
    independent_blend_function = 1,
    cube_arrays = 2,
    base_instance = 5,
    occlusion_queries = 11,
    timer_queries = 12,
    depth_clamp = 16,
    texture_query_lod = 22,
    tessellation = 24,
    indirect_draw = 25,
    sample_shading = 26,
    cull_distance = 27,
    derivative_control = 29,
    depth_bias_clamp = 30,
    texture_views = 32 + 1,
    copy_image = 32 + 3,
    compute = 32 + 7,
    query_buffers = 32 + 16,
    opengl_es = 32 + 19,
    multi_draw_indirect = 32 + 21,
    clip_control = 32 + 27,
    clear_texture = 32 + 30,
    two_way_transfers = 64 + 7,
};

// Capability set 2, word for word. It grows at the end, and what an older host leaves out reads as zero.
struct Capabilities {
    uint32_t version;
    FormatMask sampled_formats;
    FormatMask rendered_formats;
    FormatMask depth_formats;
    FormatMask vertex_formats;
    uint32_t flags_0;
    uint32_t glsl_version;
    uint32_t texture_layers;
    uint32_t unused_0[2];
    uint32_t render_targets;
    uint32_t samples;
    uint32_t primitives;
    uint32_t texel_buffer_elements;
    uint32_t uniform_blocks; // Counts the inline constants.
    uint32_t viewports;
    uint32_t gather_components;
    float least_point_size;
    float point_size;
    uint32_t unused_1[9];
    uint32_t vertex_outputs;
    uint32_t vertex_attributes;
    uint32_t unused_2[5];
    uint32_t buffer_alignments[3]; // Texel, uniform and storage.
    uint32_t flags_1;
    uint32_t unused_3[9];
    uint32_t storage_buffers; // In a fragment or compute stage.
    uint32_t vertex_storage_buffers;
    uint32_t images;
    uint32_t vertex_images;
    uint32_t image_samples;
    uint32_t workgroup_invocations;
    uint32_t workgroup_bytes;
    uint32_t workgroups[3];
    uint32_t workgroup_size[3];
    uint32_t texture_size;
    uint32_t texture_size_3d;
    uint32_t texture_size_cube;
    uint32_t combined_storage_buffers;
    uint32_t unused_4[14];
    uint32_t revision; // It rises as the host changes.
    FormatMask readback_formats;
    FormatMask scanout_formats;
    uint32_t flags_2;
    uint32_t video_memory;
    char renderer[64];
    float anisotropy;
    uint32_t texture_units;
    FormatMask multisampled_formats;
    uint32_t unused_5[135];
    uint32_t uniform_block_bytes;

    [[nodiscard]] bool is_later_than_0_10() const { return revision > 15; }

    [[nodiscard]] bool has(Flag flag) const {
        const auto position = static_cast<uint32_t>(flag);
        const uint32_t words[] = {flags_0, flags_1, flags_2};
        return (words[position / 32] >> (position % 32) & 1U) != 0;
    }
};

} // namespace pgfx::virgl
