#include "adapter.hpp"

#include <polygfx/sdk/adapter.hpp>
#include <polygfx/sdk/error.hpp>

#include <algorithm>
#include <functional>

namespace pgfx::opengl {
namespace {

constexpr pgfx_features features_of_33 = PGFX_FEATURE_DRAW | PGFX_FEATURE_OCCLUSION_QUERIES | PGFX_FEATURE_TIMESTAMPS |
                                         PGFX_FEATURE_DEPTH_CLAMP | PGFX_FEATURE_DRAW_PARAMETERS |
                                         PGFX_FEATURE_SURFACES;

constexpr pgfx_features features_of_45 = PGFX_FEATURE_COMPUTE | PGFX_FEATURE_TESSELLATION | PGFX_FEATURE_CUBE_ARRAYS |
                                         PGFX_FEATURE_TEXTURE_VIEWS | PGFX_FEATURE_INDEPENDENT_BLEND |
                                         PGFX_FEATURE_SAMPLE_SHADING | PGFX_FEATURE_SAMPLE_MASK |
                                         PGFX_FEATURE_CULL_DISTANCE | PGFX_FEATURE_TEXTURE_GATHER |
                                         PGFX_FEATURE_DERIVATIVE_CONTROL | PGFX_FEATURE_DYNAMIC_BINDING_INDEX;

// Only the driver bounds what a shader stores.
constexpr pgfx_features features_of_robustness = PGFX_FEATURE_STORAGE_BUFFERS | PGFX_FEATURE_STORAGE_TEXTURES |
                                                 PGFX_FEATURE_FRAGMENT_STORAGE | PGFX_FEATURE_SAFE_VERTEX_FETCH |
                                                 PGFX_FEATURE_STORAGE_WRITE_WITHOUT_FORMAT;

constexpr std::pair<const char*, pgfx_features> features_of_extensions[] = {
    {"GL_ARB_shader_draw_parameters", PGFX_FEATURE_INDIRECT}, // Shaders need an indirect draw's first instance.
    {"GL_ARB_texture_filter_anisotropic", PGFX_FEATURE_ANISOTROPY},
    {"GL_EXT_texture_filter_anisotropic", PGFX_FEATURE_ANISOTROPY},
    {"GL_ARB_polygon_offset_clamp", PGFX_FEATURE_DEPTH_BIAS_CLAMP},
    {"GL_EXT_demote_to_helper_invocation", PGFX_FEATURE_DEMOTE},
};

// The first whose text is in the renderer's name. OpenGL has no query for it, and any other is taken as discrete.
constexpr std::pair<std::string_view, pgfx_adapter_kind> kinds[] = {
    {"virgl", PGFX_ADAPTER_VIRTUAL},    {"svga3d", PGFX_ADAPTER_VIRTUAL},  {"llvmpipe", PGFX_ADAPTER_CPU},
    {"softpipe", PGFX_ADAPTER_CPU},     {"swiftshader", PGFX_ADAPTER_CPU}, {"arc(tm)", PGFX_ADAPTER_DISCRETE},
    {"intel", PGFX_ADAPTER_INTEGRATED}, {"mali", PGFX_ADAPTER_INTEGRATED}, {"apple", PGFX_ADAPTER_INTEGRATED}};

bool contains_ignoring_case(std::string_view text, std::string_view part) {
    const auto lower = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; };
    return part.empty() || !std::ranges::search(text, part, {}, lower, lower).empty();
}

pgfx_adapter_kind kind_of(std::string_view renderer) {
    for (const auto& [part, kind] : kinds) {
        if (contains_ignoring_case(renderer, part)) {
            return kind;
        }
    }
    return PGFX_ADAPTER_DISCRETE;
}

uint32_t least_of(const Functions& gl, std::initializer_list<GLenum> names) {
    GLint least = INT32_MAX;
    for (const GLenum name : names) {
        GLint values[2] = {}; // Some limits are pairs.
        gl.GetIntegerv(name, values);
        least = std::min(least, values[0]);
    }
    return least;
}

// The built-ins may count too: the position, the point size and eight clip or cull distances.
uint32_t varying_locations(uint32_t components) {
    return std::max(components / 4 - 4, 15U);
}

void add_limits_of_33(const Functions& gl, pgfx_limits& limits) {
    GLfloat point_sizes[2] = {};
    gl.GetFloatv(GL_POINT_SIZE_RANGE, point_sizes);
    limits.buffer_bytes = sdk::maximum_limits().buffer_bytes;
    limits.texture_size = least_of(gl, {GL_MAX_TEXTURE_SIZE, GL_MAX_CUBE_MAP_TEXTURE_SIZE, GL_MAX_VIEWPORT_DIMS});
    limits.texture_size_3d = least_of(gl, {GL_MAX_3D_TEXTURE_SIZE});
    limits.texture_layers = least_of(gl, {GL_MAX_ARRAY_TEXTURE_LAYERS});
    limits.uniform_buffer_bytes = least_of(gl, {GL_MAX_UNIFORM_BLOCK_SIZE});
    limits.texel_buffer_elements = least_of(gl, {GL_MAX_TEXTURE_BUFFER_SIZE});
    limits.uniform_buffers = least_of(gl, {GL_MAX_VERTEX_UNIFORM_BLOCKS, GL_MAX_FRAGMENT_UNIFORM_BLOCKS});
    limits.sampled_textures = least_of(gl, {GL_MAX_VERTEX_TEXTURE_IMAGE_UNITS, GL_MAX_TEXTURE_IMAGE_UNITS});
    limits.samplers = limits.sampled_textures;
    limits.varying_locations =
        varying_locations(least_of(gl, {GL_MAX_VERTEX_OUTPUT_COMPONENTS, GL_MAX_FRAGMENT_INPUT_COMPONENTS}));
    limits.point_size = point_sizes[1] >= 32 ? static_cast<uint32_t>(point_sizes[1]) : 1;
    limits.anisotropy = 1;
}

void add_limits_of_45(const Functions& gl, pgfx_limits& limits) {
    const auto lower = [](uint32_t& limit, uint32_t value) { limit = std::min(limit, value); };
    const auto along = [&](GLenum name, GLuint axis) {
        GLint value = 0;
        gl.GetIntegeri_v(name, axis, &value);
        return static_cast<uint32_t>(value);
    };
    lower(limits.uniform_buffers, least_of(gl, {GL_MAX_TESS_CONTROL_UNIFORM_BLOCKS,
                                                GL_MAX_TESS_EVALUATION_UNIFORM_BLOCKS, GL_MAX_COMPUTE_UNIFORM_BLOCKS}));
    lower(limits.sampled_textures,
          least_of(gl, {GL_MAX_TESS_CONTROL_TEXTURE_IMAGE_UNITS, GL_MAX_TESS_EVALUATION_TEXTURE_IMAGE_UNITS,
                        GL_MAX_COMPUTE_TEXTURE_IMAGE_UNITS}));
    lower(limits.samplers, limits.sampled_textures);
    lower(limits.varying_locations,
          varying_locations(
              least_of(gl, {GL_MAX_TESS_CONTROL_INPUT_COMPONENTS, GL_MAX_TESS_CONTROL_OUTPUT_COMPONENTS,
                            GL_MAX_TESS_EVALUATION_INPUT_COMPONENTS, GL_MAX_TESS_EVALUATION_OUTPUT_COMPONENTS})));
    limits.storage_buffer_bytes = least_of(gl, {GL_MAX_SHADER_STORAGE_BLOCK_SIZE});
    limits.storage_buffers =
        least_of(gl, {GL_MAX_FRAGMENT_SHADER_STORAGE_BLOCKS, GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS});
    limits.dynamic_storage_buffers = PGFX_MAX_DYNAMIC_OFFSETS;
    limits.storage_textures = least_of(gl, {GL_MAX_FRAGMENT_IMAGE_UNIFORMS, GL_MAX_COMPUTE_IMAGE_UNIFORMS});
    limits.patch_control_points = least_of(gl, {GL_MAX_PATCH_VERTICES});
    limits.tessellation_level = least_of(gl, {GL_MAX_TESS_GEN_LEVEL});
    limits.workgroup_invocations = least_of(gl, {GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS});
    limits.workgroup_size_x = along(GL_MAX_COMPUTE_WORK_GROUP_SIZE, 0);
    limits.workgroup_size_y = along(GL_MAX_COMPUTE_WORK_GROUP_SIZE, 1);
    limits.workgroup_size_z = along(GL_MAX_COMPUTE_WORK_GROUP_SIZE, 2);
    limits.workgroup_bytes = least_of(gl, {GL_MAX_COMPUTE_SHARED_MEMORY_SIZE});
    limits.workgroups = std::min({along(GL_MAX_COMPUTE_WORK_GROUP_COUNT, 0), along(GL_MAX_COMPUTE_WORK_GROUP_COUNT, 1),
                                  along(GL_MAX_COMPUTE_WORK_GROUP_COUNT, 2)});
}

pgfx_features storage_features(const Context& context, const pgfx_limits& limits) {
    const Functions& gl = context.functions();
    const uint32_t buffers =
        least_of(gl, {GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS, GL_MAX_TESS_CONTROL_SHADER_STORAGE_BLOCKS,
                      GL_MAX_TESS_EVALUATION_SHADER_STORAGE_BLOCKS});
    const uint32_t images = least_of(
        gl, {GL_MAX_VERTEX_IMAGE_UNIFORMS, GL_MAX_TESS_CONTROL_IMAGE_UNIFORMS, GL_MAX_TESS_EVALUATION_IMAGE_UNIFORMS});
    const bool in_vertices = buffers >= limits.storage_buffers && images >= limits.storage_textures;
    const bool formatless = context.capabilities().has("GL_EXT_shader_image_load_formatted");
    return features_of_robustness | (in_vertices ? PGFX_FEATURE_VERTEX_STORAGE : 0) |
           (formatless ? PGFX_FEATURE_STORAGE_READ_WITHOUT_FORMAT : 0);
}

// Calls `take` with each adapter that opens, and its position, until that returns true.
void for_each_adapter(ContextDesc desc, const std::function<bool(Context&, size_t)>& take) {
    const Egl& egl = Egl::load();
    const std::vector<HeadlessAdapter> adapters = egl.headless_adapters();
    std::exception_ptr first_failure;
    bool any_opened = false;
    for (size_t position = 0; position < adapters.size(); ++position) {
        try {
            desc.display = egl.open_headless(adapters[position]);
            Context context(desc);
            any_opened = true;
            if (take(context, position)) {
                return;
            }
        } catch (const sdk::Error&) {
            first_failure = first_failure ? first_failure : std::current_exception();
        }
    }
    if (!any_opened) {
        std::rethrow_exception(first_failure);
    }
}

} // namespace

