// An entry point's interface in words.
#pragma once

#include "support/json.hpp"

#include <polygfx/types.h>

#include <array>

namespace pgfx::tools {

struct StageName {
    pgfx_stages stage;
    std::string_view name;
    std::string_view extension; // Of a GLSL file.
};

constexpr std::array<StageName, 5> stage_names = {{
    {PGFX_STAGE_VERTEX, "vertex", "vert"},
    {PGFX_STAGE_TESS_CONTROL, "tess_control", "tesc"},
    {PGFX_STAGE_TESS_EVALUATION, "tess_evaluation", "tese"},
    {PGFX_STAGE_FRAGMENT, "fragment", "frag"},
    {PGFX_STAGE_COMPUTE, "compute", "comp"},
}};

std::string_view stage_name(pgfx_stages stage);

// Such as "uint" or "vec3".
std::string glsl_type(pgfx_scalar_type type, uint32_t components);

void print_interface(const pgfx_entry_point_info& entry, double compile_ms);
Json interface_json(const pgfx_entry_point_info& entry, double compile_ms);

} // namespace pgfx::tools
