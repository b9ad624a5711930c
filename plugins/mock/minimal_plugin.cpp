#include "backend.hpp"

PGFX_DEFINE_BACKEND(pgfx::mock::MinimalBackend, "mock-minimal", "The mock without the optional functions.");
