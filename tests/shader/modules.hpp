// Making SPIR-V for the tests, from GLSL or from assembly.
#pragma once

#include <polygfx/glsl.hpp>
#include <polygfx/shader/module.hpp>

#include <spirv-tools/libspirv.hpp>

using Words = std::vector<uint32_t>;

inline Words compile(pgfx_stages stage, const std::string& body, uint32_t minor_version = 3) {
    const std::string source = "#version 460\n" + body;
    return pgfx::glsl::compile(
               {.source = source.c_str(), .stage = stage, .spirv_version = PGFX_MAKE_VERSION(1U, minor_version)})
        .code;
}

inline Words assemble(const std::string& text) {
    Words words;
    if (!spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6).Assemble(text, &words)) {
        throw std::runtime_error("this does not assemble: " + text);
    }
    return words;
}

// A module whose one function is %main, with the types %void, %uint and %float, and the constants %0u to %2u.
inline Words assemble(const std::string& declarations, const std::string& globals, const std::string& body) {
    return assemble("OpCapability Shader\n" + declarations + R"(
        %void = OpTypeVoid %function = OpTypeFunction %void %uint = OpTypeInt 32 0 %float = OpTypeFloat 32
        %0u = OpConstant %uint 0 %1u = OpConstant %uint 1 %2u = OpConstant %uint 2
    )" + globals + "\n%main = OpFunction %void None %function %start = OpLabel\n" +
                    body + "\nOpReturn OpFunctionEnd");
}

inline pgfx::shader::Module load(const Words& words) {
    return pgfx::shader::Module(std::as_bytes(std::span(words)));
}
