// Finding a driver, and what it offers in polygfx's terms. These functions replace their thread's context.
#pragma once

#include "context.hpp"

#include <polygfx/features.h>

namespace pgfx::opengl {

GLint get_integer(const Functions& gl, GLenum name);

// The context must be current.
pgfx_adapter_info describe_adapter(const Context& context);

// Best first. With none, throws the failure of the first that EGL lists.
std::vector<pgfx_adapter_info> find_adapters();

// `wanted` is part of the adapter's name, or its position among EGL's devices. Default: the first that works.
Context open_adapter(std::optional<std::string_view> wanted, ContextDesc desc);

} // namespace pgfx::opengl
