#include "describe.hpp"

#include <charconv>

namespace pgfx::mock {
namespace {

// Unlike std::to_string, it is short and ignores the locale.
template <class... Arguments>
std::string to_text(Arguments... arguments) {
    char digits[32];
    return {digits, std::to_chars(digits, std::end(digits), arguments...).ptr};
}

class CommandDescriber {
public:
    CommandDescriber(const sdk::CommandReader& reader, Line& line) : reader_(reader), line_(line) {}

    void operator()(const pgfx_cmd_write_buffer& record) {
        line_.handle("buffer", record.buffer).number("offset", record.offset).number("size", record.data.size);
    }
    void operator()(const pgfx_cmd_write_texture& record) {
        line_.handle("texture", record.texture).region(record.region).number("size", record.data.size);
    }
    void operator()(const pgfx_cmd_fill_buffer& record) {
        line_.handle("buffer", record.buffer).number("offset", record.offset).number("size", record.size);
        line_.mask("value", record.value);
    }
    void operator()(const pgfx_cmd_clear_texture& record) {
        line_.handle("texture", record.texture).number("level", record.level);
        line_.number("first_layer", record.first_layer).number("layers", record.layer_count);
    }
    void operator()(const pgfx_cmd_copy_buffer& record) {
        const pgfx_buffer_copy& copy = record.copy;
        line_.handle("source", copy.source).number("source_offset", copy.source_offset);
        line_.handle("destination", copy.destination).number("destination_offset", copy.destination_offset);
        line_.number("size", copy.size);
    }
    void operator()(const pgfx_cmd_copy_buffer_to_texture& record) { describe_copy(record.copy); }
    void operator()(const pgfx_cmd_copy_texture_to_buffer& record) { describe_copy(record.copy); }
    void operator()(const pgfx_cmd_copy_texture& record) {
        line_.handle("source", record.copy.source).region(record.copy.region);
        line_.handle("destination", record.copy.destination).number("destination_level", record.copy.level);
    }
    void operator()(const pgfx_cmd_generate_mipmaps& record) { line_.handle("texture", record.texture); }
    void operator()(const pgfx_cmd_push_debug_group& record) { line_.text("name", reader_.text(record.name)); }
    void operator()(const pgfx_cmd_set_bind_group& record) {
        line_.number("index", record.index).handle("group", record.group);
        for (const uint32_t offset : sdk::dynamic_offsets(record)) {
            line_.number("offset", offset);
        }
    }
    void operator()(const pgfx_cmd_set_push_constants& record) {
        line_.number("offset", record.offset).number("size", record.size);
    }
    void operator()(const pgfx_cmd_begin_render_pass& record) {
        line_.number("width", record.width).number("height", record.height).number("samples", record.samples);
        for (const pgfx_color_attachment& color : std::span(record.colors, record.color_count)) {
            describe_attachment("color", color);
            line_.handle("resolve", color.resolve);
        }
        describe_attachment("depth", record.depth);
    }
    void operator()(const pgfx_cmd_set_render_pipeline& record) { line_.handle("pipeline", record.pipeline); }
    void operator()(const pgfx_cmd_set_compute_pipeline& record) { line_.handle("pipeline", record.pipeline); }
    void operator()(const pgfx_cmd_set_vertex_buffer& record) {
        line_.number("slot", record.slot).handle("buffer", record.buffer).number("offset", record.offset);
    }
    void operator()(const pgfx_cmd_set_index_buffer& record) {
        line_.handle("buffer", record.buffer).number("offset", record.offset);
        line_.number("bits", record.format == PGFX_INDEX_UINT16 ? 16 : 32);
    }
    void operator()(const pgfx_cmd_set_viewport& record) {
        const pgfx_viewport& viewport = record.viewport;
        line_.real("x", viewport.x).real("y", viewport.y).real("width", viewport.width).real("height", viewport.height);
        line_.real("min_depth", viewport.min_depth).real("max_depth", viewport.max_depth);
    }
    void operator()(const pgfx_cmd_set_scissor& record) {
        const pgfx_rect& scissor = record.scissor;
        line_.number("x", scissor.x).number("y", scissor.y);
        line_.number("width", scissor.width).number("height", scissor.height);
    }
    void operator()(const pgfx_cmd_set_stencil_reference& record) { line_.number("reference", record.reference); }
    void operator()(const pgfx_cmd_set_blend_constant& record) {
        line_.real("red", record.color[0]).real("green", record.color[1]).real("blue", record.color[2]);
        line_.real("alpha", record.color[3]);
    }
    void operator()(const pgfx_cmd_draw& record) {
        const pgfx_draw_arguments& draw = record.arguments;
        line_.number("vertices", draw.vertex_count).number("instances", draw.instance_count);
        line_.number("first_vertex", draw.first_vertex).number("first_instance", draw.first_instance);
    }
    void operator()(const pgfx_cmd_draw_indexed& record) {
        const pgfx_draw_indexed_arguments& draw = record.arguments;
        line_.number("indices", draw.index_count).number("instances", draw.instance_count);
        line_.number("first_index", draw.first_index).number("base_vertex", draw.base_vertex);
        line_.number("first_instance", draw.first_instance);
    }
    void operator()(const pgfx_cmd_draw_indirect& record) { describe_indirect(record); }
    void operator()(const pgfx_cmd_draw_indexed_indirect& record) { describe_indirect(record); }
    void operator()(const pgfx_cmd_execute_bundle& record) { line_.handle("bundle", record.bundle); }
    void operator()(const pgfx_cmd_dispatch& record) {
        line_.number("x", record.arguments.x).number("y", record.arguments.y).number("z", record.arguments.z);
    }
    void operator()(const pgfx_cmd_dispatch_indirect& record) {
        line_.handle("buffer", record.buffer).number("offset", record.offset);
    }
    void operator()(const pgfx_cmd_begin_query& record) { describe_query(record); }
    void operator()(const pgfx_cmd_end_query& record) { describe_query(record); }
    void operator()(const pgfx_cmd_write_timestamp& record) { describe_query(record); }
    void operator()(const pgfx_cmd_resolve_queries& record) {
        line_.handle("set", record.set).number("first_query", record.first_query).number("count", record.query_count);
        line_.handle("buffer", record.buffer).number("offset", record.offset);
    }

