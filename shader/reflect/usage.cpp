#include "usage.hpp"

#include "image_rules.hpp"

#include <algorithm>
#include <compare>

namespace pgfx::shader {
namespace {

constexpr uint32_t whole = UINT32_MAX;

// The global variable that a pointer, image or sampler comes from. Logical addressing without variable pointers allows
// no choice between two of them, so each value has one origin for each way that its function is called.
struct Origin {
    uint32_t variable = 0;
    uint32_t sampler = 0; // After OpSampledImage.
    uint32_t depth = 0;   // How many indices have been applied.
    uint32_t member = whole;

    auto operator<=>(const Origin&) const = default;
};

using Call = std::pair<uint32_t, std::vector<Origin>>;

class Tracer {
public:
    Tracer(const Instructions& instructions, const Constants& constants)
        : instructions_(instructions), constants_(constants) {}

    Usage run(uint32_t function) {
        schedule({function, {}});
        while (!pending_.empty()) {
            const Call& call = *pending_.back();
            pending_.pop_back();
            trace(call);
        }
        return std::move(usage_);
    }

private:
    void schedule(Call call) {
        const auto [stored, is_new] = calls_.insert(std::move(call));
        if (is_new) {
            pending_.push_back(&*stored);
        }
    }

    // Blocks come after their dominators, so one pass meets each definition before its uses.
    void trace(const Call& call) {
        origins_.clear();
        auto argument = call.second.begin();
        for (const Instruction& instruction : instructions_.function_body(call.first)) {
            if (instruction.op == spv::OpFunctionParameter && argument != call.second.end()) {
                origins_[instruction[1]] = *argument++;
            } else {
                trace_memory(instruction);
                trace_images(instruction);
            }
        }
    }

    void trace_memory(const Instruction& instruction) {
        switch (instruction.op) {
        case spv::OpLoad:
        case spv::OpCopyObject:
        case spv::OpCompositeExtract: // Of a loaded array of textures.
        case spv::OpArrayLength:
        case spv::OpImageTexelPointer:
            pass_on(instruction, use(instruction[2]));
            break;
        case spv::OpAccessChain:
        case spv::OpInBoundsAccessChain:
            pass_on(instruction, follow(use(instruction[2]), instruction.from(3)));
            break;
        case spv::OpCopyMemory:
            use(instruction[1]);
            [[fallthrough]];
        case spv::OpStore:
        case spv::OpImageWrite:
            write(instruction[0]);
            break;
        case spv::OpExtInst:
            trace_extended(instruction);
            break;
        case spv::OpFunctionCall:
            trace_call(instruction);
            break;
        default:
            if (instruction.op >= spv::OpAtomicLoad && instruction.op <= spv::OpAtomicXor) {
                trace_atomic(instruction);
            }
        }
    }

    void trace_images(const Instruction& instruction) {
        check_image_operands(instructions_, constants_, instruction);
        switch (instruction.op) {
        case spv::OpSampledImage:
            pass_on(instruction,
                    {.variable = resource(instruction[2]).variable, .sampler = resource(instruction[3]).variable});
            break;
        case spv::OpImage:
            pass_on(instruction, {.variable = resource(instruction[2]).variable});
            break;
        case spv::OpImageGather:
        case spv::OpImageDrefGather:
            usage_.gathers = true;
            sample(instruction[2], instruction.op == spv::OpImageDrefGather);
            break;
        case spv::OpImageSampleImplicitLod:
        case spv::OpImageSampleExplicitLod:
        case spv::OpImageSampleProjImplicitLod:
        case spv::OpImageSampleProjExplicitLod:
            sample(instruction[2], false);
            break;
        case spv::OpImageSampleDrefImplicitLod:
        case spv::OpImageSampleDrefExplicitLod:
        case spv::OpImageSampleProjDrefImplicitLod:
        case spv::OpImageSampleProjDrefExplicitLod:
            sample(instruction[2], true);
            break;
        case spv::OpImageQueryLod: // It reads no texel, so it suits a sampler whether that compares or not.
            usage_.queries_lod = true;
            break;
        default:
            break;
        }
    }

    void trace_call(const Instruction& instruction) {
        Call call{instruction[2], {}};
        for (const uint32_t argument : instruction.from(3)) {
            call.second.push_back(use(argument));
        }
        schedule(std::move(call));
    }

