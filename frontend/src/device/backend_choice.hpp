// From a backend string to an open backend.
#pragma once

#include "device/backend.hpp"

#include <polygfx/device.h>

#include <memory>

namespace pgfx::frontend {

// Opens the first entry of `desc.backend` that can be opened; the descriptor's defaults are resolved. A mistake in an
// entry's options is refused at once, rather than hidden by the next entry.
std::unique_ptr<Backend> open_backend(const pgfx_device_desc& desc, Log& log);

} // namespace pgfx::frontend
