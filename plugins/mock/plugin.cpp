#include "backend.hpp"

PGFX_DEFINE_BACKEND(pgfx::mock::Backend, "mock", "Draws nothing, and logs what it is asked to do. For tests.");
