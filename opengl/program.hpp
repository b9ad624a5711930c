// A pipeline's shaders, linked, with the units and uniforms that they read.
#pragma once

#include "device.hpp"
#include "glsl/translate.hpp"
#include "linker.hpp"

namespace pgfx::opengl {

struct Objects;

struct ShaderStage {
    pgfx_stages stage;
    const pgfx_shader_stage& desc; // It may be absent.
};

struct ProgramDesc {
    std::span<const ShaderStage> stages;
    std::span<const pgfx_bind_group_layout, PGFX_MAX_BIND_GROUPS> layouts;
    uint32_t samples;
    const char* label;
};

// Any thread may make one. It is used and destroyed on the device's.
class Program {
public:
    struct EntryPlace {
        uint32_t group;
        uint32_t entry;
    };

    struct Unit {
        glsl::ResourceKind kind;
        uint32_t number;
        EntryPlace source;
        std::optional<EntryPlace> sampler;
        GLint levels_location = -1;
        Memo levels;
    };

    Program(Device& device, Linker& linker, const Objects& objects, const ProgramDesc& desc);
    Program(const Program&) = delete;
    ~Program();

    GLuint name = 0;
    std::vector<Unit> units;
    uint32_t clip_distances = 0;
    bool writes_point_size = false;
    bool reads_base_vertex = false;

    // A location is -1 if the shaders don't read that uniform. A program keeps its uniforms' values.
    GLint push_constants_location = -1;
    GLint viewport_location = -1;
    GLint draw_parameters_location = -1;
    std::array<GLuint, PGFX_MAX_PUSH_CONSTANT_BYTES / 4> push_constants{};
    Memo viewport;
    Memo draw_parameters;

private:
    void assign_units(const glsl::Translation& translation, const Objects& objects, const ProgramDesc& desc);
    void connect(const Functions& gl, const glsl::Translation& translation);

    Device& device_;
};

} // namespace pgfx::opengl
