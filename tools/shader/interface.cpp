#include "shader/interface.hpp"

#include "support/devices.hpp"
#include "support/failure.hpp"

#include <algorithm>

namespace pgfx::tools {
namespace {

// Each by the value of its enum.
constexpr std::array<std::string_view, 5> scalar_names = {"float", "float", "uint", "int", "bool"};
constexpr std::array<std::string_view, 5> vector_prefixes = {"", "", "u", "i", "b"};
constexpr std::array<std::string_view, 8> dimension_names = {"",         "1d",   "1d_array",   "2d",
                                                             "2d_array", "cube", "cube_array", "3d"};
constexpr std::array<std::string_view, 9> kind_names = {
    "",        "uniform_buffer", "storage_buffer",  "texel_buffer",   "storage_texel_buffer",
    "texture", "sampler",        "texture_sampler", "storage_texture"};

template <typename Item, typename Describe>
Json list_json(const Item* items, uint32_t count, const Describe& describe) {
    std::vector<Json> list;
    list.reserve(count);
    for (const Item& item : std::span(items, count)) {
        list.push_back(describe(item));
    }
    return list;
}

double default_of(const pgfx_constant_info& constant) {
    switch (constant.scalar_type) {
    case PGFX_SCALAR_FLOAT:
        return constant.default_value.f32;
    case PGFX_SCALAR_SINT:
        return constant.default_value.i32;
    default:
        return constant.default_value.u32;
    }
}

Json variable_json(const pgfx_variable_info& variable) {
    return Json::object({{"name", variable.name},
                         {"location", variable.location},
                         {"component", variable.first_component},
                         {"type", glsl_type(variable.scalar_type, variable.component_count)},
                         {"per_patch", variable.per_patch != 0}});
}

Json binding_json(const pgfx_binding_info& binding) {
    const pgfx_layout_entry& entry = binding.entry;
    return Json::object({{"name", binding.name},
                         {"group", binding.group},
                         {"binding", entry.binding},
                         {"kind", kind_names.at(entry.kind)},
                         {"count", entry.count},
                         {"min_bytes", binding.min_bytes},
                         {"dimension", entry.dimension != 0 ? Json(dimension_names.at(entry.dimension)) : Json()},
                         {"scalar_type", entry.scalar_type != 0 ? Json(scalar_names.at(entry.scalar_type)) : Json()},
                         {"format", entry.format != 0 ? Json(pgfx_describe_format(entry.format)->name) : Json()},
                         {"multisampled", entry.multisampled != 0},
                         {"read_only", entry.read_only != 0},
                         {"compares", binding.compares != 0}});
}

Json constant_json(const pgfx_constant_info& constant) {
    const double value = default_of(constant);
    return Json::object(
        {{"name", constant.name},
         {"id", constant.id},
         {"type", scalar_names.at(constant.scalar_type)},
         {"default", constant.scalar_type == PGFX_SCALAR_FLOAT ? Json(value) : Json(static_cast<int64_t>(value))}});
}

void print_row(std::string_view heading, std::string_view text) {
    fmt::print("  {:<16}{}\n", heading, printable(text));
}

void print_variables(std::string_view heading, std::span<const pgfx_variable_info> variables) {
    for (const pgfx_variable_info& variable : variables) {
        const std::string component = variable.first_component != 0 ? fmt::format(".{}", variable.first_component) : "";
        print_row(fmt::format("{} {}{}", heading, variable.location, component),
                  fmt::format("{}{} {}", variable.per_patch != 0 ? "patch " : "",
                              glsl_type(variable.scalar_type, variable.component_count), variable.name));
    }
}

void print_binding(const pgfx_binding_info& binding) {
    const pgfx_layout_entry& entry = binding.entry;
    std::string text = fmt::format("{} {}", kind_names.at(entry.kind), binding.name);
    const auto note = [&](bool applies, std::string_view fact) { text += applies ? fmt::format(", {}", fact) : ""; };
    note(entry.count > 1, fmt::format("{} elements", entry.count));
    note(binding.min_bytes != 0, fmt::format("{} bytes", binding.min_bytes));
    note(entry.dimension != 0, dimension_names.at(entry.dimension));
    note(entry.scalar_type != 0, scalar_names.at(entry.scalar_type));
    note(entry.format != 0, pgfx_describe_format(entry.format)->name);
    note(entry.multisampled != 0, "multisampled");
    note(entry.read_only != 0, "read-only");
    note(binding.compares != 0, "compares");
    print_row(fmt::format("binding {}.{}", binding.group, entry.binding), text);
}

} // namespace

std::string_view stage_name(pgfx_stages stage) {
    const auto* found = std::ranges::find(stage_names, stage, &StageName::stage);
    return found != stage_names.end() ? found->name : "unknown";
}

std::string glsl_type(pgfx_scalar_type type, uint32_t components) {
    return components == 1 ? std::string(scalar_names.at(type))
                           : fmt::format("{}vec{}", vector_prefixes.at(type), components);
}

void print_interface(const pgfx_entry_point_info& entry, double compile_ms) {
    fmt::print("{} {}: compiled in {:.1f} ms\n", stage_name(entry.stage), printable(entry.name), compile_ms);
    print_variables("input", {entry.inputs, entry.input_count});
    print_variables("output", {entry.outputs, entry.output_count});
    std::for_each_n(entry.bindings, entry.binding_count, print_binding);
    for (const pgfx_constant_info& constant : std::span(entry.constants, entry.constant_count)) {
        print_row(
            fmt::format("constant {}", constant.id),
            fmt::format("{} {} = {:.10g}", scalar_names.at(constant.scalar_type), constant.name, default_of(constant)));
    }
    if (entry.push_constant_bytes != 0) {
        print_row("push constants", fmt::format("{} bytes", entry.push_constant_bytes));
    }
    if (entry.stage == PGFX_STAGE_COMPUTE) {
        const auto [x, y, z] = entry.workgroup_size;
        print_row("workgroup", fmt::format("{} x {} x {}, {} bytes shared", x, y, z, entry.workgroup_bytes));
    }
    if (entry.output_control_points != 0) {
        print_row("control points", std::to_string(entry.output_control_points));
    }
    for (const std::string& feature : feature_names(entry.features)) {
        print_row("needs", feature);
    }
}

Json interface_json(const pgfx_entry_point_info& entry, double compile_ms) {
    const std::vector<std::string> features = feature_names(entry.features);
    return Json::object({{"name", entry.name},
                         {"stage", stage_name(entry.stage)},
                         {"compile_ms", compile_ms},
                         {"inputs", list_json(entry.inputs, entry.input_count, variable_json)},
                         {"outputs", list_json(entry.outputs, entry.output_count, variable_json)},
                         {"bindings", list_json(entry.bindings, entry.binding_count, binding_json)},
                         {"constants", list_json(entry.constants, entry.constant_count, constant_json)},
                         {"push_constant_bytes", entry.push_constant_bytes},
                         {"workgroup_size", list_json(entry.workgroup_size, 3, [](uint32_t side) { return side; })},
                         {"workgroup_bytes", entry.workgroup_bytes},
                         {"output_control_points", entry.output_control_points},
                         {"features", std::vector<Json>(features.begin(), features.end())}});
}

} // namespace pgfx::tools
