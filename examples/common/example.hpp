// What the larger examples share: a main function, a picture's size and format, and a camera.
#pragma once

#include <polygfx/polygfx.hpp>

#include <glm/mat4x4.hpp>

namespace example {

constexpr uint32_t width = 960;
constexpr uint32_t height = 540;
constexpr pgfx_format color_format = PGFX_FORMAT_RGBA8_SRGB;
constexpr pgfx_format depth_format = PGFX_FORMAT_D32_FLOAT;

// Opens the device that POLYGFX_BACKEND names, or the best one, and saves what `draw` returns. Gives an exit status.
int run(const char* path, pgfx::Texture (*draw)(const pgfx::Device& device));

// A texture of the picture's size to draw into.
pgfx::Texture create_target(const pgfx::Device& device, pgfx_format format, uint32_t samples = 1);

// From a world whose y is up to clip space, whose y is down and whose depth runs from 0 to 1.
glm::mat4 camera(glm::vec3 eye, glm::vec3 target);

} // namespace example
