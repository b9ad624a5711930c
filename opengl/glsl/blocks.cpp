// GLSL can't declare every layout that SPIR-V can, and has no push constants. So each uniform buffer, like the push
// constants, is an array of uvec4, and a load gathers its words at their declared offsets, never from beyond the block.
#include "translator.hpp"

#include <algorithm>

namespace pgfx::opengl::glsl {
namespace {

constexpr uint32_t word_bytes = 4;
constexpr uint32_t vector_bytes = 16;

} // namespace

void Translator::take_block(SPIRVariable& variable) {
    const SPIRType& type = get_variable_data_type(variable);
    const auto bytes = static_cast<uint32_t>(get_declared_struct_size(get<SPIRType>(type.self)));
    BlockPointer pointer{.vectors = (bytes + vector_bytes - 1) / vector_bytes,
                         .is_array = !type.array.empty(),
                         .type = get_variable_data_type_id(variable)};
    if (variable.storage == spv::StorageClassPushConstant) {
        declarations_.insert(
            join("uniform uvec4 ", push_constants_name, "[", PGFX_MAX_PUSH_CONSTANT_BYTES / vector_bytes, "];"));
    } else {
        const Binding binding = binding_of(variable.self);
        const std::string members = join("{ uvec4 vectors[", pointer.vectors, "]; }");
        const size_t resource =
            add_resource({.kind = ResourceKind::uniform_buffer, .binding = binding, .type = members});
        pointer.block = uniform_name(resource);
        declarations_.insert(join("layout(std140) uniform ", block_name(resource), " ", members, " ", pointer.block,
                                  "[", binding.count, "];"));
    }
    block_pointers_[variable.self] = pointer;
    variable.remapped_variable = true;

    // As a plain struct it is declared, and so can be loaded whole; but a storage buffer of this type needs the block.
    bool is_shared = false;
    ir.for_each_typed_id<SPIRVariable>([&](uint32_t, const SPIRVariable& other) {
        is_shared |= other.storage == spv::StorageClassStorageBuffer && get<SPIRType>(other.basetype).self == type.self;
    });
    if (!is_shared) {
        unset_decoration(type.self, spv::DecorationBlock);
    }
}

bool Translator::emit_block_access(spv::Op op, Operands operands) {
    const bool is_chain = op == spv::OpAccessChain || op == spv::OpInBoundsAccessChain || op == spv::OpCopyObject;
    if (!is_chain && op != spv::OpLoad && op != spv::OpCopyMemory) {
        return false;
    }
    const auto found = block_pointers_.find(operands[op == spv::OpCopyMemory ? 1 : 2]);
    if (found == block_pointers_.end()) {
        return false;
    }
    BlockPointer pointer = found->second;
    if (is_chain) {
        for (const uint32_t index : operands.subspan(3)) {
            const auto* constant = maybe_get<spirv_cross::SPIRConstant>(index);
            pointer = constant != nullptr ? step_into(pointer, 0, constant->scalar()) : step_into(pointer, index, 0);
        }
        block_pointers_[operands[1]] = pointer;
    } else if (op == spv::OpLoad) {
        // An expression of no variable may be written out wherever it is used.
        emit_op(operands[0], operands[1], load(pointer), pointer.steps.empty() && pointer.element == 0);
    } else {
        statement(to_expression(operands[0]), " = ", load(pointer), ";");
        register_write(operands[0]);
    }
    return true;
}

// The index is the value of the id `index`, or without one `literal`.
Translator::BlockPointer Translator::step_into(BlockPointer pointer, uint32_t index, uint32_t literal) {
    const SPIRType& type = get<SPIRType>(pointer.type);
    uint32_t stride = 0;
    if (pointer.is_array) {
        pointer.is_array = false;
        pointer.element = index;
        pointer.literal_element = literal;
    } else if (!type.array.empty()) {
        stride = get_decoration(pointer.type, spv::DecorationArrayStride);
    } else if (type.basetype == SPIRType::Struct) {
        pointer.offset += get_member_decoration(type.self, literal, spv::DecorationOffset);
        pointer.matrix_stride = ir.meta[type.self].members[literal].matrix_stride;
        pointer.row_major = has_member_decoration(type.self, literal, spv::DecorationRowMajor);
        pointer.type = type.member_types[literal];
        return pointer;
    } else {
        stride = (type.columns > 1) != pointer.row_major ? pointer.matrix_stride : word_bytes;
    }
    pointer.type = type.parent_type;
    pointer.offset += literal * stride;
    if (index != 0 && stride != 0) {
        pointer.steps.push_back({index, stride});
    }
    return pointer;
}

std::string Translator::load(const BlockPointer& pointer) {
    const SPIRType& type = get<SPIRType>(pointer.type);
    const bool is_vector = type.array.empty() && type.basetype != SPIRType::Struct && type.columns == 1;
    const bool is_aligned =
        std::ranges::all_of(pointer.steps, [](BlockPointer::Step step) { return step.stride % vector_bytes == 0; });
    const bool is_one_run =
        is_aligned && !pointer.row_major && pointer.offset % vector_bytes + type.vecsize * word_bytes <= vector_bytes;
    if (is_vector && (type.vecsize == 1 || is_one_run)) {
        const std::string conversion =
            type.basetype == SPIRType::Float ? "uintBitsToFloat" : vector_type(type.basetype, type.vecsize);
        return join(conversion, "(", load_words(pointer, is_aligned, type.vecsize), ")");
    }
    const uint32_t parts = !type.array.empty()                 ? to_array_size_literal(type)
                           : type.basetype == SPIRType::Struct ? static_cast<uint32_t>(type.member_types.size())
                           : type.columns > 1                  ? type.columns
                                                               : type.vecsize;
    std::string text = type_to_glsl_constructor(type);
    for (uint32_t part = 0; part < parts; ++part) {
        text += (part == 0 ? "(" : ", ") + load(step_into(pointer, 0, part));
    }
    return text + ")";
}

// If the steps are whole vectors, the words' places in their vector are known; otherwise there is one word.
std::string Translator::load_words(const BlockPointer& pointer, bool is_aligned, uint32_t count) {
    std::string array = push_constants_name;
    if (!pointer.block.empty()) {
        const std::string element =
            pointer.element != 0 ? to_expression(pointer.element) : join(pointer.literal_element);
        array = join(pointer.block, "[", element, "].vectors");
    }
    const std::string words = swizzle(pointer.offset % vector_bytes / word_bytes, count);
    if (pointer.steps.empty()) {
        return join(array, "[", std::min(pointer.offset / vector_bytes, pointer.vectors - 1), "]", words);
    }
    const uint32_t unit = is_aligned ? vector_bytes : word_bytes;
    std::string index = join(pointer.offset / unit, "u");
    for (const BlockPointer::Step& step : pointer.steps) {
        index += join(" + uint(", to_expression(step.index), ") * ", step.stride / unit, "u");
    }
    if (is_aligned) {
        return join(array, "[min(", index, ", ", pointer.vectors - 1, "u)]", words);
    }
    return join(array, "[min((", index, ") >> 2, ", pointer.vectors - 1, "u)][(", index, ") & 3u]");
}

} // namespace pgfx::opengl::glsl
