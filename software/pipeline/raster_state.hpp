#pragma once

#include "geometry/geometry_state.hpp"

namespace pgfx::software {

/// The channels of a target that exist and are not masked.
pgfx_channels written_channels(const pgfx_color_target& target);

/// Everything but the routine. This decides when the fragment shader runs, and on what.
RasterState describe_raster_state(const pgfx_render_pipeline_desc& desc, const ir::Summary& fragment,
                                  const GeometryState& geometry);

} // namespace pgfx::software
