#include "shader/varyings.hpp"

#include "shader/interface.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace pgfx::tools {
namespace {

using Kind = shader::Nesting::Kind;
using Parts = std::span<const VaryingPart>;

// Takes from the front the parts that make up one element or member of the type at this depth.
Parts take_child(Parts& parts, size_t depth) {
    const uint32_t index = parts.front().path[depth].index;
    const auto end =
        std::ranges::find_if(parts, [&](const VaryingPart& part) { return part.path[depth].index != index; });
    const Parts child(parts.begin(), end);
    parts = parts.subspan(child.size());
    return child;
}

std::string place_of(Parts parts) {
    const pgfx_variable_info& first = parts.front().info;
    const std::string component =
        first.first_component != 0 ? fmt::format(", component = {}", first.first_component) : "";
    return fmt::format("layout(location = {}{}) ", first.location, component);
}

class Declarer {
public:
    Declarer(std::string name, bool interpolated) : name_(std::move(name)), interpolated_(interpolated) {}

    const char* flatness(Parts parts) const {
        const auto is_integer = [](const VaryingPart& part) { return part.info.scalar_type != PGFX_SCALAR_FLOAT; };
        return interpolated_ && std::ranges::any_of(parts, is_integer) ? "flat " : "";
    }

    // "TYPE NAME[SIZES]", for what the parts make up from this depth on.
    std::string declare(Parts parts, size_t depth, const std::string& name) {
        const VaryingPart& first = parts.front();
        if (depth == first.path.size()) {
            return fmt::format("{} {}", glsl_type(first.info.scalar_type, first.info.component_count), name);
        }
        const shader::Nesting& whole = first.path[depth];
        if (whole.kind == Kind::array) {
            return declare(take_child(parts, depth), depth + 1, fmt::format("{}[{}]", name, whole.count));
        }
        if (whole.kind == Kind::matrix) {
            return fmt::format("mat{}x{} {}", whole.count, first.info.component_count, name);
        }
        const std::string members = declare_members(parts, depth, whole.kind == Kind::block);
        const std::string type = fmt::format("{}_type{}", name_, type_count_++);
        if (whole.kind == Kind::block) {
            return fmt::format("{} {{ {}}} {}", type, members, name);
        }
        structures += fmt::format("struct {} {{ {}}};\n", type, members);
        return fmt::format("{} {}", type, name);
    }

    std::string structures; // The definitions that the declarations so far need.

private:
    std::string declare_members(Parts parts, size_t depth, bool of_block) {
        std::string members;
        while (!parts.empty()) {
            const Parts member = take_child(parts, depth);
            const std::string name = fmt::format("member{}", member.front().path[depth].index);
            // In an array of blocks, the members follow each other.
            members += fmt::format("{}{}{}; ", of_block && depth == 0 ? place_of(member) : "",
                                   of_block ? flatness(member) : "", declare(member, depth + 1, name));
        }
        return members;
    }

    std::string name_;
    bool interpolated_;
    uint32_t type_count_ = 0;
};

} // namespace

std::string VaryingPart::selector() const {
    std::string text;
    for (const shader::Nesting& step : path) {
        const bool is_member = step.kind == Kind::structure || step.kind == Kind::block;
        text += is_member ? fmt::format(".member{}", step.index) : fmt::format("[{}]", step.index);
    }
    return text;
}

std::string Varying::declaration(const std::string& name, std::string_view storage, bool arrayed,
                                 bool interpolated) const {
    Declarer declarer(name, interpolated);
    const std::string variable = declarer.declare(parts, 0, arrayed ? name + "[]" : name);
    const std::vector<shader::Nesting>& path = parts.front().path;
    const auto block = std::ranges::find(path, Kind::block, &shader::Nesting::kind);
    const bool has_block = block != path.end();
    return fmt::format("{}{}{}{}{} {};\n", declarer.structures,
                       has_block && block == path.begin() ? "" : place_of(parts),
                       has_block ? "" : declarer.flatness(parts), is_per_patch() ? "patch " : "", storage, variable);
}

std::vector<Varying> varyings_of(std::span<const pgfx_variable_info> locations, const shader::Interface& interface) {
    std::map<uint32_t, Varying> by_variable;
    for (size_t index = 0; index < locations.size(); ++index) {
        const shader::Placement& placement = interface.placements[index];
        by_variable[placement.variable].parts.push_back({locations[index], placement.path});
    }
    std::vector<Varying> varyings;
    for (auto& [variable, varying] : by_variable) {
        std::ranges::sort(varying.parts, {}, &VaryingPart::path);
        varyings.push_back(std::move(varying));
    }
    return varyings;
}

} // namespace pgfx::tools
