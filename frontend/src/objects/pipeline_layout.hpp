// A pipeline's layouts: given or derived, and matched against its shaders.
#pragma once

#include "objects/pipelines.hpp"

namespace pgfx::frontend {

class Device;

// If every handle is zero, derives the layouts and fills them in. That calls the backend, so this must be the last of
// a pipeline's checks.
void resolve_layouts(Device& device, Pipeline& pipeline,
                     std::span<pgfx_bind_group_layout, PGFX_MAX_BIND_GROUPS> handles);

} // namespace pgfx::frontend
