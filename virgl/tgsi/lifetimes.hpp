#pragma once

#include "shader/ir/shader.hpp"

namespace pgfx::virgl::tgsi {

/// For each node, by id, the values whose registers are free once it has run. A value dies with the last node of its
/// own block that uses it, however deep inside, so one that a loop reads outlives the loop. Parameters are not listed.
inline std::vector<std::vector<const ir::Node*>> find_deaths(const ir::Shader& shader) {
    std::vector<const ir::Node*> last_user(shader.nodes.size());
    std::vector<const ir::Node*> values;
    ir::for_each_node(shader.body(), [&](const ir::Node& node) {
        for (const ir::Node* operand : node.operands) {
            const ir::Node* definition = operand != nullptr ? last_user[operand->id] : nullptr;
            if (definition != nullptr) {
                const ir::Node* user = &node;
                while (user->block != definition->block) {
                    user = user->block->owner;
                }
                last_user[operand->id] = user;
            }
        }
        const auto define = [&](const ir::Node* value) {
            if (value != nullptr && value->type != ir::Type::none) {
                last_user[value->id] = &node;
                values.push_back(value);
            }
        };
        define(&node);
        std::ranges::for_each(node.results, define);
    });
    std::vector<std::vector<const ir::Node*>> deaths(shader.nodes.size());
    for (const ir::Node* value : values) {
        deaths[last_user[value->id]->id].push_back(value);
    }
    return deaths;
}

} // namespace pgfx::virgl::tgsi
