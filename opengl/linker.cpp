#include "linker.hpp"

#include <polygfx/sdk/error.hpp>

#include <bit>

namespace pgfx::opengl {
namespace {

// By the bit of pgfx_stages.
constexpr GLenum shader_kinds[] = {GL_VERTEX_SHADER, GL_TESS_CONTROL_SHADER, GL_TESS_EVALUATION_SHADER,
                                   GL_FRAGMENT_SHADER, GL_COMPUTE_SHADER};

template <class GetLog>
std::string log_of(GetLog get_log, GLuint name) {
    std::string text(1024, '\0');
    GLsizei length = 0;
    get_log(name, static_cast<GLsizei>(text.size()), &length, text.data());
    text.resize(length);
    return text;
}

// Gives the driver's complaints if it fails.
std::optional<std::string> compile_and_link(const Functions& gl, GLuint program,
                                            std::span<const glsl::Source> sources) {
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
    if (linked != GL_FALSE) {
        return std::nullopt;
    }
    return complaints.empty() ? log_of(gl.GetProgramInfoLog, program) : complaints;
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

void Linker::link(std::span<const glsl::Source> sources, const std::function<void(const Functions&, GLuint)>& take) {
    thread_.call([&] {
        const Functions& gl = context_.functions();
        const GLuint program = gl.CreateProgram();
        try {
            const std::optional<std::string> complaints = compile_and_link(gl, program, sources);
            context_.check("linking a program"); // Want of memory, or a reset, is not the shader's fault.
            if (complaints) {
                throw sdk::Error(PGFX_ERROR_UNSUPPORTED, "shader_refused",
                                 "the OpenGL driver refuses a shader: " + *complaints);
            }
            take(gl, program);
        } catch (...) {
            gl.DeleteProgram(program);
            throw;
        }
        gl.Finish();
    });
}

} // namespace pgfx::opengl
