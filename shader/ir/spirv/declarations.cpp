// What comes before the functions: entry points, execution modes, types, constants and variables.
#include "shader/ir/spirv/translator.hpp"

namespace pgfx::ir::spirv {
namespace {

constexpr uint64_t saturated_words = 1U << 28;
constexpr uint32_t max_slot_words = 4096;
constexpr spv::ExecutionModel models[] = {spv::ExecutionModelVertex, spv::ExecutionModelTessellationControl,
                                          spv::ExecutionModelTessellationEvaluation, spv::ExecutionModelFragment,
                                          spv::ExecutionModelGLCompute};

bool lists(const Instruction& entry_point, Id variable) {
    const auto interface = entry_point.operands.subspan(2 + entry_point.text(2).size() / 4 + 1);
    return std::ranges::find(interface, variable) != interface.end();
}

// clang-format off
bool apply_tessellation_mode(TessModes& modes, const Instruction& instruction) {
    switch (instruction[1]) {
    case spv::ExecutionModeTriangles: modes.domain = TessDomain::triangles; return true;
    case spv::ExecutionModeQuads: modes.domain = TessDomain::quads; return true;
    case spv::ExecutionModeIsolines: modes.domain = TessDomain::isolines; return true;
    case spv::ExecutionModeSpacingEqual: modes.spacing = TessSpacing::equal; return true;
    case spv::ExecutionModeSpacingFractionalEven: modes.spacing = TessSpacing::fractional_even; return true;
    case spv::ExecutionModeSpacingFractionalOdd: modes.spacing = TessSpacing::fractional_odd; return true;
    case spv::ExecutionModeVertexOrderCw: modes.winding = TessWinding::clockwise; return true;
    case spv::ExecutionModeVertexOrderCcw: modes.winding = TessWinding::counter_clockwise; return true;
    case spv::ExecutionModePointMode: modes.point_mode = true; return true;
    case spv::ExecutionModeOutputVertices: modes.output_vertices = instruction[2]; return true;
    default: return false;
    }
}

bool apply_fragment_mode(Summary& summary, uint32_t mode) {
    switch (mode) {
    case spv::ExecutionModeEarlyFragmentTests: summary.early_fragment_tests = true; return true;
    case spv::ExecutionModeDepthGreater: summary.depth_promise = DepthPromise::greater; return true;
    case spv::ExecutionModeDepthLess: summary.depth_promise = DepthPromise::less; return true;
    case spv::ExecutionModeDepthUnchanged: summary.depth_promise = DepthPromise::unchanged; return true;
    default: return mode == spv::ExecutionModeOriginUpperLeft || mode == spv::ExecutionModeDepthReplacing;
    }
}
// clang-format on

} // namespace

const Instruction& Translator::find_entry_point() const {
    for (const Instruction& instruction : module_.instructions()) {
        if (instruction.opcode == spv::OpEntryPoint &&
            instruction[0] == static_cast<uint32_t>(models[static_cast<size_t>(source_.stage)]) &&
            (source_.entry_point.empty() || instruction.text(2) == source_.entry_point)) {
            return instruction;
        }
    }
    throw Unsupported("the module has no entry point '" + std::string(source_.entry_point) + "' for this stage");
}

void Translator::apply_execution_mode(const Instruction& instruction) {
    Summary& summary = shader_.summary;
    if (instruction[1] == spv::ExecutionModeLocalSize || instruction[1] == spv::ExecutionModeLocalSizeId) {
        for (size_t axis = 0; axis < 3 && !has_size_constant_; ++axis) {
            const uint32_t operand = instruction[2 + axis];
            summary.workgroup_size[axis] =
                instruction[1] == spv::ExecutionModeLocalSize ? operand : scalar(operand)->immediate;
        }
    } else if (!apply_tessellation_mode(summary.tessellation, instruction) &&
               !apply_fragment_mode(summary, instruction[1])) {
        module_.refuse(instruction);
    }
}

void Translator::declare(const Instruction& instruction) {
    const spv::Op opcode = instruction.opcode;
    if (opcode >= spv::OpTypeVoid && opcode <= spv::OpTypeFunction) {
        declare_type(instruction);
    } else if (opcode >= spv::OpConstantTrue && opcode <= spv::OpSpecConstantOp) {
        declare_constant(instruction);
    } else if (opcode == spv::OpVariable || opcode == spv::OpUndef) {
        translate(instruction);
    } else if (opcode == spv::OpMemoryModel) {
        if (instruction[0] != spv::AddressingModelLogical) {
            module_.refuse(instruction);
        }
    } else if (instruction.result != 0 && instruction.type == 0 && opcode > spv::OpGroupMemberDecorate) {
        module_.refuse(instruction); // A type of some extension.
    }
}

void Translator::declare_type(const Instruction& instruction) {
    TypeInfo declared{.opcode = instruction.opcode};
    uint64_t words = 0;
    switch (instruction.opcode) {
    case spv::OpTypeInt:
    case spv::OpTypeFloat:
        if (instruction[0] != 32) {
            module_.refuse(instruction, "only 32-bit types are");
        }
        declared.scalar = instruction.opcode == spv::OpTypeInt ? Type::integer : Type::real;
        words = 1;
        break;
    case spv::OpTypeBool:
        declared.scalar = Type::boolean;
        words = 1;
        break;
    case spv::OpTypeVector:
    case spv::OpTypeMatrix:
    case spv::OpTypeArray: {
        const bool is_array = instruction.opcode == spv::OpTypeArray;
        declared.element = instruction[0];
        declared.count = is_array ? scalar(instruction[1])->immediate : instruction[1];
        declared.scalar = is_array ? Type::none : type(declared.element).scalar;
        words = uint64_t{declared.count} * type(declared.element).words;
        if (declared.count == 0) {
            module_.refuse(instruction, "its length is specialised to 0");
        }
        break;
    }
    case spv::OpTypeStruct:
        declared.members = instruction.operands;
        for (const Id member : declared.members) {
            words += type(member).words;
        }
        break;
    case spv::OpTypePointer:
        declared.element = instruction[1];
        break;
    case spv::OpTypeRuntimeArray:
    case spv::OpTypeSampledImage:
        declared.element = instruction[0];
        break;
    default:
        break;
    }
    declared.words = static_cast<uint32_t>(std::min(words, saturated_words));
    types_[instruction.result] = declared;
}

void Translator::declare_constant(const Instruction& instruction) {
    const spv::Op opcode = instruction.opcode;
    Instruction equivalent = instruction;
    if (opcode == spv::OpConstantComposite || opcode == spv::OpSpecConstantComposite) {
        equivalent.opcode = spv::OpCompositeConstruct;
        translate(equivalent);
    } else if (opcode == spv::OpSpecConstantOp) {
        equivalent.opcode = static_cast<spv::Op>(instruction[0]);
        equivalent.operands = instruction.operands.subspan(1);
        translate(equivalent);
    } else if (opcode == spv::OpConstantNull) {
        // A large one can only be an initialiser, which declare_variable deals with.
        if (type(instruction.type).words <= max_slot_words) {
            define(instruction, zeros(instruction.type));
        }
    } else {
        const bool is_true = opcode == spv::OpConstantTrue || opcode == spv::OpSpecConstantTrue;
        uint32_t bits = instruction.operands.empty() ? uint32_t{is_true} : instruction[0];
        const auto id = module_.decoration(instruction.result, spv::DecorationSpecId);
        for (const pgfx_constant& constant : source_.constants) {
            bits = id == constant.id ? constant.value.u32 : bits;
        }
        const Type scalar_type = type(instruction.type).scalar;
        define(instruction,
               {builder_.constant(scalar_type, scalar_type == Type::boolean ? uint32_t{bits != 0} : bits)});
    }
    if (module_.decoration(instruction.result, spv::DecorationBuiltIn) == spv::BuiltInWorkgroupSize) {
        has_size_constant_ = true;
        std::ranges::transform(scalars(instruction.result), shader_.summary.workgroup_size.begin(), &Node::immediate);
    }
}

uint32_t Translator::allocate_slots(const Scalars& values) {
    slots_.insert(slots_.end(), values.begin(), values.end());
    return static_cast<uint32_t>(slots_.size() - values.size());
}

void Translator::declare_variable(const Instruction& instruction) {
    const auto storage = static_cast<spv::StorageClass>(instruction[0]);
    const bool is_interface = storage == spv::StorageClassInput || storage == spv::StorageClassOutput;
    if (is_interface && !lists(*entry_point_, instruction.result)) {
        return;
    }
    // There is no recursion, so every call of a function can use the same variables.
    Variable& variable = variables_[instruction.result];
    variable.id = instruction.result;
    variable.type = type(instruction.type).element;
    const uint32_t words = type(variable.type).words;
    if (is_interface) {
        variable.is_output = storage == spv::StorageClassOutput;
        declare_interface(variable);
    } else if (storage == spv::StorageClassWorkgroup) {
        variable.home = Variable::Home::memory;
        variable.access = {.space = Space::shared, .size = 4 * words};
    } else if (storage != spv::StorageClassFunction && storage != spv::StorageClassPrivate) {
        declare_resource(variable, storage);
    } else if (words > max_slot_words || in_scratch_.contains(variable.id)) {
        variable.home = Variable::Home::memory;
        variable.access.space = Space::scratch;
        variable.access.size = 4 * words;
    }
    if (variable.home == Variable::Home::slots) {
        variable.first_slot = allocate_slots(zeros(variable.type));
    }
    const Pointer& pointer = items_[variable.id].pointer = {.variable = &variable, .type = variable.type};
    if (instruction.operands.size() > 1) {
        const bool is_zero = module_.definition(instruction[1]).opcode == spv::OpConstantNull;
        if (storage == spv::StorageClassFunction || !is_zero) {
            store(pointer, is_zero ? zeros(variable.type) : scalars(instruction[1]));
        } else if (variable.home == Variable::Home::memory) {
            // The backend's loop is far cheaper than a store for each word.
            Summary& summary = shader_.summary;
            (variable.access.space == Space::shared ? summary.zeroes_shared : summary.zeroes_scratch) = true;
        }
    }
}

void Translator::declare_resource(Variable& variable, spv::StorageClass storage) {
    Access& access = variable.access;
    access.binding.group = module_.decoration(variable.id, spv::DecorationDescriptorSet).value_or(0);
    access.binding.binding = module_.decoration(variable.id, spv::DecorationBinding).value_or(0);
    Id inner = variable.type;
    if (type(inner).opcode == spv::OpTypeArray || type(inner).opcode == spv::OpTypeRuntimeArray) {
        variable.arrayed = true;
        access.binding.count = type(inner).count;
        inner = type(inner).element;
    }
    variable.home = Variable::Home::memory;
    if (storage == spv::StorageClassUniformConstant) {
        variable.home = Variable::Home::handle;
        const Instruction& handle = module_.definition(inner);
        if (handle.opcode == spv::OpTypeImage) {
            access.binding.kind = handle[5] == 2 ? BindingKind::storage_image : BindingKind::image;
        } else {
            access.binding.kind = handle.opcode == spv::OpTypeSampler ? BindingKind::sampler : BindingKind::combined;
        }
        return;
    }
    access.read_only = true;
    if (storage == spv::StorageClassPushConstant) {
        access.space = Space::push_constants;
    } else if (storage == spv::StorageClassStorageBuffer || module_.has(inner, spv::DecorationBufferBlock)) {
        access.space = Space::storage_buffer;
        access.binding.kind = BindingKind::storage_buffer;
        const auto is = [&](spv::Decoration kind, uint32_t member) {
            return module_.has(variable.id, kind) || module_.has(inner, kind, member);
        };
        for (uint32_t member = 0; member < type(inner).members.size(); ++member) {
            access.read_only &= is(spv::DecorationNonWritable, member);
            access.coherent |= is(spv::DecorationCoherent, member) || is(spv::DecorationVolatile, member);
        }
        access.read_only &= !access.coherent;
    } else if (storage != spv::StorageClassUniform) {
        module_.refuse(module_.definition(variable.id));
    }
    access.size = extent({.variable = &variable, .type = inner, .element = builder_.integer(0)});
}

} // namespace pgfx::ir::spirv
