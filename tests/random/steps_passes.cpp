// Steps that begin and end passes and bundles.
#include "steps.hpp"

#include <polygfx/sdk/regions.hpp>

namespace random_programs {
namespace {

namespace sdk = pgfx::sdk;

struct Attachment {
    Texture texture;
    uint32_t level = 0;
    uint32_t layer = 0;
};

// The first level that has the target's size, or the number of levels.
uint32_t fitting_level(const pgfx_texture_desc& desc, const Target& target) {
    uint32_t level = 0;
    while (level < desc.levels && sdk::level_extent(desc, level) != sdk::Extent{target.width, target.height, 1}) {
        ++level;
    }
    return level;
}

void make_attachment(Run& run, const Target& target, pgfx_format format, uint32_t samples) {
    const uint32_t level = samples == 1 && target.width <= 16 ? run.dice.below(2) : 0;
    const bool has_mipmaps = level != 0 && can(format, PGFX_CAN_FILTER) && !sdk::has_depth(format);
    make_texture(run,
                 {.width = target.width << level,
                  .height = target.height << level,
                  .layers = samples == 1 ? run.dice.below(4) : 0,
                  .levels = level + 1,
                  .samples = samples,
                  .format = format,
                  .usage = PGFX_TEXTURE_ATTACHMENT | PGFX_TEXTURE_SAMPLED | (has_mipmaps ? PGFX_TEXTURE_MIPMAPS : 0) |
                           (format == PGFX_FORMAT_R32_UINT && samples == 1 ? PGFX_TEXTURE_STORAGE : 0)});
}

Attachment obtain_attachment(Run& run, const Target& target, pgfx_format format, uint32_t samples, uint64_t taken) {
    if (format == PGFX_FORMAT_NONE) {
        return {};
    }
    const auto fits = [&](const Texture& texture) {
        const pgfx_texture_desc& desc = texture.desc;
        const bool as_twin =
            (desc.usage & PGFX_TEXTURE_SRGB_VIEWS) != 0 && pgfx_describe_format(desc.format)->srgb_twin == format;
        return (desc.usage & PGFX_TEXTURE_ATTACHMENT) != 0 && (desc.format == format || as_twin) &&
               desc.samples == samples && fitting_level(desc, target) < desc.levels && texture.id != taken;
    };
    if (run.dice.one_in(12)) {
        const pgfx_format twin = pgfx_describe_format(format)->srgb_twin;
        make_attachment(run, target, twin != PGFX_FORMAT_NONE && run.dice.one_in(2) ? twin : format, samples);
    }
    const Texture texture = run.obtain<Texture>(fits, [&] { make_attachment(run, target, format, samples); });
    return {texture, fitting_level(texture.desc, target) % texture.desc.levels, run.dice.below(texture.desc.layers)};
}

pgfx_clear_color random_clear(Run& run, pgfx_format format) {
    pgfx_clear_color clear{};
    for (size_t channel = 0; channel < 4; ++channel) {
        if (scalar_type_of(format) != PGFX_SCALAR_FLOAT) {
            clear.u32[channel] = run.dice.below(4);
        } else {
            clear.f32[channel] = run.exact() ? run.dice.below(2) : run.dice.below(300) / 200.0F;
        }
    }
    return clear;
}

pgfx_load_op random_load(Run& run) {
    return run.dice.one_in(2) ? PGFX_LOAD_KEEP : run.dice.up_to(PGFX_LOAD_KEEP);
}

pgfx_store_op random_store(Run& run) {
    return run.dice.one_in(8) ? PGFX_STORE_DISCARD : run.dice.up_to(PGFX_STORE_KEEP);
}

// A mean is exact only of samples that are alike and were written as 0 or 1, as all in a multisampled texture are.
pgfx_color_attachment random_color(Run& run, const Target& target, pgfx_format format,
                                   const pgfx_color_attachment& other) {
    const Attachment color = obtain_attachment(run, target, format, target.samples, other.texture.id);
    const bool resolves = (target.samples > 1 && scalar_type_of(format) == PGFX_SCALAR_FLOAT) || run.mischief();
    const Attachment resolve =
        resolves && !run.dice.one_in(4) ? obtain_attachment(run, target, format, 1, other.resolve.id) : Attachment{};
    pgfx_color_attachment result{};
    if (format != PGFX_FORMAT_NONE) {
        result = {.level = color.level,
                  .layer = color.layer,
                  .format = color.texture.desc.format != format || run.dice.one_in(2) ? format : PGFX_FORMAT_NONE,
                  .load = random_load(run),
                  .store = random_store(run),
                  .clear = random_clear(run, color.texture.desc.format),
                  .resolve_level = resolve.level,
                  .resolve_layer = resolve.layer};
    }
    const pgfx_clear_color clear = result.clear;
    run.spoil(result);
    result.clear = run.exact() ? clear : result.clear;
    result.texture = color.texture;
    result.resolve = resolve.texture;
    return result;
}

pgfx_depth_attachment random_depth(Run& run, const Target& target, bool read_only) {
    const Attachment depth = obtain_attachment(run, target, target.depth, target.samples, 0);
    pgfx_depth_attachment result{.level = depth.level, .layer = depth.layer};
    if (target.depth != PGFX_FORMAT_NONE && !read_only) {
        result.load = random_load(run);
        result.store = random_store(run);
        result.has_clear = run.dice.one_in(2);
        result.clear = result.has_clear * run.dice.below(5) / 16.0F;
    }
    if (sdk::has_stencil(target.depth) && !read_only) {
        result.stencil_load = random_load(run);
        result.stencil_store = random_store(run);
        result.stencil_clear = run.dice.below(256);
    }
    result.read_only = read_only;
    result.stencil_read_only = read_only && sdk::has_stencil(target.depth);
    const float clear = result.clear;
    run.spoil(result);
    result.clear = run.exact() ? clear : result.clear;
    result.texture = depth.texture;
    return result;
}

Encoder random_encoder(Run& run, Encoder::Kind kind) {
    Encoder encoder{.kind = kind, .target = run.dice.below(run.plan.targets.size())};
    const auto only_reads = [&](const RenderPipeline& pipeline) {
        return pipeline.target == encoder.target && !pipeline.writes_depth_or_stencil;
    };
    encoder.read_only = run.plan.targets[encoder.target].depth != PGFX_FORMAT_NONE &&
                        run.dice.one_in(run.find<RenderPipeline>(only_reads) != nullptr ? 3 : 30);
    return encoder;
}

void close_scopes(Run& run, Encoder encoder) {
    if (encoder.query_open && !run.mischief() && CALL(pgfx_end_query, encoder)) {
        run.remembered(encoder)->query_open = false;
    }
    while (encoder.debug_groups-- != 0 && !run.mischief() && CALL(pgfx_pop_debug_group, encoder)) {
        --run.remembered(encoder)->debug_groups;
    }
}

} // namespace

void begin_render_pass(Run& run) {
    Encoder encoder = random_encoder(run, Encoder::Kind::render_pass);
    const Target& target = run.plan.targets[encoder.target];
    pgfx_render_pass_desc desc{};
    desc.colors[0] = random_color(run, target, target.colors[0], {});
    desc.colors[1] = random_color(run, target, target.colors[1], desc.colors[0]);
    desc.depth = random_depth(run, target, encoder.read_only);
    desc.label = run.label();
    const Frame frame = run.pick<Frame>();
    if (pgfx_encoder pass{}; CREATE(pgfx_begin_render_pass_sized, frame, desc, pass)) {
        encoder.frame = frame.id;
        run.add(encoder, pass.id, frame.owner, false);
    }
}

void begin_compute_pass(Run& run) {
    const pgfx_compute_pass_desc desc{run.label()};
    const Frame frame = run.pick<Frame>();
    if (pgfx_encoder pass{}; CREATE(pgfx_begin_compute_pass_sized, frame, desc, pass)) {
        run.add(Encoder{.kind = Encoder::Kind::compute_pass, .frame = frame.id}, pass.id, frame.owner, false);
    }
}

void begin_bundle(Run& run) {
    const Encoder encoder = random_encoder(run, Encoder::Kind::bundle);
    const Target& target = run.plan.targets[encoder.target];
    pgfx_render_bundle_desc desc{{target.colors[0], target.colors[1]},
                                 target.depth,
                                 target.samples,
                                 encoder.read_only,
                                 encoder.read_only && sdk::has_stencil(target.depth)};
    run.spoil(desc);
    desc.label = run.label();
    const Owner owner = run.face();
    if (pgfx_encoder handle{}; CREATE(pgfx_begin_render_bundle_sized, owner, desc, handle)) {
        run.add(encoder, handle.id, owner.id, false);
    }
}

void end_encoder(Run& run) {
    const Encoder encoder = run.encoder();
    close_scopes(run, encoder);
    pgfx_render_bundle bundle{};
    if ((encoder.kind == Encoder::Kind::bundle) == run.mischief()) {
        if (CALL(pgfx_end_pass, encoder) || run.last().error == "device_lost") {
            run.bury<Encoder>(encoder.id);
        }
    } else if (CALL(pgfx_end_render_bundle, encoder, run.maybe_null(&bundle))) {
        run.bury<Encoder>(encoder.id);
        run.add(Bundle{.target = encoder.target}, bundle.id, encoder.owner);
    }
}

void cancel_encoder(Run& run) {
    if (const Encoder encoder = run.encoder(); CALL(pgfx_cancel_encoder, encoder)) {
        run.bury<Encoder>(encoder.id);
    }
}

} // namespace random_programs
