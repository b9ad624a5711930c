#include "compile.hpp"

#include "messages.hpp"
#include "modernize.hpp"
#include "sources.hpp"
#include "token_meter.hpp"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <algorithm>

namespace pgfx::glsl {
namespace {

struct Stage {
    pgfx_stages stage;
    EShLanguage language;
    std::string_view extension;
};

constexpr Stage stages[] = {
    {PGFX_STAGE_VERTEX, EShLangVertex, ".vert"},
    {PGFX_STAGE_TESS_CONTROL, EShLangTessControl, ".tesc"},
    {PGFX_STAGE_TESS_EVALUATION, EShLangTessEvaluation, ".tese"},
    {PGFX_STAGE_FRAGMENT, EShLangFragment, ".frag"},
    {PGFX_STAGE_COMPUTE, EShLangCompute, ".comp"},
};

// The first Vulkan that takes each minor version of SPIR-V 1.
constexpr glslang::EShTargetClientVersion vulkan_versions[] = {
    glslang::EShTargetVulkan_1_0, glslang::EShTargetVulkan_1_1, glslang::EShTargetVulkan_1_1,
    glslang::EShTargetVulkan_1_1, glslang::EShTargetVulkan_1_2, glslang::EShTargetVulkan_1_2,
    glslang::EShTargetVulkan_1_3};

const Stage& choose_stage(const pgfx_glsl_desc& desc, const std::string& name) {
    std::string file = name;
    std::ranges::transform(file, file.begin(),
                           [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; });
    if (constexpr std::string_view glsl = ".glsl"; file.ends_with(glsl)) {
        file.resize(file.size() - glsl.size());
    }
    for (const Stage& stage : stages) {
        if (desc.stage != 0 ? desc.stage == stage.stage : file.ends_with(stage.extension)) {
            return stage;
        }
    }
    refuse(name, desc.stage != 0
                     ? "the stage must be exactly one stage"
                     : "no stage is given, and the name does not end in .vert, .tesc, .tese, .frag or .comp");
}

void choose_target(glslang::TShader& shader, const pgfx_glsl_desc& desc, Dialect dialect, const std::string& name) {
    const uint32_t version = desc.spirv_version != 0 ? desc.spirv_version : PGFX_MAKE_VERSION(1U, 3U);
    const uint32_t minor = PGFX_VERSION_MINOR(version);
    if (PGFX_VERSION_MAJOR(version) != 1 || minor >= std::size(vulkan_versions)) {
        refuse(name, "there is no SPIR-V " + std::to_string(PGFX_VERSION_MAJOR(version)) + "." + std::to_string(minor) +
                         " to target; the versions are 1.0 to 1.6");
    }
    if (dialect == Dialect::opengl) {
        shader.setEnvInput(glslang::EShSourceGlsl, shader.getStage(), glslang::EShClientOpenGL, 100);
        shader.setEnvClient(glslang::EShClientOpenGL, glslang::EShTargetOpenGL_450);
    } else {
        shader.setEnvInput(glslang::EShSourceGlsl, shader.getStage(), glslang::EShClientVulkan, 100);
        shader.setEnvClient(glslang::EShClientVulkan, vulkan_versions[minor]);
    }
    if (dialect == Dialect::opengl_for_vulkan) {
        shader.setEnvInputVulkanRulesRelaxed();
    }
    shader.setEnvTarget(glslang::EShTargetSpv,
                        static_cast<glslang::EShTargetLanguageVersion>(glslang::EShTargetSpv_1_0 | minor << 8));
}

bool is_identifier(std::string_view text) {
    return !text.empty() && text.find_first_not_of(word_characters) == std::string_view::npos && text[0] > '9';
}

std::string make_preamble(const pgfx_glsl_desc& desc, const std::string& name) {
    std::string preamble = "#extension GL_GOOGLE_include_directive : enable\n";
    for (uint32_t index = 0; index < desc.define_count; ++index) {
        if (desc.defines == nullptr || desc.defines[index].name == nullptr) {
            refuse(name, "define " + std::to_string(index) + " has no name");
        }
        const std::string macro = desc.defines[index].name;
        const std::string_view value = desc.defines[index].value != nullptr ? desc.defines[index].value : "1";
        if (!is_identifier(macro)) {
            refuse(name, "the define \"" + macro + "\" is not an identifier");
        }
        if (value.find_first_of("\r\n") != std::string_view::npos || value.ends_with('\\')) {
            refuse(name, "the value of the define " + macro + " is more than one line");
        }
        preamble.append("#define ").append(macro).append(" ").append(value).append("\n");
    }
    return preamble;
}

// The two sources of a program must be told apart.
const char* unnamed(pgfx_stages stage, Dialect dialect) {
    if (dialect == Dialect::vulkan) {
        return "<source>";
    }
    return stage == PGFX_STAGE_VERTEX ? "<vertex>" : "<fragment>";
}

} // namespace

Compilation::Compilation(const pgfx_glsl_desc& desc, Dialect dialect) {
    // The tables of built-ins that this starts are shared by all threads, and kept for the life of the process.
    [[maybe_unused]] static const bool started = glslang::InitializeProcess();

    name_ = desc.path != nullptr ? desc.path : unnamed(desc.stage, dialect);
    std::string source = read_main_source(desc, name_);
    const std::string preamble = make_preamble(desc, name_);
    const Stage& stage = choose_stage(desc, name_);
    stage_ = stage.stage;
    FileIncluder includer(desc);

    shader_ = std::make_unique<glslang::TShader>(stage.language);
    choose_target(*shader_, desc, dialect, name_);
    if (dialect != Dialect::vulkan) {
        source = modernize(source, stage_);
        shader_->setAutoMapBindings(true);
        shader_->setAutoMapLocations(true);
    }
    const char* text = source.c_str();
    const char* text_name = name_.c_str();
    shader_->setStringsWithLengthsAndNames(&text, nullptr, &text_name, 1);
    shader_->setPreamble(preamble.c_str());
    const auto rules =
        static_cast<EShMessages>(EShMsgSpvRules | (dialect != Dialect::opengl ? EShMsgVulkanRules : EShMsgDefault));
    constexpr int default_version = 450;
    const TokenMeter meter;
    const bool parsed = shader_->parse(GetDefaultResources(), default_version, false, rules, includer);
    if (!meter.excess().empty()) {
        refuse(name_, meter.excess());
    }
    if (!parsed) {
        throw Error(tidy_log(shader_->getInfoLog(), name_));
    }

    program_ = std::make_unique<glslang::TProgram>();
    program_->addShader(shader_.get());
    if (!program_->link(rules)) {
        throw Error(tidy_log(program_->getInfoLog(), name_));
    }
    if (desc.entry_point != nullptr) {
        tree().setEntryPointName(desc.entry_point);
    }
}

Output Compilation::generate() const {
    Output output{{}, stage_, warnings()};
    spv::SpvBuildLogger logger;
    glslang::GlslangToSpv(tree(), output.code, &logger);
    const std::string problems = logger.getAllMessages();
    if (problems.find("error") != std::string::npos || problems.find("Missing") != std::string::npos) {
        refuse(name_, problems.substr(0, problems.find('\n')));
    }
    return output;
}

std::string Compilation::warnings() const {
    return tidy_log(std::string(shader_->getInfoLog()) + program_->getInfoLog(), name_);
}

} // namespace pgfx::glsl
