#include "texture_sizes.hpp"

#include "rewriter.hpp"

namespace pgfx::shader {
namespace {

using namespace robust;

// Each side becomes max(side >> level, 1). The number of layers, which comes last, stays.
void shift_size(Rewriter& module, Instruction query) {
    const uint32_t type = query[1];
    const Instruction vector = module.definition(type);
    const bool is_vector = opcode(vector) == spv::OpTypeVector;
    const uint32_t scalar = is_vector ? vector[2] : type;
    const uint32_t layer_components = module.type_of(query[3])[5];
    const uint32_t sides = (is_vector ? vector[3] : 1) - layer_components;
    uint32_t size = module.compute(spv::OpImageQuerySizeLod, type, {query[3], module.constant(0)});
    for (uint32_t axis = 0; axis < sides; ++axis) {
        const uint32_t whole = is_vector ? module.compute(spv::OpCompositeExtract, scalar, {size, axis}) : size;
        const uint32_t shifted = module.compute(spv::OpShiftRightLogical, scalar, {whole, query[4]});
        const uint32_t side = module.compute(GLSLstd450UMax, scalar, shifted, module.constant(1));
        size = is_vector ? module.compute(spv::OpCompositeInsert, type, {side, size, axis}) : side;
    }
    module.emit(spv::OpCopyObject, {type, query[2], size});
}

} // namespace

std::vector<uint32_t> shift_texture_sizes(std::span<const uint32_t> module) {
    Rewriter rewriter(module);
    return rewriter.run([&](Instruction instruction) {
        if (opcode(instruction) == spv::OpImageQuerySizeLod) {
            shift_size(rewriter, instruction);
        } else {
            rewriter.copy(instruction);
        }
    });
}

} // namespace pgfx::shader