GLint get_integer(const Functions& gl, GLenum name) {
    return static_cast<GLint>(least_of(gl, {name}));
}

pgfx_adapter_info describe_adapter(const Context& context) {
    const Functions& gl = context.functions();
    const Capabilities& capabilities = context.capabilities();
    pgfx_adapter_info info{.features = features_of_33, .kind = kind_of(capabilities.renderer), .timestamp_period = 1};
    sdk::copy_text(info.name, capabilities.renderer);
    sdk::copy_text(info.driver, std::string(capabilities.level == Level::gl45 ? "OpenGL 4.5" : "OpenGL 3.3") + " on " +
                                    capabilities.version);
    add_limits_of_33(gl, info.limits);
    info.features |= info.limits.point_size > 1 ? PGFX_FEATURE_LARGE_POINTS : 0;
    if (capabilities.level == Level::gl45) {
        info.features |= features_of_45;
        add_limits_of_45(gl, info.limits);
    }
    for (const auto& [extension, features] : features_of_extensions) {
        info.features |= capabilities.has(extension) ? features : 0;
    }
    if (capabilities.has("GL_EXT_texture_compression_s3tc") && // Its sRGB formats come with one of the others.
        (capabilities.has("GL_EXT_texture_sRGB") || capabilities.has("GL_EXT_texture_compression_s3tc_srgb"))) {
        info.features |= PGFX_FEATURE_BC_TEXTURES;
    }
    if ((info.features & PGFX_FEATURE_ANISOTROPY) != 0) {
        info.limits.anisotropy = least_of(gl, {GL_MAX_TEXTURE_MAX_ANISOTROPY});
    }
    info.limits = sdk::capped(info.limits);
    info.features |= capabilities.robust ? storage_features(context, info.limits) : 0;
    GLint timestamp_bits = 0;
    gl.GetQueryiv(GL_TIMESTAMP, GL_QUERY_COUNTER_BITS, &timestamp_bits);
    info.features &= timestamp_bits == 0 ? ~PGFX_FEATURE_TIMESTAMPS : PGFX_FEATURE_ALL;
    return info;
}

