// What validation asks about formats and aspects.
#pragma once

#include "core/errors.hpp"

#include <polygfx/bindings.h>
#include <polygfx/sdk/regions.hpp>

namespace pgfx::frontend {

inline const pgfx_format_info& describe(pgfx_format format) {
    return *pgfx_describe_format(format);
}

inline const char* format_name(pgfx_format format) {
    return describe(format).name;
}

inline void require_known(pgfx_format format) {
    if (format >= PGFX_FORMAT_COUNT) {
        refuse(ErrorId::unknown_value, "the format {} is unknown to this version", uint32_t{format});
    }
}

using sdk::has_depth;
using sdk::has_stencil;

inline bool is_compressed(pgfx_format format) {
    return describe(format).layout == PGFX_LAYOUT_COMPRESSED;
}

inline const char* aspect_name(pgfx_aspect aspect) {
    return aspect == PGFX_ASPECT_COLOR ? "colour" : aspect == PGFX_ASPECT_DEPTH ? "depth" : "stencil";
}

// Refuses a format that lacks the aspect.
inline void require_aspect(pgfx_format format, pgfx_aspect aspect) {
    require_known(format);
    const bool present =
        aspect == PGFX_ASPECT_STENCIL ? has_stencil(format) : has_depth(format) == (aspect == PGFX_ASPECT_DEPTH);
    if (!present) {
        refuse(ErrorId::missing_aspect, "the format {} has no {}", format_name(format), aspect_name(aspect));
    }
}

// The bytes of a texel or block when one aspect is moved to or from memory.
inline uint32_t block_bytes(pgfx_format format, pgfx_aspect aspect) {
    if (has_stencil(format)) {
        return aspect == PGFX_ASPECT_STENCIL ? 1 : 4;
    }
    return describe(format).block_bytes;
}

inline pgfx_scalar_type scalar_type_of(pgfx_format format, pgfx_aspect aspect = PGFX_ASPECT_COLOR) {
    const pgfx_numeric numeric = describe(format).numeric;
    if (aspect == PGFX_ASPECT_STENCIL || numeric == PGFX_NUMERIC_UINT) {
        return PGFX_SCALAR_UINT;
    }
    return numeric == PGFX_NUMERIC_SINT ? PGFX_SCALAR_SINT : PGFX_SCALAR_FLOAT;
}

constexpr const char* scalar_name(pgfx_scalar_type type) {
    constexpr const char* names[] = {"none", "float", "uint", "sint", "bool"};
    return names[type];
}

constexpr const char* dimension_name(pgfx_dimension dimension) {
    constexpr const char* names[] = {"none", "1D", "1D array", "2D", "2D array", "cube", "cube array", "3D"};
    return names[dimension];
}

constexpr bool is_1d(pgfx_dimension dimension) {
    return dimension == PGFX_DIMENSION_1D || dimension == PGFX_DIMENSION_1D_ARRAY;
}

constexpr bool is_cube(pgfx_dimension dimension) {
    return dimension == PGFX_DIMENSION_CUBE || dimension == PGFX_DIMENSION_CUBE_ARRAY;
}

constexpr bool is_array(pgfx_dimension dimension) {
    return dimension == PGFX_DIMENSION_1D_ARRAY || dimension == PGFX_DIMENSION_2D_ARRAY ||
           dimension == PGFX_DIMENSION_CUBE_ARRAY;
}

// How many coordinates a texel has within its layer.
constexpr uint32_t axis_count(pgfx_dimension dimension) {
    return is_1d(dimension) ? 1 : dimension == PGFX_DIMENSION_3D ? 3 : 2;
}

} // namespace pgfx::frontend
