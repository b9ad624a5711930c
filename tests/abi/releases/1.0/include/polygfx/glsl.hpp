// <polygfx/glsl.h> with ownership and exceptions.
#pragma once

#include <polygfx/glsl.h>

#include <memory>
#include <new>
#include <stdexcept>
#include <string>
#include <vector>

namespace pgfx::glsl {

// `what()` holds the compiler's messages, a line each: "FILE:LINE: error: TEXT".
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct Output {
    std::vector<uint32_t> code;
    pgfx_stages stage = 0;
    std::string warnings;
};

// Throws Error. For example, compile({.path = "sky.frag"}) or compile({.source = text, .stage = PGFX_STAGE_VERTEX}).
inline Output compile(const pgfx_glsl_desc& desc) {
    const pgfx_glsl_output* output = nullptr;
    const pgfx_result result = pgfx_glsl_compile(&desc, &output);
    const std::unique_ptr<const pgfx_glsl_output, decltype(&pgfx_glsl_free)> owner(output, pgfx_glsl_free);
    if (output == nullptr) {
        throw std::bad_alloc();
    }
    if (result != PGFX_OK) {
        throw Error(output->messages);
    }
    return {{output->code, output->code + output->size / sizeof(uint32_t)}, output->stage, output->messages};
}

} // namespace pgfx::glsl
