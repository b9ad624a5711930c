// One stage on its way through glslang.
#pragma once

#include <polygfx/glsl.hpp>

#include <glslang/Public/ShaderLang.h>

namespace pgfx::glsl {

enum class Dialect {
    vulkan,
    opengl_for_vulkan, // Loose uniforms are gathered in a block, and locations and bindings may be missing.
    opengl,            // The same text as OpenGL reads it. Its tree keeps the uniforms' initialisers.
};

// glslang allocates from the pool of the thread's latest compilation, so they must end in the reverse of their order,
// and none may be used once a later one has ended.
class Compilation {
public:
    // Parses and checks. Throws Error.
    Compilation(const pgfx_glsl_desc& desc, Dialect dialect);

    const std::string& name() const { return name_; }
    glslang::TIntermediate& tree() const { return *program_->getIntermediate(shader_->getStage()); }

    // Throws Error.
    Output generate() const;

private:
    std::string warnings() const;

    std::string name_;
    pgfx_stages stage_;
    std::unique_ptr<glslang::TShader> shader_;
    std::unique_ptr<glslang::TProgram> program_; // It points into the shader, so it ends first.
};

} // namespace pgfx::glsl