std::vector<pgfx_adapter_info> find_adapters() {
    std::vector<pgfx_adapter_info> infos;
    for_each_adapter({}, [&](Context& context, size_t position) {
        pgfx_adapter_info info = describe_adapter(context);
        sdk::copy_text(info.options, infos.empty() ? "" : "adapter=" + std::to_string(position));
        infos.push_back(info);
        return false;
    });
    return infos;
}

Context open_adapter(std::optional<std::string_view> wanted, ContextDesc desc) {
    const std::string_view text = wanted.value_or("");
    // One digit only, so that "4090" is part of a name.
    const bool is_position = text.size() == 1 && text[0] >= '0' && text[0] <= '9';
    Context chosen;
    std::string known;
    for_each_adapter(desc, [&](Context& context, size_t position) {
        const std::string& name = context.capabilities().renderer;
        known.append(known.empty() ? "" : "; ").append(std::to_string(position)).append(" is ").append(name);
        if (is_position ? text == std::to_string(position) : contains_ignoring_case(name, text)) {
            chosen = std::move(context);
        }
        return static_cast<bool>(chosen);
    });
    if (!chosen) {
        throw sdk::Error(PGFX_ERROR_UNAVAILABLE, "no_adapter",
                         "no OpenGL adapter matches \"" + std::string(text) + "\": " + known);
    }
    return chosen;
}

} // namespace pgfx::opengl
