#pragma once

#include "geometry/geometry_state.hpp"
#include "jit/engine.hpp"

namespace pgfx::software {

/// Whether a fragment shader's input comes from the vertices' records.
inline bool is_varying(const ir::Port& port) {
    using enum ir::BuiltIn;
    return port.built_in == none || port.built_in == clip_distance || port.built_in == cull_distance ||
           port.built_in == point_coord || port.built_in == primitive_id;
}

/// All that a fragment routine depends on, besides its shader.
struct FragmentPlan {
    FragmentPlan(const pgfx_render_pipeline_desc& desc, const RasterState& raster, const GeometryState& geometry)
        : varyings(geometry.varyings), targets(std::to_array(desc.colors)), samples(desc.samples),
          alpha_to_coverage(desc.alpha_to_coverage != 0), packs_pixels(raster.packs_pixels),
          runs_tests(raster.shading == Shading::before_tests), has_tests(raster.tests_depth || raster.tests_stencil) {}

    void add_to(jit::Key& key) const {
        key.add_list(varyings.ports)
            .add(targets)
            .add(samples)
            .add(alpha_to_coverage)
            .add(packs_pixels)
            .add(runs_tests)
            .add(has_tests);
    }

    VaryingLayout varyings;
    std::array<pgfx_color_target, PGFX_MAX_COLOR_TARGETS> targets;
    uint32_t samples;
    bool alpha_to_coverage;
    bool packs_pixels;
    bool runs_tests; // The routine calls the depth and stencil tests, which also count samples for a query.
    bool has_tests;  // They may fail.
};

} // namespace pgfx::software
