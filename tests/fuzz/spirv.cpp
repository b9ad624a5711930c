// SPIR-V, on its whole way: validated and reflected as the frontend does it, then lowered to the IR and on to TGSI, or
// made safe for Vulkan, or translated to GLSL. The header's generator word, which means nothing to those, chooses the
// way and the specialisation constants.
#include "fuzz.hpp"

#include "glsl/translate.hpp"
#include "shader/ir/lower.hpp"
#include "shader/robust/texture_sizes.hpp"
#include "virgl/tgsi/translate.hpp"

#include <polygfx/sdk/adapter.hpp>
#include <polygfx/sdk/error.hpp>
#include <polygfx/shader/module.hpp>
#include <polygfx/shader/robust.hpp>

#include <spirv-tools/libspirv.hpp>

#include <algorithm>

using namespace pgfx;
using namespace pgfx::fuzz;

namespace {

struct Choices {
    explicit Choices(uint32_t word)
        : way(word & 3), old_driver((word & 4) != 0), specializes((word & 8) != 0),
          value(static_cast<uint32_t>(static_cast<int32_t>(word) >> 4)) {}

    uint32_t way;
    bool old_driver;
    bool specializes;
    uint32_t value;
};

// What the frontend asks before a backend sees a pipeline.
bool fits_a_pipeline(const shader::EntryPoint& entry) {
    const pgfx_limits limits = sdk::maximum_limits();
    const auto [x, y, z] = entry.info.workgroup_size;
    const auto has_location = [&](const pgfx_variable_info& port) { return port.location < limits.varying_locations; };
    const auto has_slots = [&](const pgfx_binding_info& binding) {
        return binding.group < PGFX_MAX_BIND_GROUPS && binding.entry.count <= limits.sampled_textures;
    };
    const double invocations = static_cast<double>(x) * y * z;
    return (entry.info.stage != PGFX_STAGE_COMPUTE ||
            (invocations > 0 && invocations <= limits.workgroup_invocations)) &&
           entry.info.workgroup_bytes <= limits.workgroup_bytes &&
           entry.info.push_constant_bytes <= PGFX_MAX_PUSH_CONSTANT_BYTES &&
           entry.info.output_control_points <= limits.patch_control_points &&
           std::ranges::all_of(entry.inputs, has_location) && std::ranges::all_of(entry.outputs, has_location) &&
           std::ranges::all_of(entry.bindings, has_slots);
}

ir::Stage ir_stage(pgfx_stages stage) {
    constexpr std::array<pgfx_stages, 5> stages = {PGFX_STAGE_VERTEX, PGFX_STAGE_TESS_CONTROL,
                                                   PGFX_STAGE_TESS_EVALUATION, PGFX_STAGE_FRAGMENT, PGFX_STAGE_COMPUTE};
    return static_cast<ir::Stage>(std::ranges::find(stages, stage) - stages.begin());
}

// The shader among empty ones, as many as make a pipeline.
std::vector<ir::Shader> as_pipeline(ir::Shader shader) {
    const ir::Stage stage = shader.summary.stage;
    std::vector<ir::Shader> stages;
    if (stage != ir::Stage::vertex && stage != ir::Stage::compute) {
        stages.push_back(ir::empty_shader(ir::Stage::vertex));
    }
    if (stage == ir::Stage::tess_evaluation) {
        stages.push_back(ir::empty_shader(ir::Stage::tess_control));
    }
    stages.push_back(std::move(shader));
    if (stage == ir::Stage::tess_control) {
        stages.push_back(ir::empty_shader(ir::Stage::tess_evaluation));
    }
    return stages;
}

void lower_to_tgsi(const opengl::glsl::Stage& stage, const Choices& choices) try {
    std::vector<ir::Shader> stages =
        as_pipeline(ir::lower({stage.module, ir_stage(stage.stage), stage.entry_point, stage.constants}));
    const virgl::tgsi::Program program =
        virgl::tgsi::translate(stages, {.color_mask = 0xFF, .samples = 4, .patch_control_points = 3},
                               {choices.old_driver ? 330U : 450U, choices.old_driver});
    expect(!program.stages.at(0).text.empty(), "a stage has code");
} catch (const ir::Unsupported& error) {
    expect(*error.what() != '\0', "a refusal gives its cause");
}

void translate_to_glsl(const opengl::glsl::Stage& stage, const Choices& choices) try {
    const opengl::glsl::Dialect dialect{.version = choices.old_driver ? 330U : 450U,
                                        .shifts_sizes = choices.old_driver};
    expect(!opengl::glsl::translate(dialect, {&stage, 1}, 4).sources.at(0).text.empty(), "a stage has code");
} catch (const sdk::Error& error) {
    expect(error.result() == PGFX_ERROR_UNSUPPORTED, "what can't be translated is unsupported");
}

// A Vulkan driver may do anything with a module that is not valid.
void rewrite_for_vulkan(std::span<const uint32_t> module, const Choices& choices) {
    spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_3);
    std::string complaint;
    tools.SetMessageConsumer(
        [&](spv_message_level_t, const char*, const spv_position_t&, const char* text) { complaint = text; });
    const std::vector<uint32_t> robust = shader::make_robust(module);
    const bool is_valid = tools.Validate(choices.old_driver ? shader::shift_texture_sizes(robust) : robust);
    expect(is_valid, "a rewritten module is valid; " + complaint);
}

void compile(const shader::Module& module, size_t index) {
    const Choices choices(module.words()[2]);
    std::vector<pgfx_constant> constants;
    for (const pgfx_constant_info& info : module.entry_points()[index]->constants) {
        if (choices.specializes) {
            const uint32_t value = info.scalar_type == PGFX_SCALAR_BOOL ? choices.value & 1 : choices.value;
            constants.push_back({.id = info.id, .value = {.u32 = value}});
        }
    }
    const std::shared_ptr<const shader::EntryPoint> entry = module.specialize(index, constants);
    if (!fits_a_pipeline(*entry)) {
        return;
    }
    const opengl::glsl::Stage stage{entry->info.stage, module.words(), entry->info.name, constants};
    if (choices.way == 1) {
        translate_to_glsl(stage, choices);
    } else if (choices.way == 2) {
        rewrite_for_vulkan(module.words(), choices);
    } else {
        lower_to_tgsi(stage, choices);
    }
}

} // namespace

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    try {
        const shader::Module module(std::as_bytes(std::span(data, size)));
        for (size_t index = 0; index < module.entry_points().size(); ++index) {
            compile(module, index);
        }
    } catch (const shader::Error& error) {
        expect(*error.what() != '\0', "a refusal gives its cause");
    }
    return 0;
}
