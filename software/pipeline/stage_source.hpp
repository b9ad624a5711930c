// From a pipeline's descriptor to what the compiler takes.
#pragma once

#include "jit/engine.hpp"
#include "runtime/bindings.hpp"
#include "shader/ir/shader.hpp"

#include <polygfx/pipelines.h>
#include <polygfx/sdk/slot_table.hpp>

namespace pgfx::software {

using ModuleTable = sdk::SlotTable<pgfx_shader_module, std::vector<uint32_t>>;
using LayoutTable = sdk::SlotTable<pgfx_bind_group_layout, std::vector<pgfx_layout_entry>>;

struct CompileContext {
    jit::Engine& engine;
    const ModuleTable& modules;
    const LayoutTable& layouts;
};

/// One stage of a pipeline. An absent one is a shader that does nothing.
struct StageSource {
    StageSource(const CompileContext& context, const pgfx_shader_stage& desc, ir::Stage stage,
                std::span<const pgfx_bind_group_layout, PGFX_MAX_BIND_GROUPS> layouts);

    const ir::Summary& summary() const { return shader.summary; }

    ir::Shader shader;
    BindingMap binding_map; // Only the bindings that it uses, so that more pipelines can share its code.
    jit::Key key;           // Covers both. Whatever else goes into the stage's routine must be added.
};

/// Runs `compile` in the default floating-point mode, and turns a refusal by the compiler into the backend's error.
void guard_compilation(const std::function<void()>& compile);

} // namespace pgfx::software
