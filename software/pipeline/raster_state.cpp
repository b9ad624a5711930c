#include "pipeline/raster_state.hpp"

#include <algorithm>

namespace pgfx::software {
namespace {

using ir::BuiltIn;

pgfx_channels channels_of(pgfx_format format) {
    return (pgfx_channels{1} << pgfx_describe_format(format)->channels) - 1;
}

struct ColorEffect {
    bool writes_any = false;
    bool replaces_all = true;
};

ColorEffect color_effect(const pgfx_render_pipeline_desc& desc, const ir::Summary& fragment) {
    ColorEffect effect;
    for (uint32_t location = 0; location < PGFX_MAX_COLOR_TARGETS; ++location) {
        const pgfx_color_target& target = desc.colors[location];
        if (target.format == PGFX_FORMAT_NONE) {
            continue;
        }
        const bool written =
            written_channels(target) != 0 && std::ranges::any_of(fragment.outputs, [&](const ir::Port& port) {
                return port.built_in == BuiltIn::none && port.location == location;
            });
        effect.writes_any |= written;
        effect.replaces_all &= written && target.blend == 0 && written_channels(target) == channels_of(target.format);
    }
    return effect;
}

// Whether the shader can tell that some of its coverage has been taken away.
bool observes_coverage(const ir::Summary& fragment, bool multisampled) {
    const bool uses_centroid =
        fragment.interpolates_explicitly || std::ranges::any_of(fragment.inputs, [](const ir::Port& port) {
            return port.sampling == ir::Sampling::centroid;
        });
    return fragment.reads_helper_flag || (multisampled && (uses_centroid || fragment.reads(BuiltIn::sample_mask)));
}

void choose_shading(const pgfx_render_pipeline_desc& desc, const ir::Summary& fragment, const VaryingLayout& varyings,
                    RasterState& raster) {
    const bool clips = ir::Summary::extent(varyings.ports, BuiltIn::clip_distance) != 0;
    const bool cuts_coverage =
        fragment.discards || fragment.writes(BuiltIn::sample_mask) || desc.alpha_to_coverage != 0;
    const bool sets_depth = fragment.writes(BuiltIn::frag_depth) && !fragment.early_fragment_tests;
    const bool sees_hidden = fragment.has_side_effects || observes_coverage(fragment, raster.multisampled);
    const ColorEffect colors = color_effect(desc, fragment);
    if (clips || (!fragment.early_fragment_tests && (cuts_coverage || sets_depth || sees_hidden))) {
        raster.shading = Shading::before_tests;
        // Fragments that wait to be shaded can only make these comparisons harder to pass.
        const bool is_monotonic = !raster.writes_depth || desc.depth.compare != PGFX_COMPARE_NOT_EQUAL;
        raster.rejects_early =
            raster.tests_depth && is_monotonic && !raster.tests_stencil && !sets_depth && !sees_hidden;
    } else if (!colors.writes_any && !fragment.has_side_effects) {
        raster.shading = Shading::never;
    } else if (colors.replaces_all && !cuts_coverage && !sees_hidden) {
        raster.shading = Shading::deferred;
        raster.packs_pixels = !fragment.takes_derivatives && !fragment.per_sample && !fragment.interpolates_explicitly;
    } else {
        raster.shading = Shading::after_tests;
    }
}

void describe_faces(const pgfx_primitive_state& primitive, RasterState& raster) {
    for (const size_t clockwise : {0, 1}) {
        const bool front = (clockwise == 1) == (primitive.front_face == PGFX_WINDING_CLOCKWISE);
        raster.front_facing[clockwise] = front;
        raster.culled[clockwise] = primitive.cull == (front ? PGFX_CULL_FRONT : PGFX_CULL_BACK);
    }
}

void describe_depth(const pgfx_depth_state& depth, bool triangles, RasterState& raster) {
    raster.writes_depth = depth.read_only == 0;
    raster.tests_depth = raster.writes_depth || depth.compare != PGFX_COMPARE_ALWAYS;
    raster.unorm_depth = depth.format == PGFX_FORMAT_D16_UNORM;
    raster.depth_comparison = Comparison::of(depth.compare);
    raster.biases_depth = triangles && (depth.bias != 0 || depth.bias_slope != 0);
    raster.bias = depth.bias;
    raster.bias_slope = depth.bias_slope;
    raster.bias_clamp = depth.bias_clamp;
}

void describe_stencil(const pgfx_stencil_state& stencil, RasterState& raster) {
    const auto describe = [](const pgfx_stencil_face& face) {
        return StencilFace{Comparison::of(face.compare), face.fail, face.depth_fail, face.pass};
    };
    raster.tests_stencil = true;
    raster.stencil_read_mask = static_cast<uint8_t>(~stencil.unread_bits);
    raster.stencil_write_mask = static_cast<uint8_t>(~stencil.unwritten_bits);
    raster.stencil_faces = {describe(stencil.back), describe(stencil.front)};
}

} // namespace

pgfx_channels written_channels(const pgfx_color_target& target) {
    return channels_of(target.format) & ~target.unwritten_channels;
}

RasterState describe_raster_state(const pgfx_render_pipeline_desc& desc, const ir::Summary& fragment,
                                  const GeometryState& geometry) {
    const bool triangles = geometry.rasterized == PrimitiveKind::triangle;
    RasterState raster{.multisampled = desc.samples > 1, .front_facing = {true, true}};
    if (triangles) {
        describe_faces(desc.primitive, raster);
    }
    if (desc.depth.format != PGFX_FORMAT_NONE) {
        describe_depth(desc.depth, triangles, raster);
    }
    if (desc.stencil.enabled != 0) {
        describe_stencil(desc.stencil, raster);
    }
    choose_shading(desc, fragment, geometry.varyings, raster);
    return raster;
}

} // namespace pgfx::software
