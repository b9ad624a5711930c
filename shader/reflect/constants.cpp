#include "constants.hpp"

#include <algorithm>

namespace pgfx::shader {
namespace {

// Where SPIR-V leaves the result undefined, as for a division by zero, it is zero.
uint32_t fold_scalar(spv::Op op, uint32_t left, uint32_t right, uint32_t third) {
    const int64_t signed_left = static_cast<int32_t>(left);
    const int64_t signed_right = static_cast<int32_t>(right);
    // clang-format off
    switch (op) {
    case spv::OpSNegate: return 0U - left;
    case spv::OpNot: return ~left;
    case spv::OpIAdd: return left + right;
    case spv::OpISub: return left - right;
    case spv::OpIMul: return left * right;
    case spv::OpUDiv: return right == 0 ? 0 : left / right;
    case spv::OpUMod: return right == 0 ? 0 : left % right;
    case spv::OpSDiv: return right == 0 ? 0 : signed_left / signed_right;
    case spv::OpSRem: return right == 0 ? 0 : signed_left % signed_right;
    case spv::OpSMod: return right == 0 ? 0 : (signed_left % signed_right + signed_right) % signed_right;
    case spv::OpShiftLeftLogical: return right > 31 ? 0 : left << right;
    case spv::OpShiftRightLogical: return right > 31 ? 0 : left >> right;
    case spv::OpShiftRightArithmetic: return right > 31 ? 0 : signed_left >> right;
    case spv::OpBitwiseOr: case spv::OpLogicalOr: return left | right;
    case spv::OpBitwiseAnd: case spv::OpLogicalAnd: return left & right;
    case spv::OpBitwiseXor: return left ^ right;
    case spv::OpLogicalNot: return left == 0;
    case spv::OpIEqual: case spv::OpLogicalEqual: return left == right;
    case spv::OpINotEqual: case spv::OpLogicalNotEqual: return left != right;
    case spv::OpULessThan: return left < right;
    case spv::OpUGreaterThan: return left > right;
    case spv::OpULessThanEqual: return left <= right;
    case spv::OpUGreaterThanEqual: return left >= right;
    case spv::OpSLessThan: return signed_left < signed_right;
    case spv::OpSGreaterThan: return signed_left > signed_right;
    case spv::OpSLessThanEqual: return signed_left <= signed_right;
    case spv::OpSGreaterThanEqual: return signed_left >= signed_right;
    case spv::OpSelect: return left != 0 ? right : third;
    default: return left; // The conversions keep the width, and a quantised float can't reach a size.
    }
    // clang-format on
}

uint32_t component_count(const Instructions& instructions, uint32_t type_id) {
    const Instruction& type = instructions.definition(type_id);
    return type.op == spv::OpTypeVector ? type[2] : 1;
}

} // namespace

Constants::Constants(const Instructions& instructions, const std::unordered_map<uint32_t, uint32_t>& overrides) {
    for (const Instruction& instruction : instructions.globals()) {
        const uint32_t id = instruction[1];
        const auto override = overrides.find(id);
        const bool overridden = override != overrides.end();
        switch (instruction.op) {
        case spv::OpConstantNull:
        case spv::OpConstant:
        case spv::OpSpecConstant:
            by_id_[id] = add({overridden ? override->second : instruction[2]});
            break;
        case spv::OpConstantFalse:
        case spv::OpSpecConstantFalse:
            by_id_[id] = add({overridden && override->second != 0});
            break;
        case spv::OpConstantTrue:
        case spv::OpSpecConstantTrue:
            by_id_[id] = add({!overridden || override->second != 0});
            break;
        case spv::OpConstantComposite:
        case spv::OpSpecConstantComposite: {
            Node composite;
            for (const uint32_t constituent : instruction.from(2)) {
                composite.parts.push_back(node_of(constituent));
            }
            by_id_[id] = add(std::move(composite));
            break;
        }
        case spv::OpSpecConstantOp:
            by_id_[id] = fold(instructions, instruction);
            break;
        case spv::OpTypeArray:
            check_array(instructions, instruction);
            break;
        default:
            break;
        }
    }
}

Constants::NodeIndex Constants::add(Node node) {
    nodes_.push_back(std::move(node));
    return nodes_.size() - 1;
}

Constants::NodeIndex Constants::node_of(uint32_t id) const {
    const auto found = by_id_.find(id);
    return found == by_id_.end() ? 0 : found->second;
}

// A scalar is each of its own parts, which serves for a null composite too.
Constants::NodeIndex Constants::part(NodeIndex whole, uint32_t index) const {
    const std::vector<NodeIndex>& parts = nodes_[whole].parts;
    if (parts.empty()) {
        return whole;
    }
    return index < parts.size() ? parts[index] : 0;
}

Constants::NodeIndex Constants::fold(const Instructions& instructions, const Instruction& instruction) {
    check_operands(instructions, instruction);
    const auto op = static_cast<spv::Op>(instruction[2]);
    NodeIndex first = node_of(instruction[3]);
    const NodeIndex second = node_of(instruction[4]);
    if (op == spv::OpCompositeExtract) {
        for (const uint32_t index : instruction.from(4)) {
            first = part(first, index);
        }
        return first;
    }
    if (op == spv::OpCompositeInsert) {
        return insert(first, second, instruction.from(5));
    }
    if (op == spv::OpSelect && nodes_[first].parts.empty()) {
        return nodes_[first].bits != 0 ? second : node_of(instruction[5]);
    }
    Node result;
    if (op == spv::OpVectorShuffle) {
        const uint32_t first_count = component_count(instructions, instructions.definition(instruction[3])[0]);
        for (const uint32_t index : instruction.from(5)) {
            result.parts.push_back(index < first_count ? part(first, index) : part(second, index - first_count));
        }
        return add(std::move(result));
    }
    for (uint32_t index = 0; index < component_count(instructions, instruction[0]); ++index) {
        result.parts.push_back(add({fold_scalar(op, scalar(instruction[3], index), scalar(instruction[4], index),
                                                scalar(instruction[5], index))}));
    }
    return result.parts.size() == 1 ? result.parts[0] : add(std::move(result));
}

Constants::NodeIndex Constants::insert(NodeIndex object, NodeIndex whole, std::span<const uint32_t> path) {
    constexpr uint32_t most_parts = 1024;
    if (path.empty()) {
        return object;
    }
    if (path[0] >= most_parts || path.size() > 64) {
        refuse_unsupported("a specialisation constant that changes so large a composite");
    }
    const NodeIndex changed = insert(object, part(whole, path[0]), path.subspan(1));
    Node copy = nodes_[whole];
    copy.parts.resize(std::max<size_t>(copy.parts.size(), path[0] + 1));
    copy.parts[path[0]] = changed;
    return add(std::move(copy));
}

// The validator leaves this rule out.
void Constants::check_operands(const Instructions& instructions, const Instruction& operation) const {
    std::span<const uint32_t> ids = operation.from(3);
    const uint32_t op = operation[2];
    if (op == spv::OpCompositeExtract || op == spv::OpCompositeInsert || op == spv::OpVectorShuffle) {
        ids = ids.first(op == spv::OpCompositeExtract ? 1 : 2);
    }
    for (const uint32_t id : ids) {
        if (!contains(id) && instructions.definition(id).op != spv::OpUndef) {
            refuse_invalid("the SPIR-V is invalid: the operand %" + std::to_string(id) + " of the constant %" +
                           std::to_string(operation[1]) + " is not a constant");
        }
    }
}

void Constants::check_array(const Instructions& instructions, const Instruction& array) const {
    const uint32_t bits = scalar(array[2]);
    const bool is_signed = instructions.definition(instructions.definition(array[2])[0])[2] != 0;
    const int64_t length = is_signed ? int64_t{static_cast<int32_t>(bits)} : int64_t{bits};
    if (length < 1) {
        refuse_invalid("the specialisation constants give an array the length " + std::to_string(length));
    }
}

} // namespace pgfx::shader
