// Steps that make shader modules and pipelines.
#include "steps.hpp"

#include <polygfx/sdk/regions.hpp>

namespace random_programs {
namespace {

// Compiles are most of what a program costs on a real backend.
bool may_compile(const Run& run) {
    return run.unrestrained() || run.compiles < 3 + run.step() / 5000;
}

// Owners are short-lived.
Owner pipeline_owner(Run& run) {
    return run.unrestrained() ? run.face() : run.misname(run.pool<Owner>().live.front());
}

// Code is only cut short or given a wrong first word here. The fuzzers do the rest.
void make_module(Run& run, const ShaderChoice& choice) {
    std::vector<uint32_t> code = shader_code(choice);
    code[0] = run.wild(code[0]);
    const uint64_t size = code.size() * sizeof(uint32_t);
    const pgfx_shader_module_desc desc{run.maybe_null(code.data()), run.mischief() ? run.dice.below(size) : size,
                                       run.label()};
    const Owner owner = run.face();
    if (pgfx_shader_module module{}; CREATE(pgfx_create_shader_module_sized, owner, desc, module)) {
        run.add(Module{.choice = choice}, module.id, owner.id);
    }
}

// Returns false if mischief gave another module, which may be valid there too.
bool set_stage(Run& run, pgfx_shader_stage& stage, const ShaderChoice& choice) {
    Module module;
    if (choice.stage != 0) {
        module = run.obtain<Module>([&](const Module& one) { return one.choice == choice; },
                                    [&] { make_module(run, choice); });
    }
    stage.module = module;
    stage.entry_point = choice.stage == 0 || run.dice.one_in(2) ? nullptr : "main";
    stage.entry_point = choice.stage != 0 && run.mischief() ? run.label() : stage.entry_point;
    stage.constants = nullptr;
    return module.choice == choice && (module.id != 0 || choice.stage == 0);
}

Shapes set_layouts(Run& run, std::span<pgfx_bind_group_layout> layouts, const ShaderChoice& last_stage) {
    const bool derives = run.dice.one_in(4);
    const Recipe recipes[] = {Recipe::uniforms, last_stage.reads, last_stage.writes};
    Shapes shapes;
    std::ranges::fill(layouts, pgfx_bind_group_layout{});
    for (size_t index = 0; index < shapes.size(); ++index) {
        if (recipes[index] != Recipe::none) {
            shapes[index] = {recipes[index], derives ? last_stage.stage | PGFX_STAGE_TESS_CONTROL : 0};
            layouts[index] = derives ? Layout{} : obtain_layout(run, recipes[index]);
        }
    }
    return shapes;
}

Recipe random_reads(Run& run) {
    return run.dice.one_of({Recipe::none, Recipe::none, Recipe::floats, Recipe::floats, Recipe::floats,
                            Recipe::integers, Recipe::integers, Recipe::volume, Recipe::samples});
}

// With sources and constants of 0 or 1, these factors leave nothing to round in an 8-bit target.
pgfx_blend_equation random_equation(Run& run) {
    const auto factor = [&] {
        return !run.exact() ? run.dice.up_to(PGFX_FACTOR_SOURCE_ALPHA_SATURATE)
                            : run.dice.one_of({PGFX_FACTOR_ZERO, PGFX_FACTOR_ONE, PGFX_FACTOR_ONE_MINUS_SOURCE,
                                               PGFX_FACTOR_SOURCE_ALPHA, PGFX_FACTOR_CONSTANT});
    };
    return {factor(), factor(), run.dice.up_to(PGFX_BLEND_MAX)};
}

pgfx_color_target random_color_target(Run& run, pgfx_format format) {
    const pgfx_format_info& info = *pgfx_describe_format(format);
    const bool blends_exactly =
        info.numeric == PGFX_NUMERIC_UNORM && info.block_bytes == info.channels && info.layout != PGFX_LAYOUT_PACKED;
    pgfx_color_target target{format};
    if (can(format, PGFX_CAN_BLEND) && (blends_exactly || !run.exact()) && run.dice.one_in(2)) {
        target = {format, 1, random_equation(run), random_equation(run)};
    }
    target.unwritten_channels = format != PGFX_FORMAT_NONE && run.dice.one_in(4) ? 1U << run.dice.below(4) : 0;
    return target;
}

void set_depth_and_stencil(Run& run, pgfx_render_pipeline_desc& desc, pgfx_format format) {
    Dice& dice = run.dice;
    if (format != PGFX_FORMAT_NONE) {
        desc.depth = {format, dice.one_in(2) ? PGFX_COMPARE_GREATER_EQUAL : dice.up_to(PGFX_COMPARE_ALWAYS),
                      dice.one_in(3)};
    }
    if (pgfx::sdk::has_stencil(format) && !dice.one_in(3)) {
        const auto face = [&] {
            return pgfx_stencil_face{dice.one_in(2) ? PGFX_COMPARE_ALWAYS : dice.up_to(PGFX_COMPARE_ALWAYS),
                                     dice.up_to(PGFX_STENCIL_DECREMENT_WRAP), dice.up_to(PGFX_STENCIL_DECREMENT_WRAP),
                                     dice.up_to(PGFX_STENCIL_DECREMENT_WRAP)};
        };
        desc.stencil = {1, face(), face(), dice.below(256), dice.one_in(2) ? 0 : dice.below(256)};
    }
}

pgfx_render_pipeline_desc random_state(Run& run, const Target& target, bool tessellates) {
    Dice& dice = run.dice;
    pgfx_render_pipeline_desc desc{.samples = target.samples};
    for (uint32_t slot = 0; slot < 2; ++slot) {
        const pgfx_vertex_step step = slot == 0 ? PGFX_STEP_VERTEX : PGFX_STEP_INSTANCE;
        desc.vertex_buffers[slot] = {dice.one_of({0U, 12U, most_vertex_stride}), step};
        desc.attributes[slot] = {dice.one_of({PGFX_FORMAT_R32_UINT, PGFX_FORMAT_RGBA8_UINT, PGFX_FORMAT_RG16_UINT}),
                                 4 * dice.below(3), slot};
        desc.vertex_buffers[slot] =
            dice.one_in(8) ? pgfx_vertex_buffer_layout{.step = PGFX_STEP_CONSTANT} : desc.vertex_buffers[slot];
    }
    const pgfx_topology topology = run.exact() ? dice.one_of({PGFX_TOPOLOGY_TRIANGLES, PGFX_TOPOLOGY_TRIANGLE_STRIP})
                                               : dice.up_to(PGFX_TOPOLOGY_TRIANGLE_STRIP);
    desc.primitive = {.topology = tessellates ? PGFX_TOPOLOGY_PATCHES : topology,
                      .cull = dice.one_in(2) ? PGFX_CULL_NONE : dice.up_to(PGFX_CULL_BACK),
                      .front_face = dice.up_to(PGFX_WINDING_CLOCKWISE),
                      .patch_control_points = tessellates ? 3U : 0};
    for (size_t index = 0; index < target.colors.size(); ++index) {
        desc.colors[index] = random_color_target(run, target.colors[index]);
    }
    set_depth_and_stencil(run, desc, target.depth);
    return desc;
}

// Spoiling may have left a count beside a null list, which is refused.
void set_constants(Run& run, pgfx_shader_stage& stage, const std::array<pgfx_constant, 2>& constants) {
    stage.constants = constants.data();
    stage.constant_count = run.mischief() ? 2 : 1;
    stage.constant_stride = 0;
}

} // namespace

// A pipeline that mischief has changed is made, and only the mock draws with it.
void make_render_pipeline(Run& run, size_t target_index) {
    const Target& target = run.plan.targets[target_index];
    const bool tessellates = run.dice.one_in(10);
    const pgfx_format color = std::max(target.colors[0], target.colors[1]);
    ShaderChoice fragment{PGFX_STAGE_FRAGMENT, random_reads(run), Recipe::none, scalar_type_of(color)};
    fragment.writes = run.dice.one_in(4) ? run.dice.one_of({Recipe::buffers, Recipe::images}) : Recipe::none;
    fragment = color == PGFX_FORMAT_NONE && run.dice.one_in(2) ? ShaderChoice{} : fragment;

    pgfx_render_pipeline_desc desc = random_state(run, target, tessellates);
    bool as_meant = !run.spoil(desc) && !run.spoil(desc.colors[0]);
    as_meant &= set_stage(run, desc.vertex, {PGFX_STAGE_VERTEX});
    as_meant &= set_stage(run, desc.tess_control, {tessellates ? PGFX_STAGE_TESS_CONTROL : 0});
    as_meant &= set_stage(run, desc.tess_evaluation, {tessellates ? PGFX_STAGE_TESS_EVALUATION : 0});
    as_meant &= set_stage(run, desc.fragment, fragment);
    const pgfx_constant covering{covering_constant, {target.samples > 1 && run.exact() ? 1U : 0U}};
    const std::array constants{covering, covering};
    set_constants(run, desc.vertex, constants);
    const RenderPipeline pipeline{.shapes = set_layouts(run, desc.layouts, fragment),
                                  .target = target_index,
                                  .writes_depth_or_stencil = desc.depth.read_only == 0 || desc.stencil.enabled != 0};
    desc.label = run.label();
    const Owner owner = pipeline_owner(run);
    if (pgfx_render_pipeline handle{}; CREATE(pgfx_create_render_pipeline_sized, owner, desc, handle)) {
        if (as_meant || run.unrestrained()) {
            ++run.compiles;
            run.add(pipeline, handle.id, owner.id);
        } else {
            CALL(pgfx_destroy_render_pipeline, owner, handle);
        }
    }
}

void create_render_pipeline(Run& run) {
    if (may_compile(run)) {
        make_render_pipeline(run, run.dice.below(run.plan.targets.size()));
    }
}

void create_compute_pipeline(Run& run) {
    if (!may_compile(run) && !run.pool<ComputePipeline>().live.empty()) {
        return;
    }
    const ShaderChoice choice{PGFX_STAGE_COMPUTE, random_reads(run),
                              run.dice.one_of({Recipe::buffers, Recipe::images})};
    pgfx_compute_pipeline_desc desc{};
    run.spoil(desc);
    set_stage(run, desc.compute, choice);
    const ComputePipeline pipeline{.shapes = set_layouts(run, desc.layouts, choice)};
    desc.label = run.label();
    const Owner owner = pipeline_owner(run);
    if (pgfx_compute_pipeline handle{}; CREATE(pgfx_create_compute_pipeline_sized, owner, desc, handle)) {
        ++run.compiles;
        run.add(pipeline, handle.id, owner.id);
    }
}

void inspect_module(Run& run) {
    const Module module = run.pick<Module>();
    uint32_t count = 0;
    pgfx_entry_point_info info{};
    CALL(pgfx_get_entry_point_count, run.face(), module, run.maybe_null(&count));
    if (CALL(pgfx_get_entry_point_sized, run.face(), module, run.wild(0U), run.maybe_null(&info), sizeof info) &&
        info.stage != module.choice.stage) {
        throw Failure("an answer is wrong: a module's stage");
    }
}

} // namespace random_programs
