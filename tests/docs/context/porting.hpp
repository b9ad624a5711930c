// What the fragments of porting.md take as given.
#pragma once

#include <polygfx/polygfx.hpp>

struct Uniforms {
    float transform[16];
};

extern pgfx::Device device;
extern pgfx::RenderPass pass;
extern float width;
extern float height;
