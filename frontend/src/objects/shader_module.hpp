// Shader modules, and the stages that pipelines take from them.
#pragma once

#include "objects/pipelines.hpp"

#include <polygfx/shader/module.hpp>

#include <optional>

namespace pgfx::frontend {

class Device;

struct ShaderModule : Object {
    using Handle = pgfx_shader_module;
    static constexpr Kind kind = Kind::shader_module;

    pgfx_shader_module_desc desc{};
    std::optional<shader::Module> code;
};

// Resolves one stage of a pipeline's descriptor and adds it to the pipeline. Null if the stage is absent.
const shader::EntryPoint* add_stage(Device& device, Pipeline& pipeline, pgfx_shader_stage& desc, pgfx_stages stage);

} // namespace pgfx::frontend
