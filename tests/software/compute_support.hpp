// Makes SPIR-V from text, and runs compute shaders on every instruction set that the machine has.
#pragma once

#include "shader/ir/lower.hpp"

#include <array>
#include <functional>
#include <string>
#include <vector>

namespace pgfx::software::test {

using WordList = std::vector<uint32_t>;

/// `source` follows a line that asks for GLSL 4.60.
WordList compile_glsl(ir::Stage stage, const std::string& source, uint32_t minor_version = 3);

/// Assembles SPIR-V 1.`minor_version` and validates it for Vulkan.
WordList assemble(const std::string& text, uint32_t minor_version);

struct Dispatch {
    WordList code;
    /// The buffers of group 0, by binding and then by element. All but the last binding have one element.
    std::vector<WordList> buffers;
    std::array<uint32_t, 3> groups = {1, 1, 1};
    WordList push_constants;
    std::vector<pgfx_constant> constants;
    uint32_t last_binding_elements = 1;
};

/// Gives buffer 0 afterwards. Checks that every instruction set agrees, and that nothing beside a buffer was written.
WordList run_compute(const Dispatch& dispatch);

/// Checks each word against `expected` of its index.
void check_words(const WordList& words, const std::function<uint32_t(uint32_t)>& expected);

} // namespace pgfx::software::test
