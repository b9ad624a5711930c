#include "replay/listing.hpp"

#include "support/failure.hpp"

#include <polygfx/sdk/command_reader.hpp>
#include <polygfx/sdk/descriptors.hpp>

namespace pgfx::tools::replay {
namespace {

constexpr size_t deepest_indent = 16;

// X(member) for each field that is shown, in this order, in whichever call, descriptor or command has one of that name.
// clang-format off
#define PGFX_LISTED_FIELDS(X)                                                                                          \
    X(handle) X(frame) X(record) X(result) X(backend) X(application) X(binding) X(element) X(id) X(index) X(slot)      \
    X(surface) X(set) X(group) X(bundle) X(pipeline) X(module) X(entry_point) X(source) X(source_offset) X(buffer)     \
    X(texture) X(sampler) X(layout) X(region) X(destination) X(destination_offset) X(offset) X(size) X(x) X(y) X(z)    \
    X(width) X(height) X(depth) X(level) X(layer) X(levels) X(layers) X(first_layer) X(layer_count) X(samples)         \
    X(dimension) X(aspect) X(format) X(usage) X(memory) X(kind) X(stages) X(count) X(stride) X(value) X(query)         \
    X(first_query) X(query_count) X(load) X(store) X(clear) X(resolve) X(reference) X(color) X(row_pitch)              \
    X(vertex_count) X(index_count) X(instance_count) X(first_vertex) X(first_index) X(base_vertex) X(first_instance)   \
    X(min_filter) X(mag_filter) X(mip_filter) X(address_u) X(address_v) X(address_w) X(compare) X(blend) X(topology)   \
    X(cull) X(vertex) X(tess_control) X(tess_evaluation) X(fragment) X(compute) X(layouts) X(primitive) X(colors)      \
    X(desc) X(copy) X(arguments) X(viewport) X(scissor) X(label)
// clang-format on

// An enum's values from 1 on, with spaces between.
template <class Enum>
constexpr std::string_view value_names;
#define PGFX_VALUE_NAMES(Enum, names)                                                                                  \
    template <>                                                                                                        \
    constexpr std::string_view value_names<Enum> = names;
PGFX_VALUE_NAMES(pgfx_result, "not_ready invalid_argument unsupported unavailable out_of_memory device_lost")
PGFX_VALUE_NAMES(pgfx_memory, "static dynamic stream readback")
PGFX_VALUE_NAMES(pgfx_dimension, "1d 1d_array 2d 2d_array cube cube_array 3d")
PGFX_VALUE_NAMES(pgfx_aspect, "color depth stencil")
PGFX_VALUE_NAMES(pgfx_filter, "nearest linear")
PGFX_VALUE_NAMES(pgfx_address_mode, "repeat mirror clamp border")
PGFX_VALUE_NAMES(pgfx_compare, "never less equal less_equal greater not_equal greater_equal always")
PGFX_VALUE_NAMES(pgfx_query_kind, "occlusion timestamp")
PGFX_VALUE_NAMES(pgfx_binding_kind, "uniform_buffer storage_buffer texel_buffer storage_texel_buffer texture sampler "
                                    "texture_sampler storage_texture")
PGFX_VALUE_NAMES(pgfx_topology, "points lines line_strip triangles triangle_strip patches")
PGFX_VALUE_NAMES(pgfx_cull, "none front back")
PGFX_VALUE_NAMES(pgfx_blend_factor, "zero one source one_minus_source destination one_minus_destination source_alpha "
                                    "one_minus_source_alpha destination_alpha one_minus_destination_alpha constant "
                                    "one_minus_constant source_alpha_saturate")
PGFX_VALUE_NAMES(pgfx_load_op, "clear keep")
PGFX_VALUE_NAMES(pgfx_store_op, "keep discard")
PGFX_VALUE_NAMES(pgfx_index_format, "uint16 uint32")
#undef PGFX_VALUE_NAMES

// A value that has no name goes by its number.
std::string name_at(std::string_view names, uint32_t value) {
    for (uint32_t index = 1; index < value && !names.empty(); ++index) {
        names.remove_prefix(std::min(names.find(' '), names.size() - 1) + 1);
    }
    if (value == 0) {
        return "";
    }
    return names.empty() ? std::to_string(value) : std::string(names.substr(0, names.find(' ')));
}

template <class Struct>
std::string fields_of(const Struct& value);

// One overload for each type of field. An empty text leaves the field out.
template <class Value>
std::string show(const Value& value) {
    if constexpr (std::is_enum_v<Value>) {
        return name_at(value_names<Value>, value);
    } else if constexpr (std::is_arithmetic_v<Value>) {
        return fmt::format("{}", value);
    } else if constexpr (std::is_array_v<Value>) {
        std::string text;
        for (const auto& item : value) {
            text += show(item) + ",";
        }
        text.resize(text.find_last_not_of(',') + 1);
        return text;
    } else if constexpr (requires { requires sizeof value == sizeof value.id; }) {
        return value.id != 0 ? std::to_string(PGFX_SLOT(value.id)) : "";
    } else {
        static const Value absent{};
        const std::string text = fields_of(value);
        return text != fields_of(absent) ? "{" + text + "}" : "";
    }
}

template <>
std::string show(const char* const& value) {
    return value != nullptr && *value != '\0' ? excerpt(value) : "";
}

template <>
std::string show(const pgfx_format& value) {
    return value != PGFX_FORMAT_NONE ? pgfx_describe_format(value)->name : "";
}

template <>
std::string show(const pgfx_clear_color& value) {
    return show(value.f32);
}

void add(std::string& text, std::string_view name, const std::string& value) {
    if (!value.empty()) {
        text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, value);
    }
}

template <class Struct>
std::string fields_of(const Struct& value) {
    std::string text;
#define PGFX_LIST_FIELD(member)                                                                                        \
    if constexpr (requires { value.member; }) {                                                                        \
        add(text, #member, show(value.member));                                                                        \
    }
    PGFX_LISTED_FIELDS(PGFX_LIST_FIELD)
#undef PGFX_LIST_FIELD
    if constexpr (requires { value.entries; }) {
        for (const auto& entry : sdk::entries(value)) {
            add(text, "entry", show(entry));
        }
    } else if constexpr (requires { value.data.size(); }) {
        add(text, "bytes", value.data.empty() ? "" : show(value.data.size()));
    } else if constexpr (requires { value.data.offset; }) {
        add(text, "bytes", show(value.data.size));
    } else if constexpr (requires { value.adapter; }) {
        add(text, "adapter", excerpt(value.adapter.name));
        add(text, "driver", excerpt(value.adapter.driver));
    }
    return text;
}

template <class Command>
std::string command_line(const sdk::CommandReader& list, const Command& command) {
    std::string text = fields_of(command);
    if constexpr (std::same_as<Command, pgfx_cmd_push_debug_group>) {
        add(text, "name", excerpt(list.text(command.name)));
    } else if constexpr (std::same_as<Command, pgfx_cmd_set_bind_group>) {
        for (const uint32_t offset : sdk::dynamic_offsets(command)) {
            add(text, "dynamic_offset", show(offset));
        }
    }
    return pgfx_opcode_name(command.header.opcode) + (text.empty() ? "" : " " + text);
}

std::vector<std::string> list_commands(const pgfx_command_list& list) {
    wire::check_commands(list);
    const sdk::CommandReader reader(list);
    std::vector<std::string> lines;
    size_t depth = 0;
    reader.for_each([&](const auto& command) {
        const std::string line = command_line(reader, command);
        depth -= depth != 0 && (line.starts_with("end_") || line.starts_with("pop_")) ? 1 : 0;
        lines.push_back(std::string(2 * std::min(depth, deepest_indent), ' ') + line);
        depth += line.starts_with("begin_") || line.starts_with("push_") ? 1 : 0;
    });
    return lines;
}

} // namespace

ListedRecord list_record(wire::Reader& record) {
    return record.visit([](const auto& call) {
        ListedRecord listed{fields_of(call)};
        if constexpr (requires { call.list; }) {
            listed.commands = list_commands(call.list);
        }
        return listed;
    });
}

} // namespace pgfx::tools::replay