    void trace_atomic(const Instruction& instruction) {
        const uint32_t pointer = instruction[instruction.op == spv::OpAtomicStore ? 0 : 2];
        const uint32_t type =
            instruction.op == spv::OpAtomicStore ? instructions_.definition(instruction[3])[0] : instruction[0];
        if (instructions_.definition(type).op == spv::OpTypeFloat) { // It needs an extension, but no capability.
            refuse_unsupported("an atomic operation on a float");
        }
        if (const uint32_t variable = use(pointer).variable) {
            usage_.variables[variable].atomic = true;
        }
        if (instruction.op != spv::OpAtomicLoad) {
            write(pointer);
        }
    }

    // Of GLSL.std.450, the interpolation functions read through a pointer and these two write through one.
    void trace_extended(const Instruction& instruction) {
        constexpr uint32_t modf = 35;
        constexpr uint32_t frexp = 51;
        if (instructions_.definition(instruction[2]).text(1) != "GLSL.std.450") {
            return;
        }
        use(instruction[4]);
        if (instruction[3] == modf || instruction[3] == frexp) {
            write(instruction[5]);
        }
    }

    // Notes that the id is used, and gives its origin: none for a local variable or a computed value.
    Origin use(uint32_t id) {
        const Instruction& definition = instructions_.definition(id);
        if (definition.op == spv::OpVariable && definition[2] != spv::StorageClassFunction) {
            usage_.variables.try_emplace(id);
            return {.variable = id};
        }
        const auto found = origins_.find(id);
        return found == origins_.end() ? Origin{} : found->second;
    }

    Origin resource(uint32_t id) {
        const Origin origin = use(id);
        if (origin.variable == 0 || instructions_.definition(origin.variable)[2] != spv::StorageClassUniformConstant) {
            refuse_unsupported("a texture or sampler that is kept in a variable or returned from a function");
        }
        return origin;
    }

    // A number that is loaded from a variable has no origin, or every call that passed one would count as different.
    void pass_on(const Instruction& instruction, const Origin& origin) {
        const bool is_pointer = instructions_.definition(instruction[0]).op == spv::OpTypePointer;
        if (origin.variable != 0 &&
            (is_pointer || instructions_.definition(origin.variable)[2] == spv::StorageClassUniformConstant)) {
            origins_[instruction[1]] = origin;
        }
    }

    Origin follow(Origin origin, std::span<const uint32_t> indices) {
        if (origin.variable == 0) {
            return origin;
        }
        const Instruction& pointer = instructions_.definition(instructions_.definition(origin.variable)[0]);
        const Instruction* type = &instructions_.definition(pointer[2]);
        const bool is_array = type->op == spv::OpTypeArray;
        if (is_array) {
            type = &instructions_.definition((*type)[1]);
        }
        for (const uint32_t index : indices) {
            if (is_array && origin.depth == 0 && !constants_.contains(index)) {
                usage_.variables[origin.variable].dynamically_indexed = true;
            }
            if (type->op == spv::OpTypeStruct && origin.depth == (is_array ? 1 : 0)) {
                origin.member = constants_.scalar(index);
            }
            ++origin.depth;
        }
        return origin;
    }

    void write(uint32_t pointer) {
        const Origin origin = use(pointer);
        if (origin.variable == 0) {
            return;
        }
        VariableUse& variable = usage_.variables[origin.variable];
        if (origin.member == whole) {
            variable.written = true;
        } else {
            variable.written_members.insert(origin.member);
        }
    }

    void sample(uint32_t sampled_image, bool compares) {
        const Origin origin = resource(sampled_image);
        const Sampling sampling{origin.variable, origin.sampler != 0 ? origin.sampler : origin.variable, compares};
        if (std::ranges::find(usage_.samplings, sampling) == usage_.samplings.end()) {
            usage_.samplings.push_back(sampling);
        }
    }

    const Instructions& instructions_;
    const Constants& constants_;
    Usage usage_;
    std::set<Call> calls_;
    std::vector<const Call*> pending_;
    std::unordered_map<uint32_t, Origin> origins_; // In the function being traced.
};

} // namespace

Usage find_usage(const Instructions& instructions, const Constants& constants, uint32_t function) {
    return Tracer(instructions, constants).run(function);
}

} // namespace pgfx::shader
