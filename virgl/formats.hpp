// polygfx's formats in the host's terms.
#pragma once

#include "virgl/protocol.hpp"

#include <polygfx/features.h>
#include <polygfx/formats.h>

namespace pgfx::virgl {

bool has_compressed_formats(const Capabilities& host);
uint32_t host_format(pgfx_format format);
pgfx_format_abilities format_abilities(const Capabilities& host, pgfx_features features, pgfx_format format);

} // namespace pgfx::virgl
