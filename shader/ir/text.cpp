#include "shader/ir/shader.hpp"

#include <bit>
#include <charconv>

namespace pgfx::ir {
namespace {

constexpr const char* built_in_names[] = {
#define PGFX_IR_NAME(name) #name,
    PGFX_IR_BUILT_INS(PGFX_IR_NAME)
#undef PGFX_IR_NAME
};
constexpr const char* space_names[] = {"uniform", "storage", "push", "shared", "scratch", "table"};

std::string name_of(const Node* value) {
    if (value == nullptr || value->op == Op::undefined) {
        return value == nullptr ? "_" : "undefined";
    }
    if (value->op != Op::constant) {
        return '%' + std::to_string(value->id);
    }
    if (value->type != Type::real) {
        return std::to_string(static_cast<int32_t>(value->immediate));
    }
    char digits[32];
    return std::string(digits, std::to_chars(digits, std::end(digits), std::bit_cast<float>(value->immediate)).ptr) +
           'f';
}

std::string list_of(const std::vector<Node*>& values) {
    std::string text;
    for (const Node* value : values) {
        text += name_of(value) + ' ';
    }
    return text;
}

std::string detail_of(const Node& node) {
    const auto pair = [](uint32_t first, uint32_t second) {
        return std::to_string(first) + '.' + std::to_string(second);
    };
    if (const auto* port = std::get_if<Port>(&node.detail)) {
        const std::string name = built_in_names[static_cast<size_t>(port->built_in)];
        return port->built_in == BuiltIn::none ? pair(port->location, port->component) + ' '
                                               : name + '.' + std::to_string(port->component) + ' ';
    }
    if (const auto* access = std::get_if<Access>(&node.detail)) {
        return space_names[static_cast<size_t>(access->space)] +
               (':' + pair(access->binding.group, access->binding.binding)) + '+' +
               std::to_string(access->base + node.immediate) + ' ';
    }
    if (const auto* image = std::get_if<ImageAccess>(&node.detail)) {
        return pair(image->image.group, image->image.binding) + ' ';
    }
    const Node* label = is_construct(node.op) ? &node : node.parent;
    return label == nullptr ? "" : '@' + std::to_string(label->id) + ' ';
}

void print(std::string& text, const Block& block, size_t indent) {
    for (const Node* node : block.nodes) {
        const std::string defined = node->type == Type::none ? list_of(node->results) : name_of(node) + ' ';
        text.append(indent, ' ').append(defined).append(defined.empty() ? "" : "= ").append(info(node->op).name);
        text.append(" ").append(detail_of(*node)).append(list_of(node->parameters));
        text.append(node->parameters.empty() ? "" : "from ").append(list_of(node->operands));
        text.back() = '\n';
        if (node->body != nullptr) {
            print(text, *node->body, indent + 2);
        }
        if (node->otherwise != nullptr) {
            text.append(indent, ' ').append("otherwise\n");
            print(text, *node->otherwise, indent + 2);
        }
    }
}

} // namespace

std::string to_text(const Shader& shader) {
    std::string text;
    print(text, shader.body(), 0);
    return text;
}

} // namespace pgfx::ir
