#include "backend.hpp"

#include <polygfx/sdk/backend.hpp>

PGFX_DEFINE_BACKEND(pgfx::vulkan::Backend, "vulkan", "Any GPU or driver with Vulkan 1.3.");
