#pragma once

#include "scene/scene.hpp"

#include <polygfx/polygfx.hpp>

namespace pgfx::tools {

// A bind group for each of the scene's materials. The groups keep their textures, samplers and uniforms alive.
std::vector<BindGroup> upload_materials(const Device& device, const Scene& scene, pgfx_bind_group_layout layout);

} // namespace pgfx::tools
