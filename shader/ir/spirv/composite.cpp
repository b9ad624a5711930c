// Vectors, matrices, arrays and structures as values. They are lists of scalars, so most of this emits nothing.
#include "shader/ir/spirv/translator.hpp"

namespace pgfx::ir::spirv {
namespace {

Scalars transpose(const Scalars& matrix, size_t columns) {
    const size_t rows = matrix.size() / columns;
    Scalars result(matrix.size());
    for (size_t index = 0; index < matrix.size(); ++index) {
        result[index % rows * columns + index / rows] = matrix[index];
    }
    return result;
}

/// `left` has `inner` columns and `right` has `inner` rows. A vector is one row on the left, one column on the right.
Scalars multiply(Builder& builder, const Scalars& left, const Scalars& right, size_t inner) {
    const Scalars rows = transpose(left, inner);
    Scalars result;
    for (size_t column = 0; column < right.size(); column += inner) {
        for (size_t row = 0; row < rows.size(); row += inner) {
            result.push_back(
                dot(builder, std::span(rows).subspan(row, inner), std::span(right).subspan(column, inner)));
        }
    }
    return result;
}

} // namespace

/// It starts from the last component, which is often the constant 1 of a point, and then costs nothing.
Node* dot(Builder& builder, std::span<Node* const> a, std::span<Node* const> b) {
    Node* sum = builder.apply(Op::fmul, a.back(), b.back());
    for (size_t index = a.size() - 1; index-- > 0;) {
        sum = builder.multiply_add(a[index], b[index], sum);
    }
    return sum;
}

uint32_t Translator::word_of(Id type_id, std::span<const uint32_t> indices) const {
    uint32_t word = 0;
    for (const uint32_t index : indices) {
        const TypeInfo& outer = type(type_id);
        if (outer.opcode == spv::OpTypeStruct) {
            for (const Id member : outer.members.first(index)) {
                word += type(member).words;
            }
            type_id = outer.members[index];
        } else {
            type_id = outer.element;
            word += std::min(index, outer.count - 1) * type(type_id).words;
        }
    }
    return word;
}

bool Translator::translate_composite(const Instruction& instruction) {
    const auto operand = [&](size_t index) -> const Scalars& { return scalars(instruction[index]); };
    const auto is_at = [&](size_t index, uint32_t value) {
        return builder_.apply(Op::ieq, operand(index)[0], builder_.integer(value));
    };
    Scalars result;
    switch (instruction.opcode) {
    case spv::OpCopyObject:
    case spv::OpCopyLogical:
        items_[instruction.result] = item(instruction[0]);
        return true;
    case spv::OpUndef:
        result = zeros(instruction.type);
        break;
    case spv::OpCompositeConstruct:
        result = zeros(instruction.type);
        for (size_t index = 0, word = 0; index < instruction.operands.size(); word += operand(index++).size()) {
            if (word + operand(index).size() > result.size()) {
                module_.refuse(instruction, "it has more parts than its specialised type");
            }
            std::ranges::copy(operand(index), result.begin() + static_cast<ptrdiff_t>(word));
        }
        break;
    case spv::OpCompositeExtract: {
        const uint32_t word = word_of(module_.definition(instruction[0]).type, instruction.operands.subspan(1));
        result.assign(operand(0).begin() + word, operand(0).begin() + word + type(instruction.type).words);
        break;
    }
    case spv::OpCompositeInsert:
        result = operand(1);
        std::ranges::copy(operand(0), result.begin() + word_of(instruction.type, instruction.operands.subspan(2)));
        break;
    case spv::OpVectorShuffle: {
        Scalars both = operand(0);
        both.insert(both.end(), operand(1).begin(), operand(1).end());
        for (const uint32_t index : instruction.operands.subspan(2)) {
            result.push_back(index < both.size() ? both[index] : builder_.constant(both[0]->type, 0));
        }
        break;
    }
    case spv::OpVectorExtractDynamic:
        result = {operand(0)[0]};
        for (uint32_t index = 1; index < operand(0).size(); ++index) {
            result[0] = builder_.select(is_at(1, index), operand(0)[index], result[0]);
        }
        break;
    case spv::OpVectorInsertDynamic:
        for (uint32_t index = 0; index < operand(0).size(); ++index) {
            result.push_back(builder_.select(is_at(2, index), operand(1)[0], operand(0)[index]));
        }
        break;
    case spv::OpTranspose:
        result = transpose(operand(0), type_of(instruction[0]).count);
        break;
    case spv::OpDot:
    case spv::OpVectorTimesMatrix:
    case spv::OpMatrixTimesVector:
    case spv::OpMatrixTimesMatrix:
        result = multiply(builder_, operand(0), operand(1), type_of(instruction[0]).count);
        break;
    case spv::OpOuterProduct:
        result = multiply(builder_, operand(0), operand(1), 1);
        break;
    default:
        return false;
    }
    define(instruction, std::move(result));
    return true;
}

} // namespace pgfx::ir::spirv
