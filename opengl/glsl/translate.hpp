// SPIR-V for Vulkan becomes GLSL with the same meaning. Nothing here calls OpenGL, so any thread may use it.
#pragma once

#include <polygfx/pipelines.h>

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace pgfx::opengl::glsl {

struct Dialect {
    uint32_t version = 330;       // 330, which uses no extension, or 450, which expects depth to be clipped at 0.
    bool robust = false;          // The driver bounds texel fetches.
    bool draw_parameters = false; // It has GL_ARB_shader_draw_parameters.
    bool shifts_sizes = false;    // Its textureSize takes the level of one invocation for all.
};

struct Stage {
    pgfx_stages stage;
    std::span<const uint32_t> module;
    const char* entry_point;
    std::span<const pgfx_constant> constants;
};

// OpenGL numbers the units of each kind apart.
enum class ResourceKind { uniform_buffer, storage_buffer, texture, image };
constexpr size_t resource_kind_count = 4;

struct Binding {
    uint32_t group = 0;
    uint32_t number = 0;
    uint32_t count = 1;

    bool operator==(const Binding&) const = default;
};

// A uniform or block of the program. It has a unit for each element of the binding with each element of the sampler.
struct Resource {
    ResourceKind kind;
    Binding binding;
    std::optional<Binding> sampler; // Of a texture that is filtered. The same as `binding` if they are combined.
    std::string type;               // In GLSL.
    uint32_t first_unit = 0;

    [[nodiscard]] uint32_t sampler_count() const { return sampler && *sampler != binding ? sampler->count : 1; }
    [[nodiscard]] uint32_t unit_count() const { return binding.count * sampler_count(); }
};

// The names that the program's host needs. Storage buffers and images have their units in the text.
std::string uniform_name(size_t resource);
std::string block_name(size_t resource);
std::string levels_name(size_t resource);                       // int[]: how many levels each unit's view has.
constexpr const char* push_constants_name = "push_constants";   // uvec4[8].
constexpr const char* viewport_name = "viewport_transform";     // vec4: a scale and an offset of clip space's x and y.
constexpr const char* draw_parameters_name = "draw_parameters"; // ivec3: added to base vertex, base instance and index.

struct Source {
    pgfx_stages stage;
    std::string text;
};

struct Translation {
    std::vector<Source> sources;
    std::vector<Resource> resources;
    uint32_t clip_distances = 0;
    bool writes_point_size = false;
    bool reads_base_vertex = false;
};

// Takes the stages of one pipeline, in the order that they run. Throws sdk::Error if the dialect can't express them.
Translation translate(const Dialect& dialect, std::span<const Stage> stages, uint32_t samples);

} // namespace pgfx::opengl::glsl
