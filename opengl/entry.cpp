#include "backend.hpp"

#include <polygfx/sdk/backend.hpp>

PGFX_DEFINE_BACKEND(pgfx::opengl::Backend, "opengl", "Any GPU or driver with OpenGL 3.3 core, through EGL.");
