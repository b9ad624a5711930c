// What the fragments of README.md take as given.
#pragma once

extern const std::vector<uint32_t> vertex_spirv;
extern const std::vector<uint32_t> fragment_spirv;
