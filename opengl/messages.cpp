#include "messages.hpp"

#include <polygfx/sdk/error.hpp>

#include <utility>

namespace pgfx::opengl {
namespace {

constexpr size_t most_messages = 256;

} // namespace

void Messages::listen(const Functions& gl) {
    if (gl.DebugMessageCallback == nullptr) {
        throw sdk::Error(PGFX_ERROR_UNAVAILABLE, "no_debug_output", "driver validation needs the driver's KHR_debug");
    }
    const auto keep = [](GLenum source, GLenum type, GLuint, GLenum, GLsizei, const GLchar* text, const void* user) {
        // The rest is advice, or a shader's log, which comes with the refusal of its pipeline.
        const bool is_fault = type == GL_DEBUG_TYPE_ERROR || type == GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR ||
                              type == GL_DEBUG_TYPE_DEPRECATED_BEHAVIOR || type == GL_DEBUG_TYPE_PORTABILITY;
        Messages& messages = *static_cast<Messages*>(const_cast<void*>(user));
        const std::lock_guard lock(messages.mutex_);
        if (is_fault && source != GL_DEBUG_SOURCE_SHADER_COMPILER && messages.texts_.size() < most_messages) {
            messages.texts_.emplace_back(text);
        }
    };
    gl.DebugMessageCallback(keep, this);
    gl.Enable(GL_DEBUG_OUTPUT);
    gl.Enable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
}

std::vector<std::string> Messages::take() {
    const std::lock_guard lock(mutex_);
    return std::exchange(texts_, {});
}

} // namespace pgfx::opengl
