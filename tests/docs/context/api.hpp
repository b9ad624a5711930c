// What the fragments of api.md take as given.
#pragma once

#include <polygfx/polygfx.hpp>

extern pgfx::Device device;
extern pgfx::ShaderModule vs;
extern pgfx::ShaderModule fs;
extern void* display;
extern uint64_t window;
