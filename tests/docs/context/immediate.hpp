// What the fragments of immediate.md take as given.
#pragma once

#include <polygfx/immediate.hpp>

#include <glm/mat4x4.hpp>

extern pgfx::Device device;
extern pgfx::Surface surface;
extern const char* vertex_glsl;
extern const char* fragment_glsl;
extern glm::mat4 transform;
extern pgfx::immediate::Texture bricks;
extern pgfx::immediate::Mesh mesh;
