// What a program remembers of the things that it has made.
#pragma once

#include "plan.hpp"
#include "shaders.hpp"

#include <functional>

namespace random_programs {

struct Object {
    uint64_t id = 0;
    uint64_t owner = 0; // The handle of the device or owner that made it.
    uint64_t birth = 0; // Unlike the id, the same in every run, whichever other steps are left out.
};

template <class Handle>
struct ObjectOf : Object {
    operator Handle() const { return {id}; }
};

// Index and indirect buffers are tame: no word in them is above this, so no draw reads past a vertex buffer.
constexpr uint32_t most_tame_word = 6;

struct Buffer : ObjectOf<pgfx_buffer> {
    pgfx_buffer_desc desc{};

    [[nodiscard]] bool is_tame() const { return (desc.usage & (PGFX_BUFFER_INDEX | PGFX_BUFFER_INDIRECT)) != 0; }
};

struct Texture : ObjectOf<pgfx_texture> {
    pgfx_texture_desc desc{
        .width = 1, .height = 1, .depth = 1, .layers = 1, .levels = 1, .samples = 1, .format = PGFX_FORMAT_R8_UNORM};
    bool of_window = false;
};

struct Sampler : ObjectOf<pgfx_sampler> {};

// Layouts of equal shape are interchangeable.
struct Shape {
    Recipe recipe = Recipe::none;
    pgfx_stages derived_for = 0; // The stage whose shader it was derived from, if it was.

    bool operator==(const Shape&) const = default;
};

struct Layout : ObjectOf<pgfx_bind_group_layout> {
    Shape shape;
    std::vector<pgfx_layout_entry> entries;
};

struct Group : ObjectOf<pgfx_bind_group> {
    Shape shape;
    std::vector<uint32_t> dynamic_room; // The greatest offset that each dynamic binding can take.
};

struct Module : ObjectOf<pgfx_shader_module> {
    ShaderChoice choice;
};

using Shapes = std::array<Shape, 3>;

struct RenderPipeline : ObjectOf<pgfx_render_pipeline> {
    Shapes shapes;
    size_t target = 0;
    bool writes_depth_or_stencil = false;
};

struct ComputePipeline : ObjectOf<pgfx_compute_pipeline> {
    Shapes shapes;
};

struct Bundle : ObjectOf<pgfx_render_bundle> {
    size_t target = 0;
};

struct QuerySet : ObjectOf<pgfx_query_set> {
    pgfx_query_set_desc desc{};
};

struct Surface : ObjectOf<pgfx_surface> {};
struct Owner : ObjectOf<pgfx_device> {};

// The first is the open frame's own handle, and the rest have joined it.
struct Frame : ObjectOf<pgfx_frame> {};

struct Encoder : ObjectOf<pgfx_encoder> {
    enum class Kind { render_pass, compute_pass, bundle };

    Kind kind = Kind::render_pass;
    uint64_t frame = 0;
    size_t target = 0;
    bool read_only = false;
    bool is_ready = false; // All that a draw or dispatch needs has been set, or so it was meant.
    bool query_open = false;
    uint32_t debug_groups = 0;
};

template <class T>
struct Pool {
    std::vector<T> live;
    std::vector<uint64_t> dead;
};

template <class T>
using Wish = std::function<bool(const T&)>;

} // namespace random_programs
