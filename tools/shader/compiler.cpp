#include "shader/compiler.hpp"

#include "support/failure.hpp"
#include "support/process.hpp"

#include <memory>
#include <sstream>

namespace pgfx::tools {
namespace {

template <typename Function>
Function* glsl_function(const char* name) {
    return reinterpret_cast<Function*>(load_symbol(POLYGFX_GLSL_LIBRARY, name));
}

} // namespace

CompiledGlsl compile_glsl(const pgfx_glsl_desc& desc) {
    static auto* const compile = glsl_function<decltype(pgfx_glsl_compile_sized)>("pgfx_glsl_compile_sized");
    static auto* const release = glsl_function<decltype(pgfx_glsl_free)>("pgfx_glsl_free");

    const pgfx_glsl_output* output = nullptr;
    const pgfx_result result = compile(&desc, sizeof desc, &output);
    const std::unique_ptr<const pgfx_glsl_output, decltype(&pgfx_glsl_free)> owner(output, release);
    if (output == nullptr) {
        throw std::bad_alloc();
    }
    CompiledGlsl compiled;
    if (result == PGFX_OK) {
        const auto* bytes = reinterpret_cast<const uint8_t*>(output->code);
        compiled.code.assign(bytes, bytes + output->size);
    }
    std::istringstream lines(output->messages);
    for (std::string line; std::getline(lines, line);) {
        compiled.messages.push_back(line);
    }
    return compiled;
}

} // namespace pgfx::tools
