// A render pipeline's shaders, matched against each other and against its fixed-function state.
#include "core/formats.hpp"
#include "core/text.hpp"
#include "objects/creation.hpp"
#include "objects/pipeline_layout.hpp"
#include "objects/render_state.hpp"
#include "objects/shader_module.hpp"
#include "objects/stage_interface.hpp"

namespace pgfx::frontend {
namespace {

using shader::EntryPoint;

void match_vertex_inputs(const EntryPoint& vertex, const pgfx_render_pipeline_desc& desc) {
    for (const pgfx_variable_info& input : vertex.inputs) {
        const pgfx_format format =
            input.location < PGFX_MAX_VERTEX_ATTRIBUTES ? desc.attributes[input.location].format : PGFX_FORMAT_NONE;
        if (format == PGFX_FORMAT_NONE) {
            refuse(ErrorId::vertex_input_mismatch, "the vertex shader's input at {} has no attribute",
                   variable_name(input));
        }
        if (scalar_type_of(format) != input.scalar_type) {
            refuse(ErrorId::vertex_input_mismatch, "the vertex shader's input at {} is {}, and its attribute is {}",
                   variable_name(input), scalar_name(input.scalar_type), format_name(format));
        }
    }
}

// A mode that either stage may declare, and on which they must agree.
template <class Mode>
Mode common_mode(Mode control, Mode evaluation, const char* name) {
    if (control != Mode{} && evaluation != Mode{} && control != evaluation) {
        refuse(ErrorId::bad_tessellation, "the tessellation stages disagree about the {}", name);
    }
    return control != Mode{} ? control : evaluation;
}

void match_tessellation(const Checker& checker, const EntryPoint& control, const EntryPoint& evaluation) {
    using Modes = shader::TessellationModes;
    const Modes& first = control.tessellation;
    const Modes& second = evaluation.tessellation;
    const Modes::Domain domain = common_mode(first.domain, second.domain, "domain");
    const Modes::Spacing spacing = common_mode(first.spacing, second.spacing, "spacing");
    const Modes::Order order = common_mode(first.order, second.order, "vertex order");
    const uint32_t points = common_mode(control.info.output_control_points, evaluation.info.output_control_points,
                                        "number of output control points");
    const bool point_mode = first.point_mode || second.point_mode;
    const bool needs_order = domain != Modes::Domain::isolines && !point_mode;
    const char* missing = domain == Modes::Domain::unset                ? "domain"
                          : spacing == Modes::Spacing::unset            ? "spacing"
                          : order == Modes::Order::unset && needs_order ? "vertex order"
                          : points == 0                                 ? "number of output control points"
                                                                        : nullptr;
    if (missing != nullptr) {
        refuse(ErrorId::bad_tessellation, "neither tessellation stage declares the {}", missing);
    }
    checker.require_limit(points, Limit::patch_control_points, "the number of output control points");
    // Without large points, tessellation stages can't write a size, and it is 1.
    if (point_mode && checker.has(PGFX_FEATURE_LARGE_POINTS) && !evaluation.writes.point_size) {
        refuse(ErrorId::missing_point_size,
               "the tessellator makes points, so its evaluation shader must write PointSize");
    }
}

pgfx_channels output_channels(const EntryPoint* fragment, uint32_t location, pgfx_format format) {
    pgfx_channels channels = 0;
    for (const pgfx_variable_info& output :
         fragment != nullptr ? std::span(fragment->outputs) : std::span<const pgfx_variable_info>()) {
        if (output.location != location) {
            continue;
        }
        if (format != PGFX_FORMAT_NONE && output.scalar_type != scalar_type_of(format)) {
            refuse(ErrorId::fragment_output_mismatch, "the fragment shader's output at {} is {}, and its target is {}",
                   variable_name(output), scalar_name(output.scalar_type), format_name(format));
        }
        channels |= ((pgfx_channels{1} << output.component_count) - 1) << output.first_component;
    }
    return channels;
}

bool reads_source_alpha(pgfx_blend_factor factor) {
    return factor == PGFX_FACTOR_SOURCE_ALPHA || factor == PGFX_FACTOR_ONE_MINUS_SOURCE_ALPHA ||
           factor == PGFX_FACTOR_SOURCE_ALPHA_SATURATE;
}

void match_color_target(const EntryPoint* fragment, uint32_t location, pgfx_color_target& target) {
    const pgfx_channels given = output_channels(fragment, location, target.format);
    const pgfx_channels stored = (pgfx_channels{1} << describe(target.format).channels) - 1;
    const pgfx_channels written = stored & ~target.unwritten_channels;
    if (written != 0 && given == 0) {
        refuse(
            ErrorId::fragment_output_mismatch,
            "no fragment output at location {} feeds that colour target; to leave it alone, set `unwritten_channels`",
            location);
    }
    if (written != 0 && (given & PGFX_CHANNEL_ALPHA) == 0 &&
        (reads_source_alpha(target.color.source) || reads_source_alpha(target.color.destination))) {
        refuse(ErrorId::fragment_output_mismatch, "the blend at location {} reads an alpha that the output lacks",
               location);
    }
    // A driver would store anything in the channels that the output lacks. They keep their contents instead.
    target.unwritten_channels |= stored & ~given;
}

void match_fragment_outputs(const EntryPoint* fragment, pgfx_render_pipeline_desc& desc) {
    for (uint32_t location = 0; location < PGFX_MAX_COLOR_TARGETS; ++location) {
        match_color_target(fragment, location, desc.colors[location]);
    }
    if (desc.alpha_to_coverage != 0 &&
        (output_channels(fragment, 0, PGFX_FORMAT_RGBA32_FLOAT) & PGFX_CHANNEL_ALPHA) == 0) {
        refuse(ErrorId::fragment_output_mismatch, "`alpha_to_coverage` needs an output with alpha at location 0");
    }
}

void check_independent_blend(const Checker& checker, const pgfx_render_pipeline_desc& desc) {
    const pgfx_color_target* first = nullptr;
    for (const pgfx_color_target& target : desc.colors) {
        if (target.format == PGFX_FORMAT_NONE) {
            continue;
        }
        first = first != nullptr ? first : &target;
        pgfx_color_target state = target;
        state.format = first->format;
        if (std::memcmp(&state, first, sizeof state) != 0) {
            checker.require(PGFX_FEATURE_INDEPENDENT_BLEND, "a blend or write mask that differs between targets");
        }
    }
}

} // namespace

void build(Device& device, RenderPipeline& pipeline) {
    pgfx_render_pipeline_desc& desc = pipeline.desc;
    const Checker checker = checker_for(device, pipeline);
    checker.require(PGFX_FEATURE_DRAW, "a render pipeline");
    const EntryPoint* vertex = add_stage(device, pipeline, desc.vertex, PGFX_STAGE_VERTEX);
    const EntryPoint* control = add_stage(device, pipeline, desc.tess_control, PGFX_STAGE_TESS_CONTROL);
    const EntryPoint* evaluation = add_stage(device, pipeline, desc.tess_evaluation, PGFX_STAGE_TESS_EVALUATION);
    const EntryPoint* fragment = add_stage(device, pipeline, desc.fragment, PGFX_STAGE_FRAGMENT);
    if (vertex == nullptr) {
        refuse(ErrorId::missing_stage, "the vertex stage has no module");
    }
    if ((control == nullptr) != (evaluation == nullptr)) {
        refuse(ErrorId::missing_stage, "one tessellation stage is given without the other");
    }
    if (control != nullptr) {
        checker.require(PGFX_FEATURE_TESSELLATION, "a tessellation stage");
        match_tessellation(checker, *control, *evaluation);
    }

    resolve_render_state(checker, pipeline);
    match_vertex_inputs(*vertex, desc);
    for (size_t index = 1; index < pipeline.stages.size(); ++index) {
        match_stages(*pipeline.stages[index - 1].entry, *pipeline.stages[index].entry);
    }
    if (desc.primitive.topology == PGFX_TOPOLOGY_POINTS && !vertex->writes.point_size) {
        refuse(ErrorId::missing_point_size, "the topology is points, so the vertex shader must write PointSize");
    }
    match_fragment_outputs(fragment, desc);
    check_independent_blend(checker, desc);
    resolve_layouts(device, pipeline, desc.layouts);
    create_in_backend(device, pipeline);
}

} // namespace pgfx::frontend

pgfx_result pgfx_create_render_pipeline_sized(pgfx_device device, const pgfx_render_pipeline_desc* desc,
                                              size_t desc_size, pgfx_render_pipeline* created) {
    using namespace pgfx::frontend;
    return create_call<RenderPipeline>("create_render_pipeline", device, desc, desc_size, created);
}
