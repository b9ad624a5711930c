#include "shader/scaffold.hpp"

#include "shader/compiler.hpp"
#include "shader/interface.hpp"
#include "shader/varyings.hpp"
#include "support/failure.hpp"

#include <algorithm>
#include <array>

namespace pgfx::tools {
namespace {

using Locations = std::span<const pgfx_variable_info>;
using Variables = std::span<const Varying>;

// Enough for any shader's gl_in, and what every device that tessellates can take.
constexpr uint32_t patch_size = 32;

// A generated stage, in GLSL. Each has a vec4 called `value`: inputs are added to it, and outputs made from it.
class Neighbour {
public:
    Neighbour(pgfx_stages stage, std::string_view layout, std::string_view first_value)
        : stage_(stage), declarations_(fmt::format("#version 450\n{}\n", layout)),
          statements_(fmt::format("vec4 value = {};\n", first_value)) {}

    Neighbour& take(Variables variables) {
        for (const Varying& variable : variables) {
            const bool arrayed = stage_ == PGFX_STAGE_TESS_EVALUATION && !variable.is_per_patch();
            const std::string name = declare(variable, "in", arrayed) + (arrayed ? "[0]" : "");
            for (const VaryingPart& part : variable.parts) {
                for (uint32_t component = 0; component < part.info.component_count; ++component) {
                    statements_ += fmt::format("value += float({}{}.{});\n", name, part.selector(), "xyzw"[component]);
                }
            }
        }
        return *this;
    }

    Neighbour& give(Variables variables) {
        for (const Varying& variable : variables) {
            const bool arrayed = stage_ == PGFX_STAGE_TESS_CONTROL && !variable.is_per_patch();
            const std::string name = declare(variable, "out", arrayed) + (arrayed ? "[gl_InvocationID]" : "");
            for (const VaryingPart& part : variable.parts) {
                statements_ += fmt::format("{}{} = {}(value);\n", name, part.selector(),
                                           glsl_type(part.info.scalar_type, part.info.component_count));
            }
        }
        return *this;
    }

    ShaderModule build(const Device& device, std::string_view last_statements) const {
        const std::string source =
            fmt::format("{}void main() {{\n{}{}\n}}\n", declarations_, statements_, last_statements);
        const CompiledGlsl compiled = compile_glsl({.source = source.c_str(), .stage = stage_});
        if (compiled.code.empty()) {
            fail("has an interface that no generated {} stage can match ({})", stage_name(stage_),
                 compiled.messages.empty() ? "" : compiled.messages[0]);
        }
        return device.create_shader_module(compiled.code, "generated stage");
    }

private:
    std::string declare(const Varying& variable, std::string_view storage, bool arrayed) {
        std::string name = fmt::format("variable{}", variable_count_++);
        declarations_ += variable.declaration(name, storage, arrayed, stage_ == PGFX_STAGE_FRAGMENT);
        return name;
    }