    template <class Record>
        requires(sizeof(Record) == sizeof(pgfx_command))
    void operator()(const Record& /*no_arguments*/) {}

private:
    void describe_copy(const pgfx_buffer_texture_copy& copy) {
        line_.handle("buffer", copy.buffer).number("offset", copy.offset);
        line_.handle("texture", copy.texture).region(copy.region);
    }
    void describe_attachment(const char* name, const auto& attachment) {
        if (attachment.texture.id != 0) {
            line_.handle(name, attachment.texture).text("load", attachment.load == PGFX_LOAD_KEEP ? "keep" : "clear");
            line_.text("store", attachment.store == PGFX_STORE_DISCARD ? "discard" : "keep");
        }
    }
    void describe_indirect(const auto& record) {
        line_.handle("buffer", record.buffer).number("offset", record.offset);
        line_.number("count", record.count).number("stride", record.stride);
    }
    void describe_query(const auto& record) { line_.handle("set", record.set).number("query", record.query); }

    const sdk::CommandReader& reader_;
    Line& line_;
};

} // namespace

Line& Line::text(const char* name, std::string_view value) {
    text_.append(" ").append(name).append("=");
    for (const char character : value) {
        text_ += static_cast<unsigned char>(character) < ' ' ? '?' : character;
    }
    return *this;
}

Line& Line::mask(const char* name, uint64_t value) {
    return text(name, std::string("0x").append(to_text(value, 16)));
}

Line& Line::real(const char* name, float value) {
    return text(name, to_text(value));
}

Line& Line::region(const pgfx_texture_region& region) {
    number("level", region.level).number("x", region.x).number("y", region.y).number("z", region.z);
    return number("width", region.width).number("height", region.height).number("depth", region.depth);
}

void describe(Line& line, const pgfx_buffer_desc& desc) {
    line.number("size", desc.size).mask("usage", desc.usage);
}

void describe(Line& line, const pgfx_texture_desc& desc) {
    line.text("format", pgfx_describe_format(desc.format)->name);
    line.number("width", desc.width).number("height", desc.height).number("depth", desc.depth);
    line.number("layers", desc.layers).number("levels", desc.levels).number("samples", desc.samples);
    line.mask("usage", desc.usage);
}

void describe(Line& line, const pgfx_sampler_desc& desc) {
    line.number("compare", uint32_t{desc.compare}).number("anisotropy", desc.anisotropy);
}

void describe(Line& line, const pgfx_bind_group_layout_desc& desc) {
    line.number("entries", desc.entry_count);
}

void describe(Line& line, const pgfx_bind_group_desc& desc) {
    line.handle("layout", desc.layout).number("entries", desc.entry_count);
}

void describe(Line& line, const pgfx_shader_module_desc& desc) {
    line.number("size", desc.size);
}

void describe(Line& line, const pgfx_render_pipeline_desc& desc) {
    line.handle("vertex", desc.vertex.module).handle("tess_control", desc.tess_control.module);
    line.handle("tess_evaluation", desc.tess_evaluation.module).handle("fragment", desc.fragment.module);
}

void describe(Line& line, const pgfx_compute_pipeline_desc& desc) {
    line.handle("compute", desc.compute.module);
}

void describe(Line& line, const pgfx_render_bundle_desc& desc) {
    line.number("samples", desc.samples);
}

void describe(Line& line, const pgfx_query_set_desc& desc) {
    line.text("kind", desc.kind == PGFX_QUERY_TIMESTAMP ? "timestamp" : "occlusion").number("count", desc.count);
}

void describe_commands(const pgfx_command_list& list, std::vector<std::string>& log) {
    const sdk::CommandReader reader(list);
    for (const pgfx_command& command : reader) {
        Line line(std::string("  ").append(pgfx_opcode_name(command.opcode)));
        sdk::visit(command, CommandDescriber(reader, line));
        log.push_back(line.take());
    }
}

} // namespace pgfx::mock
