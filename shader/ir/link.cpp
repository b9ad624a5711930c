#include "shader/ir/link.hpp"

#include "shader/ir/passes.hpp"

namespace pgfx::ir {
namespace {

bool is_fixed_input(const Port& port, Stage next, const FixedFunctionUse& use) {
    if (port.built_in == BuiltIn::tess_level_outer || port.built_in == BuiltIn::tess_level_inner) {
        return true;
    }
    return next == Stage::fragment && port.built_in != BuiltIn::none &&
           (port.built_in != BuiltIn::point_size || use.draws_points);
}

} // namespace

void remove_outputs(Shader& shader, const std::function<bool(const Port&)>& is_needed) {
    std::vector<Port> read_back;
    for_each_node(shader.body(), [&](const Node& node) {
        if (node.op == Op::load_output && std::ranges::count(read_back, node.port()) == 0) {
            read_back.push_back(node.port());
        }
    });
    for (Block& block : shader.blocks) {
        std::erase_if(block.nodes, [&](const Node* node) {
            return node->op == Op::store_output && !is_needed(node->port()) &&
                   std::ranges::count(read_back, node->port()) == 0;
        });
    }
    clean_up(shader);
    summarize(shader);
}

// From the last stage to the first, so that what one drops frees the one before it.
void remove_unread_outputs(std::span<Shader* const> stages, const FixedFunctionUse& use) {
    const uint64_t colors = use.color_mask | (use.alpha_to_coverage ? 1 : 0);
    remove_outputs(*stages.back(), [&](const Port& port) {
        return port.built_in != BuiltIn::none || (colors >> port.location & 1) != 0;
    });
    for (size_t index = stages.size() - 1; index > 0; --index) {
        const Summary& next = stages[index]->summary;
        remove_outputs(*stages[index - 1], [&](const Port& port) {
            return is_fixed_input(port, next.stage, use) || any_connects(next.inputs, port);
        });
    }
}

} // namespace pgfx::ir
