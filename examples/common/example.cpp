#include "example.hpp"

#include "picture.h"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include <cstdio>

namespace example {

int run(const char* path, pgfx::Texture (*draw)(const pgfx::Device& device)) try {
    const auto device = pgfx::Device::open();
    const pgfx::Texture picture = draw(device);
    return save_png(device, picture, path);
} catch (const pgfx::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}

pgfx::Texture create_target(const pgfx::Device& device, pgfx_format format, uint32_t samples) {
    return device.create_texture({.width = width,
                                  .height = height,
                                  .samples = samples,
                                  .format = format,
                                  .usage = PGFX_TEXTURE_ATTACHMENT | (samples == 1 ? PGFX_TEXTURE_SAMPLED : 0)});
}

glm::mat4 camera(glm::vec3 eye, glm::vec3 target) {
    glm::mat4 projection = glm::perspectiveRH_ZO(glm::radians(35.0F), float{width} / height, 0.5F, 200.0F);
    projection[1][1] *= -1;
    return projection * glm::lookAt(eye, target, {0, 1, 0});
}

} // namespace example
