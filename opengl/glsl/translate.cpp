#include "translate.hpp"

#include "shader/robust/texture_sizes.hpp"
#include "translator.hpp"

#include <polygfx/sdk/error.hpp>
#include <polygfx/shader/robust.hpp>

#include <spirv-tools/optimizer.hpp>

#include <unordered_set>

namespace pgfx::opengl::glsl {
namespace {

bool passes_textures_to_functions(std::span<const uint32_t> module) {
    constexpr size_t header_words = 5;
    std::unordered_set<uint32_t> opaque_types;
    for (size_t at = header_words; at < module.size(); at += module[at] >> spv::WordCountShift) {
        const uint32_t op = module[at] & spv::OpCodeMask;
        if (op == spv::OpTypeImage || op == spv::OpTypeSampler || op == spv::OpTypeSampledImage ||
            (op == spv::OpTypePointer && module[at + 2] == spv::StorageClassUniformConstant)) {
            opaque_types.insert(module[at + 1]);
        } else if (op == spv::OpFunctionParameter && opaque_types.contains(module[at + 1])) {
            return true;
        }
    }
    return false;
}

// Leaves a module with no names, no specialisation constants, no wild indices, and no texture passed to a function.
std::vector<uint32_t> prepare(const Dialect& dialect, const Stage& stage) {
    std::unordered_map<uint32_t, std::vector<uint32_t>> values;
    for (const pgfx_constant& constant : stage.constants) {
        values[constant.id] = {constant.value.u32};
    }
    spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_3);
    optimizer.RegisterPass(spvtools::CreateStripNonSemanticInfoPass())
        .RegisterPass(spvtools::CreateStripDebugInfoPass())
        .RegisterPass(spvtools::CreateSetSpecConstantDefaultValuePass(values))
        .RegisterPass(spvtools::CreateFreezeSpecConstantValuePass())
        .RegisterPass(spvtools::CreateFoldSpecConstantOpAndCompositePass());
    if (passes_textures_to_functions(stage.module)) {
        optimizer.RegisterPass(spvtools::CreateWrapOpKillPass())
            .RegisterPass(spvtools::CreateDeadBranchElimPass())
            .RegisterPass(spvtools::CreateMergeReturnPass())
            .RegisterPass(spvtools::CreateInlineExhaustivePass())
            .RegisterPass(spvtools::CreateEliminateDeadFunctionsPass());
    }
    std::string complaint;
    optimizer.SetMessageConsumer(
        [&](spv_message_level_t, const char*, const spv_position_t&, const char* text) { complaint = text; });
    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    std::vector<uint32_t> words;
    if (!optimizer.Run(stage.module.data(), stage.module.size(), &words, options)) {
        throw spirv_cross::CompilerError("SPIRV-Tools could not prepare it: " + complaint);
    }
    return shader::make_robust(dialect.shifts_sizes ? shader::shift_texture_sizes(words) : words);
}

} // namespace

std::string uniform_name(size_t resource) {
    return "resource" + std::to_string(resource);
}

std::string block_name(size_t resource) {
    return "Resource" + std::to_string(resource);
}

std::string levels_name(size_t resource) {
    return "levels" + std::to_string(resource);
}

Translation translate(const Dialect& dialect, std::span<const Stage> stages, uint32_t samples) {
    Pipeline pipeline{.dialect = dialect, .samples = samples};
    for (const Stage& stage : stages) {
        pipeline.stages |= stage.stage;
    }
    try {
        // Last to first, since the fragment shader's inputs decide what the stage before it writes.
        for (size_t index = stages.size(); index-- > 0;) {
            const Stage& stage = stages[index];
            std::string text = Translator(prepare(dialect, stage), stage, pipeline).finish();
            pipeline.result.sources.push_back({stage.stage, std::move(text)});
        }
    } catch (const spirv_cross::CompilerError& error) {
        throw sdk::Error(PGFX_ERROR_UNSUPPORTED, "shader_translation",
                         "GLSL " + std::to_string(dialect.version) + " can't express a shader: " + error.what());
    }
    // Without a fragment shader, OpenGL leaves even the depth of a fragment undefined.
    if ((pipeline.stages & (PGFX_STAGE_VERTEX | PGFX_STAGE_FRAGMENT)) == PGFX_STAGE_VERTEX) {
        pipeline.result.sources.push_back(
            {PGFX_STAGE_FRAGMENT, join("#version ", dialect.version, "\nvoid main() {}\n")});
    }
    return std::move(pipeline.result);
}

} // namespace pgfx::opengl::glsl
