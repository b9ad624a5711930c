#include "program.hpp"

#include "objects.hpp"

#include <polygfx/sdk/descriptors.hpp>
#include <polygfx/sdk/error.hpp>

#include <bit>

namespace pgfx::opengl {
namespace {

// By the bit of pgfx_stages.
constexpr GLenum shader_kinds[] = {GL_VERTEX_SHADER, GL_TESS_CONTROL_SHADER, GL_TESS_EVALUATION_SHADER,
                                   GL_FRAGMENT_SHADER, GL_COMPUTE_SHADER};
constexpr const char* unit_names[] = {"uniform buffers", "storage buffers", "pairs of texture and sampler",
                                      "storage textures"};

glsl::Translation translate(const Device& device, const Objects& objects, const ProgramDesc& desc) {
    std::vector<glsl::Stage> stages;
    for (const auto& [stage, given] : desc.stages) {
        if (given.module.id != 0) {
            stages.push_back({stage, objects.modules[given.module], given.entry_point, sdk::constants(given)});
        }
    }
    const Capabilities& capabilities = device.context.capabilities();
    const glsl::Dialect dialect{.version = device.is_45 ? 450U : 330U,
                                .robust = capabilities.robust,
                                .draw_parameters = capabilities.has("GL_ARB_shader_draw_parameters"),
                                .shifts_sizes = capabilities.renderer.starts_with("llvmpipe")};
    return glsl::translate(dialect, stages, desc.samples);
}

template <class GetLog>
std::string log_of(GetLog get_log, GLuint name) {
    std::string text(1024, '\0');
    GLsizei length = 0;
    get_log(name, static_cast<GLsizei>(text.size()), &length, text.data());
    text.resize(length);
    return text;
}

GLuint link(const Functions& gl, std::span<const glsl::Source> sources) {
    const GLuint program = gl.CreateProgram();
    std::vector<GLuint> shaders;
    for (const glsl::Source& source : sources) {
        const char* text = source.text.c_str();
        shaders.push_back(gl.CreateShader(shader_kinds[std::countr_zero(source.stage)]));
        gl.ShaderSource(shaders.back(), 1, &text, nullptr);
        gl.CompileShader(shaders.back());
        gl.AttachShader(program, shaders.back());
    }
    gl.LinkProgram(program);
    GLint linked = GL_FALSE;
    gl.GetProgramiv(program, GL_LINK_STATUS, &linked);
    std::string complaints;
    for (const GLuint shader : shaders) {
        GLint compiled = GL_FALSE;
        gl.GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
        complaints += compiled == GL_FALSE ? log_of(gl.GetShaderInfoLog, shader) : "";
        gl.DetachShader(program, shader);
        gl.DeleteShader(shader);
    }
    if (linked == GL_FALSE) {
        complaints = complaints.empty() ? log_of(gl.GetProgramInfoLog, program) : complaints;
        gl.DeleteProgram(program);
        throw sdk::Error(PGFX_ERROR_UNSUPPORTED, "shader_refused", "the OpenGL driver refuses a shader: " + complaints);
    }
    return program;
}

} // namespace

Linker::Linker(const ContextDesc& desc, Messages* messages) {
    thread_.call([&] {
        Context context(desc);
        if (messages != nullptr) {
            messages->listen(context.functions());
        }
        context_ = std::move(context);
    });
}

Linker::~Linker() {
    thread_.call([&] { context_ = {}; });
}

Program::Program(Device& device, Linker& linker, const Objects& objects, const ProgramDesc& desc) : device_(device) {
    const glsl::Translation translation = translate(device, objects, desc);
    clip_distances = translation.clip_distances;
    writes_point_size = translation.writes_point_size;
    reads_base_vertex = translation.reads_base_vertex;
    assign_units(translation, objects, desc);
    linker.run([&](const Functions& gl) {
        name = link(gl, translation.sources);
        connect(gl, translation);
        device.label(GL_PROGRAM, name, desc.label);
    });
}

Program::~Program() {
    device_.gl.DeleteProgram(name);
    device_.state.forget_bindings();
}

void Program::assign_units(const glsl::Translation& translation, const Objects& objects, const ProgramDesc& desc) {
    const auto place = [&](const glsl::Binding& binding, uint32_t element) {
        return EntryPlace{binding.group,
                          objects.layouts[desc.layouts[binding.group]].position_of(binding.number) + element};
    };
    for (const glsl::Resource& resource : translation.resources) {
        const auto kind = static_cast<size_t>(resource.kind);
        if (resource.first_unit + resource.unit_count() > device_.unit_counts[kind]) {
            throw sdk::Error(PGFX_ERROR_UNSUPPORTED, "too_many_bindings",
                             "the OpenGL driver has " + std::to_string(device_.unit_counts[kind]) + " units for " +
                                 unit_names[kind] + ", and the stages together need more");
        }
        for (uint32_t index = 0; index < resource.unit_count(); ++index) {
            const uint32_t element = index / resource.sampler_count();
            Unit unit{resource.kind, resource.first_unit + index, place(resource.binding, element)};
            if (resource.sampler) {
                const bool is_combined = *resource.sampler == resource.binding;
                unit.sampler = place(*resource.sampler, is_combined ? element : index % resource.sampler_count());
            }
            units.push_back(unit);
        }
    }
}

void Program::connect(const Functions& gl, const glsl::Translation& translation) {
    gl.UseProgram(name);
    auto unit = units.begin();
    for (size_t index = 0; index < translation.resources.size(); ++index) {
        for (uint32_t element = 0; element < translation.resources[index].unit_count(); ++element, ++unit) {
            const std::string subscript = "[" + std::to_string(element) + "]";
            if (unit->kind == glsl::ResourceKind::texture) {
                gl.Uniform1i(gl.GetUniformLocation(name, (glsl::uniform_name(index) + subscript).c_str()),
                             static_cast<GLint>(unit->number));
                unit->levels_location = gl.GetUniformLocation(name, (glsl::levels_name(index) + subscript).c_str());
            } else if (unit->kind == glsl::ResourceKind::uniform_buffer) {
                const GLuint block = gl.GetUniformBlockIndex(name, (glsl::block_name(index) + subscript).c_str());
                if (block != GL_INVALID_INDEX) {
                    gl.UniformBlockBinding(name, block, unit->number);
                }
            }
        }
    }
    push_constants_location = gl.GetUniformLocation(name, glsl::push_constants_name);
    viewport_location = gl.GetUniformLocation(name, glsl::viewport_name);
    draw_parameters_location = gl.GetUniformLocation(name, glsl::draw_parameters_name);
    gl.UseProgram(0);
}

} // namespace pgfx::opengl
