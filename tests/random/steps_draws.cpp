// Steps inside a pass or a bundle.
#include "steps.hpp"

namespace random_programs {
namespace {

// What tame indices and arguments can reach.
constexpr uint64_t vertex_reach = (2 * most_tame_word + 1) * most_vertex_stride;
constexpr uint64_t index_reach = 2 * most_tame_word * sizeof(uint32_t);

// An offset that leaves `reach` bytes, or one that will be refused; or nothing.
std::optional<uint64_t> safe_offset(Run& run, const Buffer& buffer, uint64_t reach, uint32_t unit) {
    const uint64_t size = buffer.desc.size;
    const uint64_t roomy = run.dice.one_in(2) ? 0 : run.dice.below((size - std::min(size, reach)) / unit + 1) * unit;
    const uint64_t offset = run.wild(roomy);
    const bool safe = run.unrestrained() || buffer.id == 0 || offset > size || size - offset >= reach;
    return safe ? std::optional(offset) : std::nullopt;
}

template <class Pipeline>
Layout derive_layout(Run& run, const Pipeline& pipeline, uint32_t index) {
    Layout layout{.shape = pipeline.shapes[index], .entries = entries_of(pipeline.shapes[index].recipe)};
    for (pgfx_layout_entry& entry : layout.entries) {
        entry.dynamic = layout.shape.derived_for != 0 ? 0 : entry.dynamic;
    }
    const Owner owner = run.face();
    const uint32_t given = run.mischief() ? run.dice.one_of({3U, 4U, UINT32_MAX}) : index;
    pgfx_bind_group_layout handle{};
    bool accepted = false;
    if constexpr (std::is_same_v<Pipeline, RenderPipeline>) {
        accepted = CALL(pgfx_get_render_pipeline_layout, owner, pipeline, given, run.maybe_null(&handle));
    } else {
        accepted = CALL(pgfx_get_compute_pipeline_layout, owner, pipeline, given, run.maybe_null(&handle));
    }
    if (accepted) {
        run.add(layout, handle.id, owner.id);
    }
    layout.id = handle.id;
    return layout;
}

void set_group(Run& run, const Encoder& encoder, uint32_t index, const Group& group) {
    constexpr uint32_t alignment = PGFX_BUFFER_BINDING_ALIGNMENT;
    std::array<uint32_t, PGFX_MAX_DYNAMIC_OFFSETS + 1> offsets{};
    for (size_t slot = 0; slot < group.dynamic_room.size(); ++slot) {
        offsets[slot] = run.wild(run.dice.below(group.dynamic_room[slot] / alignment + 1) * alignment);
    }
    const uint32_t count = run.mischief() ? run.dice.below(offsets.size() + 1) : group.dynamic_room.size();
    CALL(pgfx_set_bind_group, encoder, run.wild(index), group, run.maybe_null(offsets.data()), count);
}

template <class Pipeline>
void set_groups(Run& run, const Encoder& encoder, const Pipeline& pipeline) {
    for (uint32_t index = 0; index < pipeline.shapes.size(); ++index) {
        const Shape shape = pipeline.shapes[index];
        if (shape.recipe == Recipe::none) {
            continue;
        }
        const auto make = [&] {
            const Layout* known = run.find<Layout>([&](const Layout& layout) { return layout.shape == shape; });
            make_group(run, known != nullptr ? Layout(*known) : derive_layout(run, pipeline, index));
        };
        if (run.dice.one_in(5)) {
            make();
        }
        set_group(run, encoder, index, run.obtain<Group>([&](const Group& one) { return one.shape == shape; }, make));
    }
}

void set_vertex_buffer(Run& run, const Encoder& encoder, uint32_t slot) {
    const Buffer buffer = obtain_buffer(run, PGFX_BUFFER_VERTEX, vertex_reach);
    if (const auto offset = safe_offset(run, buffer, vertex_reach, 4)) {
        CALL(pgfx_set_vertex_buffer, encoder, run.wild(slot), buffer, *offset);
    }
}

void set_index_buffer(Run& run, const Encoder& encoder) {
    const Buffer buffer = obtain_buffer(run, PGFX_BUFFER_INDEX, index_reach);
    const pgfx_index_format format = run.dice.up_to(PGFX_INDEX_UINT32);
    if (const auto offset = safe_offset(run, buffer, index_reach, format == PGFX_INDEX_UINT16 ? 2 : 4)) {
        CALL(pgfx_set_index_buffer, encoder, buffer, run.wild(format), *offset);
    }
}

void push_constants(Run& run, const Encoder& encoder) {
    const Range range = random_range(run, run.dice.one_in(4) ? PGFX_MAX_PUSH_CONSTANT_BYTES : 16, 4);
    CALL(pgfx_set_push_constants, encoder, range.offset, run.maybe_null(noise(run, Noise::any)), range.size);
}

// What is set stays set, so a change of pipeline often leaves the rest alone.
void prepare_draws(Run& run, const Encoder& encoder) {
    const auto fits = [&](const RenderPipeline& pipeline) {
        return pipeline.target == encoder.target && !(encoder.read_only && pipeline.writes_depth_or_stencil);
    };
    const auto make = [&] {
        if (!encoder.read_only || run.unrestrained()) {
            make_render_pipeline(run, encoder.target);
        }
    };
    const RenderPipeline pipeline = run.obtain<RenderPipeline>(fits, make);
    if (!CALL(pgfx_set_render_pipeline, encoder, pipeline)) {
        return;
    }
    if (!encoder.is_ready || run.dice.one_in(2)) {
        set_groups(run, encoder, pipeline);
    }
    if (!encoder.is_ready) {
        set_vertex_buffer(run, encoder, 0);
        set_vertex_buffer(run, encoder, 1);
        set_index_buffer(run, encoder);
    }
}

void prepare_dispatches(Run& run, const Encoder& encoder) {
    const ComputePipeline pipeline = run.obtain<ComputePipeline>({}, [&] { create_compute_pipeline(run); });
    if (CALL(pgfx_set_compute_pipeline, encoder, pipeline) && (!encoder.is_ready || run.dice.one_in(2))) {
        set_groups(run, encoder, pipeline);
    }
}

void note_readiness(Run& run, const Encoder& encoder) {
    if (Encoder* remembered = run.remembered(encoder)) {
        remembered->is_ready = !run.last().refused();
    }
}

void draw_indirect(Run& run, const Encoder& encoder) {
    const uint32_t count = run.dice.between(0, 3);
    const uint32_t stride = run.dice.one_of({0, 20, 32});
    const Buffer buffer = obtain_buffer(run, PGFX_BUFFER_INDIRECT, 96);
    const uint64_t offset = safe_offset(run, buffer, 96, 4).value_or(0);
    const uint32_t given_count = run.unrestrained() || buffer.desc.size < 400 ? run.wild(count) : count;
    if (run.dice.one_in(2)) {
        CALL(pgfx_draw_indirect, encoder, buffer, offset, given_count, run.wild(stride));
    } else {
        CALL(pgfx_draw_indexed_indirect, encoder, buffer, offset, given_count, run.wild(stride));
    }
}

// Nothing bounds a draw whose attributes are constant, so only the mock gets wild counts.
void draw_direct(Run& run, const Encoder& encoder) {
    Dice& dice = run.dice;
    const auto loosely = [&](uint32_t value) { return run.unrestrained() ? run.wild(value) : value; };
    const uint32_t count = loosely(dice.one_of({0, 2, 3, 3, 3, 4, 6, 7, 12}));
    const uint32_t instances = loosely(dice.one_of({0, 1, 1, 1, 1, 2, 3}));
    const uint32_t first = run.mischief() ? loosely(dice.below(2000)) : dice.below(4);
    const uint32_t first_instance = run.mischief() ? loosely(dice.below(2000)) : dice.below(4);
    if (dice.one_in(2)) {
        CALL(pgfx_draw, encoder, count, instances, first, first_instance);
    } else {
        const auto base = static_cast<int32_t>(loosely(dice.between(0, most_tame_word)));
        CALL(pgfx_draw_indexed, encoder, count, instances, first, base, first_instance);
    }
}

// On whole pixels, so that a covering triangle covers all of a pixel's samples or none.
void set_viewport(Run& run, const Encoder& encoder, const Target& target) {
    Dice& dice = run.dice;
    const auto side = [&](uint32_t size) { return static_cast<float>(dice.between(size / 2 + 1, size + 2)); };
    pgfx_viewport viewport{dice.below(4) - 1.0F, dice.below(4) - 1.0F, side(target.width), side(target.height)};
    if (dice.one_in(3)) {
        viewport.y += viewport.height;
        viewport.height = -viewport.height;
    }
    if (dice.one_in(4)) {
        viewport.has_depth_range = 1;
        viewport.max_depth = 0.5F;
    }
    if (!run.exact()) {
        run.spoil(viewport);
    }
    CALL(pgfx_set_viewport, encoder, run.maybe_null(&viewport));
}

} // namespace

void change_bindings(Run& run) {
    const Encoder encoder = run.encoder();
    const bool computes = (encoder.kind == Encoder::Kind::compute_pass) != run.mischief();
    switch (run.dice.below(computes ? 3 : 5)) {
    case 0:
        return computes ? prepare_dispatches(run, encoder) : prepare_draws(run, encoder);
    case 1:
        return push_constants(run, encoder);
    case 2:
        return set_group(run, encoder, 0,
                         run.pick<Group>([](const Group& group) { return group.shape == Shape{Recipe::uniforms}; }));
    case 3:
        return set_vertex_buffer(run, encoder, run.dice.below(2));
    default:
        return set_index_buffer(run, encoder);
    }
}

void change_state(Run& run) {
    const Encoder encoder = run.encoder();
    const Target& target = run.plan.targets[encoder.target];
    Dice& dice = run.dice;
    const auto start = [&](uint32_t size) { return static_cast<int32_t>(dice.below(size / 2 + 3)) - 1; };
    pgfx_rect scissor{start(target.width), start(target.height), dice.between(target.width / 2, target.width),
                      dice.between(0, target.height + 3)};
    std::array<float, 4> color{};
    switch (dice.below(4)) {
    case 0:
        return set_viewport(run, encoder, target);
    case 1:
        run.spoil(scissor);
        // With 4 samples, the scissor of Mesa 22's llvmpipe is half a pixel off.
        if (target.samples == 1 || !run.exact()) {
            CALL(pgfx_set_scissor, encoder, run.maybe_null(&scissor));
        }
        return;
    case 2:
        CALL(pgfx_set_stencil_reference, encoder, run.wild(dice.below(256)));
        return;
    default:
        std::ranges::generate(color, [&] { return static_cast<float>(dice.below(2)); });
        if (!run.exact()) {
            run.spoil(color);
        }
        CALL(pgfx_set_blend_constant, encoder, run.maybe_null(color.data()));
    }
}

void mark_encoder(Run& run) {
    const Encoder encoder = run.encoder();
    if (encoder.debug_groups > run.dice.below(2) || run.mischief()) {
        if (CALL(pgfx_pop_debug_group, encoder)) {
            --run.remembered(encoder)->debug_groups;
        }
    } else if (CALL(pgfx_push_debug_group, encoder, run.label())) {
        ++run.remembered(encoder)->debug_groups;
    }
}

void toggle_query(Run& run) {
    const Encoder encoder = run.encoder();
    const QuerySet set = run.obtain<QuerySet>([](const QuerySet& one) { return one.desc.kind != PGFX_QUERY_TIMESTAMP; },
                                              [&] { create_query_set(run); });
    const bool ends = encoder.query_open != run.mischief();
    if (ends ? CALL(pgfx_end_query, encoder)
             : CALL(pgfx_begin_query, encoder, set, run.wild(run.dice.below(set.desc.count)))) {
        run.remembered(encoder)->query_open = !ends;
    }
}

void draw(Run& run) {
    const Encoder encoder = run.encoder();
    if (!encoder.is_ready && !run.mischief()) {
        prepare_draws(run, encoder);
    }
    if (run.dice.one_in(4)) {
        draw_indirect(run, encoder);
    } else {
        draw_direct(run, encoder);
    }
    note_readiness(run, encoder);
}

void execute_bundle(Run& run) {
    const Encoder encoder = run.encoder();
    CALL(pgfx_execute_bundle, encoder,
         run.pick<Bundle>([&](const Bundle& one) { return one.target == encoder.target; }));
}

void dispatch(Run& run) {
    const Encoder encoder = run.encoder();
    if (!encoder.is_ready && !run.mischief()) {
        prepare_dispatches(run, encoder);
    }
    if (run.dice.one_in(4)) {
        const Buffer buffer = obtain_buffer(run, PGFX_BUFFER_INDIRECT, 12);
        CALL(pgfx_dispatch_indirect, encoder, buffer, safe_offset(run, buffer, 12, 4).value_or(0));
    } else {
        CALL(pgfx_dispatch, encoder, run.wild(run.dice.between(1, 4)), run.wild(run.dice.between(1, 2)), run.wild(1U));
    }
    note_readiness(run, encoder);
}

} // namespace random_programs
