#pragma once

#include "scene/scene.hpp"

namespace pgfx::tools {

// The built-in scene: a golden knot and a ring of balls on a tiled plinth.
Scene make_showcase();

} // namespace pgfx::tools
