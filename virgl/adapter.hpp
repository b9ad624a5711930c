// What a host can do, in polygfx's terms.
#pragma once

#include "virgl/protocol.hpp"

#include <polygfx/features.h>

#include <string>

namespace pgfx::virgl {

// The host's arrays have this many slots in a stage. For storage, all the stages of a pipeline share them.
constexpr uint32_t host_slots = 32;

// Fails as unavailable if the host lacks something that the backend can't do without.
pgfx_adapter_info describe_adapter(const Capabilities& host, std::string_view transport, const std::string& options);

} // namespace pgfx::virgl
