#include "pipeline/stage_source.hpp"

#include "runtime/platform.hpp"
#include "shader/ir/lower.hpp"

#include <polygfx/sdk/error.hpp>

#include <algorithm>

namespace pgfx::software {
namespace {

constexpr std::array<std::string_view, 5> stage_names = {"vertex", "tess_control", "tess_evaluation", "fragment",
                                                         "compute"};

void map_group(const std::vector<pgfx_layout_entry>& entries, uint32_t group, const ir::Summary& summary,
               BindingMap& map) {
    BindingSlot slot{.group = group};
    for (const pgfx_layout_entry& entry : entries) {
        slot.entry = entry;
        if (std::ranges::any_of(summary.bindings, [&](const ir::Binding& used) {
                return used.group == group && used.binding == entry.binding;
            })) {
            map.push_back(slot);
        }
        slot.first_descriptor += entry.count;
        slot.first_dynamic_offset += entry.dynamic != 0 ? entry.count : 0;
    }
}

} // namespace

StageSource::StageSource(const CompileContext& context, const pgfx_shader_stage& desc, ir::Stage stage,
                         std::span<const pgfx_bind_group_layout, PGFX_MAX_BIND_GROUPS> layouts)
    : key(stage_names.at(static_cast<size_t>(stage))) {
    const std::vector<uint32_t>* words = context.modules.find(desc.module);
    if (words == nullptr) {
        shader = ir::empty_shader(stage);
        return;
    }
    const std::vector<pgfx_constant> constants(desc.constants, desc.constants + desc.constant_count);
    shader = ir::lower({*words, stage, desc.entry_point, constants});
    for (uint32_t group = 0; group < layouts.size(); ++group) {
        if (const auto* entries = context.layouts.find(layouts[group])) {
            map_group(*entries, group, summary(), binding_map);
        }
    }
    key.add_list(*words).add_text(desc.entry_point).add_list(constants).add_list(binding_map);
}

void guard_compilation(const std::function<void()>& compile) {
    const DefaultFloatMode float_mode;
    try {
        compile();
    } catch (const ir::Unsupported&) {
        throw;
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& error) {
        throw sdk::Error(PGFX_ERROR_UNSUPPORTED, "compile_failed",
                         std::string("the shader could not be compiled: ") + error.what());
    }
}

} // namespace pgfx::software
