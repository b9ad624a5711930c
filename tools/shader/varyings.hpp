// A stage's inputs or outputs as GLSL, for a stage beside it, whose variables must have the very same types.
#pragma once

#include <polygfx/shader/module.hpp>

namespace pgfx::tools {

// The scalar or vector at one location.
struct VaryingPart {
    pgfx_variable_info info;
    std::vector<shader::Nesting> path;

    // What follows the variable's name to reach it, such as "[2].member0".
    std::string selector() const;
};

struct Varying {
    std::vector<VaryingPart> parts; // In the order of the type's elements and members.

    bool is_per_patch() const { return parts.front().info.per_patch != 0; }

    // `storage` is "in" or "out". An arrayed variable has an element for each control point.
    std::string declaration(const std::string& name, std::string_view storage, bool arrayed, bool interpolated) const;
};

std::vector<Varying> varyings_of(std::span<const pgfx_variable_info> locations, const shader::Interface& interface);

} // namespace pgfx::tools
