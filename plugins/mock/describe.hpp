// The lines of the mock's log.
#pragma once

#include <polygfx/sdk/command_reader.hpp>

#include <concepts>
#include <string>
#include <vector>

namespace pgfx::mock {

// A name, then arguments. A handle is given as its slot, and left out if it is zero.
class Line {
public:
    explicit Line(std::string name) : text_(std::move(name)) {}

    Line& text(const char* name, std::string_view value);
    Line& mask(const char* name, uint64_t value);
    Line& real(const char* name, float value);
    Line& number(const char* name, std::integral auto value) { return text(name, std::to_string(value)); }
    Line& handle(const char* name, auto handle) { return handle.id == 0 ? *this : number(name, PGFX_SLOT(handle.id)); }
    Line& label(const char* label) { return label == nullptr || *label == '\0' ? *this : text("label", label); }
    Line& region(const pgfx_texture_region& region);

    std::string take() { return std::move(text_); }

private:
    std::string text_;
};

void describe(Line& line, const pgfx_buffer_desc& desc);
void describe(Line& line, const pgfx_texture_desc& desc);
void describe(Line& line, const pgfx_sampler_desc& desc);
void describe(Line& line, const pgfx_bind_group_layout_desc& desc);
void describe(Line& line, const pgfx_bind_group_desc& desc);
void describe(Line& line, const pgfx_shader_module_desc& desc);
void describe(Line& line, const pgfx_render_pipeline_desc& desc);
void describe(Line& line, const pgfx_compute_pipeline_desc& desc);
void describe(Line& line, const pgfx_render_bundle_desc& desc);
void describe(Line& line, const pgfx_query_set_desc& desc);

// Adds an indented line for each command.
void describe_commands(const pgfx_command_list& list, std::vector<std::string>& log);

} // namespace pgfx::mock
