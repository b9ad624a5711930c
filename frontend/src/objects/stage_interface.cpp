#include "objects/stage_interface.hpp"

#include "core/formats.hpp"
#include "core/text.hpp"
#include "objects/bindings.hpp"
#include "objects/creation.hpp"

namespace pgfx::frontend {
namespace {

using shader::EntryPoint;

constexpr uint32_t most_distances = 8;

struct Varying {
    const pgfx_variable_info& info;
    const std::vector<shader::Nesting>& path;

    // Such as: 4 float components as part 1 of a block of 2.
    std::string type() const {
        constexpr const char* kinds[] = {"an array", "a matrix", "a structure", "a block"};
        std::string text = fmt::format("{} {} components{}", info.component_count, scalar_name(info.scalar_type),
                                       info.per_patch != 0 ? " a patch" : "");
        for (auto step = path.rbegin(); step != path.rend(); ++step) {
            text += fmt::format(" {} part {} of {} of {}", step == path.rbegin() ? "as" : "in", step->index,
                                kinds[static_cast<size_t>(step->kind)], step->count);
        }
        return text;
    }
};

// A variable that is a vector may feed a shorter vector. All else must have the same type on both sides.
bool can_feed(const Varying& output, const Varying& input) {
    const bool may_shorten = input.path.empty() && input.info.component_count > 1;
    return output.info.scalar_type == input.info.scalar_type && output.info.per_patch == input.info.per_patch &&
           output.path == input.path &&
           (may_shorten ? output.info.component_count >= input.info.component_count
                        : output.info.component_count == input.info.component_count);
}

void check_locations(const Checker& checker, const EntryPoint& entry, bool of_inputs) {
    const std::vector<pgfx_variable_info>& variables = of_inputs ? entry.inputs : entry.outputs;
    if (variables.empty()) {
        return;
    }
    const pgfx_stages stage = entry.info.stage;
    const uint64_t count = uint64_t{variables.back().location} + 1;
    constexpr const char* what = "the number of locations";
    explained(
        [&] {
            return fmt::format("the {} shader's {} at {}", stage_name(stage), of_inputs ? "input" : "output",
                               variable_name(variables.back()));
        },
        [&] {
            if (stage == PGFX_STAGE_VERTEX && of_inputs) {
                require_at_most(count, PGFX_MAX_VERTEX_ATTRIBUTES, what, "PGFX_MAX_VERTEX_ATTRIBUTES");
            } else if (stage == PGFX_STAGE_FRAGMENT && !of_inputs) {
                require_at_most(count, PGFX_MAX_COLOR_TARGETS, what, "PGFX_MAX_COLOR_TARGETS");
            } else {
                checker.require_limit(count, Limit::varying_locations, what);
            }
        });
}

// glslang declares one distance of each kind in gl_PerVertex, even where the shader names neither.
void check_distances(const EntryPoint& entry, const shader::Interface& declared, const shader::BuiltInOutputs& writes) {
    const uint32_t clip = declared.clip_distances > 1 ? declared.clip_distances : writes.clip_distances;
    const uint32_t cull = declared.cull_distances > 1 ? declared.cull_distances : writes.cull_distances;
    if (uint64_t{clip} + cull > most_distances) {
        refuse(ErrorId::limit_exceeded, "the {} shader has {} clip and {} cull distances, and may have {} in all",
               stage_name(entry.info.stage), clip, cull, most_distances);
    }
}

} // namespace

std::string variable_name(const pgfx_variable_info& variable) {
    const std::string place = fmt::format("location {}", variable.location);
    return *variable.name == '\0' ? place : fmt::format("{} ({})", place, quote(variable.name));
}

void check_interface_limits(const Checker& checker, const EntryPoint& entry) {
    check_locations(checker, entry, true);
    check_locations(checker, entry, false);
    check_distances(entry, entry.input_interface, {});
    check_distances(entry, entry.output_interface, entry.writes);
}

void match_stages(const EntryPoint& producer, const EntryPoint& consumer) {
    const char* from = stage_name(producer.info.stage);
    const char* to = stage_name(consumer.info.stage);
    const std::vector<uint32_t>& given = producer.output_interface.built_in_block;
    const std::vector<uint32_t>& taken = consumer.input_interface.built_in_block;
    if (!given.empty() && !taken.empty() && consumer.info.stage != PGFX_STAGE_FRAGMENT && given != taken) {
        refuse(ErrorId::stage_interface_mismatch, "the {} and {} shaders declare gl_PerVertex with different members",
               from, to);
    }
    for (size_t index = 0; index < consumer.inputs.size(); ++index) {
        const Varying input{consumer.inputs[index], consumer.input_interface.placements[index].path};
        const auto found = std::ranges::find_if(producer.outputs, [&](const pgfx_variable_info& candidate) {
            return candidate.location == input.info.location && candidate.first_component == input.info.first_component;
        });
        if (found == producer.outputs.end()) {
            refuse(ErrorId::stage_interface_mismatch,
                   "the {} shader's input at {}, component {}, has no output in the {} shader", to,
                   variable_name(input.info), input.info.first_component, from);
        }
        const Varying output{*found, producer.output_interface.placements[found - producer.outputs.begin()].path};
        if (!can_feed(output, input)) {
            refuse(ErrorId::stage_interface_mismatch,
                   "the {} shader's input at {} has {}, and the {} shader's output has {}", to,
                   variable_name(input.info), input.type(), from, output.type());
        }
    }
}

} // namespace pgfx::frontend
