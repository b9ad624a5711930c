#pragma once

#include "jit/builder.hpp"

#include <polygfx/formats.h>

namespace pgfx::software {

/// Builds a ResolveRoutine, which averages in linear light.
void emit_resolve_routine(jit::Builder& builder, std::string_view name, pgfx_format format);

} // namespace pgfx::software
