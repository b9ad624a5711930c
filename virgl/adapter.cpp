#include "virgl/adapter.hpp"

#include "virgl/formats.hpp"
#include "virgl/transport/transport.hpp"

#include <polygfx/sdk/adapter.hpp>

#include <cstring>

namespace pgfx::virgl {
namespace {

void require_baseline(const Capabilities& host) {
    const uint32_t alignment = std::ranges::max(host.buffer_alignments);
    const std::pair<bool, const char*> needs[] = {
        {!host.has(Flag::opengl_es), "desktop OpenGL, not OpenGL ES"},
        {host.glsl_version >= 330, "GLSL 3.30"},
        {host.has(Flag::two_way_transfers), "transfers in both directions (virglrenderer 0.10)"},
        {host.has(Flag::clip_control), "clip control"},
        {host.has(Flag::copy_image), "image copies"},
        {host.has(Flag::clear_texture), "texture clears"},
        {host.has(Flag::base_instance), "base instances"},
        {host.render_targets >= PGFX_MAX_COLOR_TARGETS, "8 colour targets"},
        {host.vertex_attributes >= PGFX_MAX_VERTEX_ATTRIBUTES, "16 vertex attributes"},
        {host.texture_size >= 2048 && host.texture_size_cube >= 2048 && host.texture_size_3d >= 256,
         "textures of 2048 texels a side"},
        {host.texture_layers >= 256 && host.texture_units >= 16, "256 layers and 16 textures"},
        {host.uniform_blocks > 12 && host.vertex_outputs >= 16, "12 uniform buffers and 15 varyings"},
        {host.texel_buffer_elements >= 65536, "texel buffers"},
        {alignment <= PGFX_BUFFER_BINDING_ALIGNMENT, "buffers bound at multiples of 256 bytes"},
    };
    for (const auto& [is_met, need] : needs) {
        if (!is_met) {
            unavailable("host_too_old", std::string("the VirGL host must offer ") + need);
        }
    }
}

bool offers_compute(const Capabilities& host) {
    return host.has(Flag::compute) && host.workgroup_invocations >= 128 && host.workgroup_bytes >= 16384 &&
           host.workgroup_size[0] >= 128 && host.workgroup_size[1] >= 128 && host.workgroup_size[2] >= 64 &&
           std::ranges::min(host.workgroups) >= 65535;
}

// Left out: anisotropy, which the host's samplers ignore; safe fetches, since its contexts are not robust; and what
// TGSI can't say.
pgfx_features features_of(const Capabilities& host) {
    const bool compute = offers_compute(host);
    // The host's flags for sampling tell of extensions that have only part of what our features promise.
    const bool glsl_400 = host.glsl_version >= 400;
    const bool buffers = compute && host.storage_buffers >= 4;
    const bool images = compute && host.images >= 4;
    const bool results = host.has(Flag::query_buffers);
    const std::pair<pgfx_features, bool> rows[] = {
        {PGFX_FEATURE_DRAW | PGFX_FEATURE_DRAW_PARAMETERS, true},
        {PGFX_FEATURE_COMPUTE, compute},
        {PGFX_FEATURE_STORAGE_BUFFERS, buffers},
        {PGFX_FEATURE_STORAGE_TEXTURES | PGFX_FEATURE_STORAGE_WRITE_WITHOUT_FORMAT, images},
        {PGFX_FEATURE_FRAGMENT_STORAGE, buffers && images},
        {PGFX_FEATURE_VERTEX_STORAGE, buffers && images && host.vertex_storage_buffers >= 4 && host.vertex_images >= 4},
        {PGFX_FEATURE_TESSELLATION, host.has(Flag::tessellation)},
        {PGFX_FEATURE_INDIRECT, host.has(Flag::indirect_draw) && host.has(Flag::multi_draw_indirect)},
        {PGFX_FEATURE_OCCLUSION_QUERIES, results && host.has(Flag::occlusion_queries)},
        {PGFX_FEATURE_TIMESTAMPS, results && host.has(Flag::timer_queries)},
        {PGFX_FEATURE_BC_TEXTURES, has_compressed_formats(host)},
        {PGFX_FEATURE_CUBE_ARRAYS, host.has(Flag::cube_arrays)},
        {PGFX_FEATURE_TEXTURE_VIEWS, host.has(Flag::texture_views)},
        {PGFX_FEATURE_INDEPENDENT_BLEND,
         host.has(Flag::independent_blend_enable) && host.has(Flag::independent_blend_function)},
        {PGFX_FEATURE_DEPTH_CLAMP, host.has(Flag::depth_clamp)},
        {PGFX_FEATURE_DEPTH_BIAS_CLAMP, host.has(Flag::depth_bias_clamp)},
        {PGFX_FEATURE_LARGE_POINTS, host.point_size >= 32},
        {PGFX_FEATURE_SAMPLE_SHADING | PGFX_FEATURE_SAMPLE_MASK, glsl_400 && host.has(Flag::sample_shading)},
        {PGFX_FEATURE_CULL_DISTANCE, host.has(Flag::cull_distance)},
        {PGFX_FEATURE_TEXTURE_GATHER, glsl_400 && host.gather_components >= 4 && host.has(Flag::texture_query_lod)},
        {PGFX_FEATURE_DERIVATIVE_CONTROL, host.glsl_version >= 450 && host.has(Flag::derivative_control)},
        {PGFX_FEATURE_DYNAMIC_BINDING_INDEX, glsl_400},
    };
    pgfx_features features = 0;
    for (const auto& [feature, offered] : rows) {
        features |= offered ? feature : 0;
    }
    return features;
}

pgfx_limits limits_of(const Capabilities& host, pgfx_features features) {
    // The set has no word for some limits. Those are the least that OpenGL allows.
    pgfx_limits limits = sdk::maximum_limits();
    limits.texture_size = std::min(host.texture_size, host.texture_size_cube);
    limits.texture_size_3d = host.texture_size_3d;
    limits.texture_layers = host.texture_layers;
    limits.uniform_buffer_bytes = std::max(host.uniform_block_bytes, 16384U);
    limits.storage_buffer_bytes = 128U << 20U;
    limits.texel_buffer_elements = host.texel_buffer_elements;
    limits.uniform_buffers = host.uniform_blocks - 1;
    limits.sampled_textures = limits.samplers = std::min(host.texture_units, host_slots);
    // The position, the point size and eight clip or cull distances may count too.
    limits.varying_locations = std::max(host.vertex_outputs - 4, 15U);
    limits.point_size = host.point_size >= 32 ? static_cast<uint32_t>(std::min(host.point_size, 1024.0F)) : 1;
    limits.anisotropy = 1;
    limits.storage_buffers = host.storage_buffers;
    limits.dynamic_storage_buffers = PGFX_MAX_DYNAMIC_OFFSETS;
    limits.storage_textures = host.images;
    if ((features & PGFX_FEATURE_VERTEX_STORAGE) != 0) {
        limits.storage_buffers = std::min(limits.storage_buffers, host.vertex_storage_buffers);
        limits.storage_textures = std::min(limits.storage_textures, host.vertex_images);
    }
    limits.workgroup_invocations = host.workgroup_invocations;
    limits.workgroup_size_x = host.workgroup_size[0];
    limits.workgroup_size_y = host.workgroup_size[1];
    limits.workgroup_size_z = host.workgroup_size[2];
    limits.workgroup_bytes = host.workgroup_bytes;
    limits.workgroups = std::ranges::min(host.workgroups);
    return sdk::capped(limits);
}

} // namespace

pgfx_adapter_info describe_adapter(const Capabilities& host, std::string_view transport, const std::string& options) {
    require_baseline(host);
    pgfx_adapter_info info{.features = features_of(host), .kind = PGFX_ADAPTER_VIRTUAL, .timestamp_period = 1};
    info.limits = limits_of(host, info.features);
    std::string renderer(host.renderer, strnlen(host.renderer, sizeof host.renderer));
    std::ranges::replace_if(renderer, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
    sdk::copy_text(info.name, "VirGL on " + renderer);
    sdk::copy_text(info.driver, std::string(transport) + " transport, GLSL " + std::to_string(host.glsl_version));
    sdk::copy_text(info.options, options);
    return info;
}

} // namespace pgfx::virgl
