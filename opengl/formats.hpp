// polygfx's formats in OpenGL's terms.
#pragma once

#include "context.hpp"

#include <polygfx/features.h>
#include <polygfx/resources.h>

namespace pgfx::opengl {

// How texels lie in memory, as glTexSubImage2D and glReadPixels take it.
struct PixelType {
    GLenum format;
    GLenum type;
};

GLenum internal_format(pgfx_format format);

// For a format with depth and stencil, PGFX_ASPECT_DEFAULT means both: a float, then a word with the stencil's byte.
PixelType pixel_type(pgfx_format format, pgfx_aspect aspect);

bool is_integer(pgfx_format format);
bool is_compressed(pgfx_format format);

// The context must be current.
pgfx_format_abilities abilities_of(const Context& context, pgfx_features features, pgfx_format format);

} // namespace pgfx::opengl