    pgfx_stages stage_;
    std::string declarations_;
    std::string statements_;
    uint32_t variable_count_ = 0;
};

ShaderModule vertex_stage(const Device& device, Variables outputs) {
    return Neighbour(PGFX_STAGE_VERTEX, "", "vec4(gl_VertexIndex, gl_InstanceIndex, 0.0, 1.0)")
        .give(outputs)
        .build(device, "gl_Position = value;");
}

ShaderModule control_stage(const Device& device, Variables outputs, uint32_t control_points) {
    return Neighbour(PGFX_STAGE_TESS_CONTROL, fmt::format("layout(vertices = {}) out;", control_points),
                     "gl_in[gl_InvocationID].gl_Position")
        .give(outputs)
        .build(device, "gl_out[gl_InvocationID].gl_Position = value;\n"
                       "gl_TessLevelOuter = float[](2.0, 2.0, 2.0, 2.0);\n"
                       "gl_TessLevelInner = float[](2.0, 2.0);");
}

ShaderModule evaluation_stage(const Device& device, Variables inputs) {
    return Neighbour(PGFX_STAGE_TESS_EVALUATION, "layout(quads) in;", "vec4(gl_TessCoord, 1.0)")
        .take(inputs)
        .build(device, "gl_Position = value;");
}

ShaderModule fragment_stage(const Device& device, Variables inputs) {
    return Neighbour(PGFX_STAGE_FRAGMENT, "layout(location = 0) out vec4 color;", "vec4(0.0)")
        .take(inputs)
        .build(device, "color = value;");
}

// The widest format that `components` of a type fill.
pgfx_format format_for(pgfx_scalar_type type, uint32_t components) {
    constexpr std::array<std::array<pgfx_format, 3>, 3> formats = {{
        {PGFX_FORMAT_R32_FLOAT, PGFX_FORMAT_RG32_FLOAT, PGFX_FORMAT_RGBA32_FLOAT},
        {PGFX_FORMAT_R32_UINT, PGFX_FORMAT_RG32_UINT, PGFX_FORMAT_RGBA32_UINT},
        {PGFX_FORMAT_R32_SINT, PGFX_FORMAT_RG32_SINT, PGFX_FORMAT_RGBA32_SINT},
    }};
    return formats.at(type - PGFX_SCALAR_FLOAT).at(components / 2);
}

void feed_attributes(pgfx_render_pipeline_desc& desc, Locations inputs) {
    for (const pgfx_variable_info& input : inputs) {
        desc.attributes[input.location] = {.format = format_for(input.scalar_type, 4), .offset = 16 * input.location};
    }
}

void catch_colors(pgfx_render_pipeline_desc& desc, Locations outputs) {
    std::array<uint32_t, PGFX_MAX_COLOR_TARGETS> components = {};
    desc.colors[0] = {};
    for (const pgfx_variable_info& output : outputs) {
        components[output.location] += output.component_count;
        desc.colors[output.location].format = format_for(output.scalar_type, components[output.location]);
    }
}

} // namespace

void compile_in_pipeline(const Device& device, const ShaderModule& module, const shader::EntryPoint& reflected) {
    const pgfx_entry_point_info& entry = reflected.info;
    const pgfx_shader_stage subject = {.module = module, .entry_point = entry.name};
    if (entry.stage == PGFX_STAGE_COMPUTE) {
        device.create_compute_pipeline({.compute = subject, .label = entry.name}).reset();
        return;
    }
    const std::vector<Varying> inputs = varyings_of(reflected.inputs, reflected.input_interface);
    const std::vector<Varying> outputs = varyings_of(reflected.outputs, reflected.output_interface);
    pgfx_render_pipeline_desc desc = {
        .colors = {{PGFX_FORMAT_RGBA8_UNORM}}, .depth = {PGFX_FORMAT_D32_FLOAT}, .label = entry.name};
    std::vector<ShaderModule> neighbours;
    const auto keep = [&](ShaderModule made) { return pgfx_shader_stage{neighbours.emplace_back(std::move(made))}; };

    if (entry.stage == PGFX_STAGE_VERTEX) {
        feed_attributes(desc, reflected.inputs);
        desc.vertex = subject;
        desc.fragment = keep(fragment_stage(device, outputs));
    } else if (entry.stage == PGFX_STAGE_FRAGMENT) {
        desc.vertex = keep(vertex_stage(device, inputs));
        desc.fragment = subject;
        catch_colors(desc, reflected.outputs);
    } else {
        const bool controls = entry.stage == PGFX_STAGE_TESS_CONTROL;
        const uint32_t control_points = entry.output_control_points != 0 ? entry.output_control_points : patch_size;
        desc.primitive.patch_control_points = patch_size;
        desc.vertex = keep(vertex_stage(device, controls ? Variables(inputs) : Variables()));
        desc.tess_control = controls ? subject : keep(control_stage(device, inputs, control_points));
        desc.tess_evaluation = controls ? keep(evaluation_stage(device, outputs)) : subject;
        desc.fragment = keep(fragment_stage(device, controls ? Variables() : Variables(outputs)));
    }
    device.create_render_pipeline(desc).reset();
}

} // namespace pgfx::tools
