// A context, and the targets and programs that it makes. Part of <polygfx/immediate.hpp>, whose rules apply.
#pragma once

#include <polygfx/glsl.h>
#include <polygfx/immediate/resources.hpp>

#include <string>
#include <string_view>

namespace pgfx::immediate {

namespace detail {
struct ContextState;
struct ProgramState;
struct TargetState;
} // namespace detail

struct TargetDesc {
    uint32_t width;
    uint32_t height;
    pgfx_format format = PGFX_FORMAT_RGBA8_UNORM; // Any that can be attached and is not an integer one.
    bool depth = true;
};

// Colour and depth together. New colour is zero, and new depth is 1 from its first frame on. Row 0 is the top.
// Between its begin and end, it can't be resized, read, sampled or presented.
class Target {
public:
    [[nodiscard]] TargetDesc desc() const;

    // Starts afresh at this size. A failure leaves it as it was, and so does the size that it has.
    void resize(uint32_t width, uint32_t height);

    // These wait for the frames that drew it. The colour is packed, in the target's format.
    [[nodiscard]] std::vector<std::byte> read() const;
    [[nodiscard]] std::vector<float> read_depth() const;

    // T has the size of one pixel.
    template <Plain T = std::array<uint8_t, 4>>
    [[nodiscard]] T read_pixel(uint32_t x, uint32_t y) const {
        T pixel{};
        read_pixel_into(x, y, {&pixel, sizeof pixel});
        return pixel;
    }

    // For later draws to sample. They follow the target through a resize.
    [[nodiscard]] Texture color_texture(const pgfx_sampler_desc& sampler = {}) const;
    [[nodiscard]] Texture depth_texture(const pgfx_sampler_desc& sampler) const;

private:
    friend class Context;
    explicit Target(std::shared_ptr<detail::TargetState> state) : state_(std::move(state)) {}
    void read_pixel_into(uint32_t x, uint32_t y, WritableBytes pixel) const;

    std::shared_ptr<detail::TargetState> state_;
};

// GLSL text, or a descriptor for a file, defines and includes: Source({.path = "lit.frag"}).
struct Source {
    Source(const char* text) : desc{.source = text} {}
    Source(const std::string& text) : Source(text.c_str()) {}
    explicit Source(const pgfx_glsl_desc& given) : desc(given) {}

    pgfx_glsl_desc desc;
};

// A vertex and a fragment shader in OpenGL's GLSL, as pgfx_glsl_link takes it, and the values of their uniforms.
class Program {
public:
    // Takes effect on the next draw. A uniform keeps the value that it was given if its name and type stay. After a
    // failure, which gives the file and line, the old program still works.
    void relink(const Source& vertex, const Source& fragment);

    // Whether it declares this uniform, used or not.
    [[nodiscard]] bool has_uniform(std::string_view name) const;

    // Of the last link that succeeded, a line each.
    [[nodiscard]] std::string warnings() const;

private:
    friend class Context;
    explicit Program(std::shared_ptr<detail::ProgramState> state) : state_(std::move(state)) {}

    std::shared_ptr<detail::ProgramState> state_;
};

// In a right-handed world. What is up in the world is up in the picture, and depth runs from 0 at the near plane to 1
// at the far one.
struct Camera {
    Vec3 eye;
    Vec3 target{0, 0, 0};
    Vec3 up{0, 1, 0};
    float fov_degrees = 60; // From top to bottom. The width follows the viewport.
    float near_plane = 0.1F;
    float far_plane = 200;
};

struct DepthState {
    bool test = true; // Off, it is not written either. A target with no depth ignores all three.
    bool write = true;
    pgfx_compare compare = PGFX_COMPARE_LESS;
};

enum class Blend : uint8_t {
    none,
    alpha,         // The shader gives straight alpha.
    premultiplied, // The shader has multiplied the colour by it.
    additive,
};

// Its state is its own, and lasts from frame to frame, but for the viewport. It starts with depth on, no culling or
// blending, identity matrices, and no program or textures.
//
// Nothing reaches the device before end(), so the frames of several contexts may overlap.
class Context {
public:
    // On a device, or on an owner. Refuses one that can't draw.
    explicit Context(pgfx_device device);
    Context(Context&&) noexcept;
    Context& operator=(Context&&) noexcept;
    // Drops an unended frame, and releases the context's targets and programs.
    ~Context();

    // Each side is from 1 to the device's texture_size.
    [[nodiscard]] Target create_target(const TargetDesc& desc);
    // An error gives the file and line.
    [[nodiscard]] Program create_program(const Source& vertex, const Source& fragment);

    // Starts a frame on one of this context's targets, which keeps its contents, with the viewport on all of it.
    void begin(const Target& target);

    // Sends the frame to the device, which must have no frame open, and gives its number for Device::wait_frame. The
    // frame is over even if this fails.
    uint64_t end();
    // The same, as passes of the program's own open frame.
    void end(pgfx_frame frame);

    // Inside a frame. Each clears the whole target, whatever the viewport and the depth state.
    void clear(Vec4 color); // And depth, to 1.
    void clear_depth(float depth = 1);

    // Inside a frame. In pixels from the top left. It may reach past the target, and nothing is drawn outside it.
    void set_viewport(const pgfx_rect& viewport);
    void set_depth(const DepthState& depth);
    // A front face is counter-clockwise in the picture.
    void set_cull(pgfx_cull cull);
    void set_blend(Blend blend);

    // One of this context's programs.
    void use(const Program& program);

    // A program's samplers start on units 0, 1, 2... in order of declaration, or on their layout(binding). Setting one
    // as an int uniform moves it.
    void bind_texture(uint32_t unit, const Texture& texture);

    // Sets a uniform of the program in use, which keeps the value. The name may be that of an element, as "bones[3]" or
    // "lights[1].color", and an array may be set in part. Refuses an unknown name and a value of another type.
    void set_uniform(std::string_view name, const Value& value);

    // These feed the uniforms mat4 view and projection, and mat4 model and mat3 or mat4 normalMatrix (the model's
    // inverse transpose), of whichever programs have them. If one is also set by name, the later value holds.
    void camera(const Camera& camera);
    void model(const Mat4& model);

    // Inside a frame. Refuses a mesh that lacks an attribute which the program reads, and a unit with no texture.
    void draw(const Mesh& mesh);

    // Shows one of this context's targets in a window or on a KMS output, stretched to fit, in a device frame of its
    // own. False if the window is minimised.
    bool present(const Target& target, pgfx_surface surface);

private:
    detail::ContextState& state() const;

    std::unique_ptr<detail::ContextState> state_;
};

} // namespace pgfx::immediate
