// polygfx's enums in OpenGL's terms. Each table is indexed by a resolved value, so its first entry is never used.
#pragma once

#include "functions.hpp"

namespace pgfx::opengl {

constexpr GLenum compares[] = {0,          GL_NEVER,    GL_LESS,   GL_EQUAL, GL_LEQUAL,
                               GL_GREATER, GL_NOTEQUAL, GL_GEQUAL, GL_ALWAYS};

constexpr GLenum address_modes[] = {0, GL_REPEAT, GL_MIRRORED_REPEAT, GL_CLAMP_TO_EDGE, GL_CLAMP_TO_BORDER};

constexpr GLenum topologies[] = {0, GL_POINTS, GL_LINES, GL_LINE_STRIP, GL_TRIANGLES, GL_TRIANGLE_STRIP, GL_PATCHES};

constexpr GLenum stencil_ops[] = {0,       GL_KEEP,   GL_ZERO,      GL_REPLACE,  GL_INCR,
                                  GL_DECR, GL_INVERT, GL_INCR_WRAP, GL_DECR_WRAP};

constexpr GLenum blend_ops[] = {0, GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT, GL_MIN, GL_MAX};

constexpr GLenum blend_factors[] = {0,
                                    GL_ZERO,
                                    GL_ONE,
                                    GL_SRC_COLOR,
                                    GL_ONE_MINUS_SRC_COLOR,
                                    GL_DST_COLOR,
                                    GL_ONE_MINUS_DST_COLOR,
                                    GL_SRC_ALPHA,
                                    GL_ONE_MINUS_SRC_ALPHA,
                                    GL_DST_ALPHA,
                                    GL_ONE_MINUS_DST_ALPHA,
                                    GL_CONSTANT_COLOR,
                                    GL_ONE_MINUS_CONSTANT_COLOR,
                                    GL_SRC_ALPHA_SATURATE};

constexpr GLenum texture_targets[] = {0,
                                      GL_TEXTURE_1D,
                                      GL_TEXTURE_1D_ARRAY,
                                      GL_TEXTURE_2D,
                                      GL_TEXTURE_2D_ARRAY,
                                      GL_TEXTURE_CUBE_MAP,
                                      GL_TEXTURE_CUBE_MAP_ARRAY,
                                      GL_TEXTURE_3D};

} // namespace pgfx::opengl
