#include "pipeline/fragment_routine.hpp"

#include "pipeline/color_output.hpp"
#include "pipeline/fragment_inputs.hpp"

namespace pgfx::software {
namespace {

using namespace jit;
using ir::BuiltIn;

// Throughout, a lane's coverage has bit 4 * sample.
class FragmentEmitter {
public:
    FragmentEmitter(const StageSource& source, const FragmentPlan& plan, Value job)
        : builder_(job.builder()), source_(source), summary_(source.summary()), plan_(plan), job_(job),
          state_(PGFX_LOAD_FIELD(pointer, job, FragmentJob, state)),
          environment_(enter_draw(source, PGFX_LOAD_FIELD(pointer, state_, DrawState, bindings),
                                  PGFX_LOAD_FIELD(pointer, state_, DrawState, push_constants))),
          io_(summary_, plan, job) {
        environment_.has_helpers = summary_.takes_derivatives || summary_.reads_helper_flag;
    }

    void emit() {
        const Value count = PGFX_LOAD_FIELD(i32, job_, FragmentJob, count);
        const Value single_pixels = not_equal(PGFX_LOAD_FIELD(i32, job_, FragmentJob, single_pixels), 0);
        Value step = builder_.constant(i32, quads_per_packet);
        if (plan_.packs_pixels) {
            step = select(single_pixels, lane_count, step);
        }
        const Variable first(builder_.constant(i32, 0));
        builder_.while_loop([&] { return first.get() < count; },
                            [&] {
                                places_ = PGFX_LOAD_FIELD(pointer, job_, FragmentJob, places) + first.get() * 4;
                                ids_ = PGFX_LOAD_FIELD(pointer, job_, FragmentJob, ids) + first.get() * 4;
                                if (plan_.packs_pixels) {
                                    emit_quads_or_pixels(single_pixels);
                                } else {
                                    emit_quads();
                                }
                                first.set(first.get() + step);
                            });
    }

private:
    // Such a shader never reads its coverage, so a single pixel need only count as covered.
    void emit_quads_or_pixels(Value single_pixels) {
        const Variable coverage(builder_, i32_lanes);
        const auto prepare = [&](bool pixels) {
            coverage.set(pixels ? builder_.constant(i32_lanes, 1)
                                : FragmentPacket::quad_coverage(places_, plan_.samples));
            io_.prepare(FragmentPacket(job_, places_, ids_, pixels), coverage.get(), {});
        };
        builder_.if_then(single_pixels, [&] { prepare(true); }, [&] { prepare(false); });
        const ColorOutput colors(plan_, run_shader(coverage.get()), job_);
        builder_.if_then(
            single_pixels, [&] { colors.write_pixels(places_); },
            [&] { colors.write_quads(places_, FragmentPacket::quad_coverage(places_, plan_.samples)); });
    }

    void emit_quads() {
        FragmentPacket packet(job_, places_, ids_, false);
        Value coverage = FragmentPacket::quad_coverage(places_, plan_.samples);
        const bool clips = ir::Summary::extent(plan_.varyings.ports, BuiltIn::clip_distance) != 0;
        if (clips) {
            coverage = io_.clip(packet, coverage);
        }
        if (plan_.runs_tests && summary_.early_fragment_tests) {
            coverage = run_tests(coverage, {});
        }
        const auto shade_if_covered = [&](Value covered, Value sample) {
            builder_.if_then(any(not_equal(covered, 0)), [&] { shade_quads(packet, covered, sample); });
        };
        if (summary_.per_sample && plan_.samples > 1) {
            builder_.for_range(0, builder_.constant(i32, plan_.samples), 1,
                               [&](Value sample) { shade_if_covered(coverage & (1 << sample * 4), sample); });
        } else if (clips) {
            shade_if_covered(coverage, {});
        } else {
            shade_quads(packet, coverage, {});
        }
    }

    void shade_quads(const FragmentPacket& packet, Value coverage, Value sample) {
        io_.prepare(packet, coverage, sample);
        const ShaderOutputs shaded = run_shader(coverage);
        coverage = surviving_coverage(shaded, coverage);
        if (plan_.runs_tests && !summary_.early_fragment_tests) {
            coverage = run_tests(coverage, shaded.built_in(BuiltIn::frag_depth, 0));
        }
        ColorOutput(plan_, shaded, job_).write_quads(places_, coverage);
    }

    ShaderOutputs run_shader(Value coverage) {
        environment_.active = not_equal(coverage, 0);
        return emit_shader(builder_, source_.shader, environment_, io_);
    }

    Value surviving_coverage(const ShaderOutputs& shaded, Value coverage) {
        if (summary_.discards) {
            coverage = select(shaded.surviving, coverage, 0);
        }
        if (const Value output = shaded.built_in(BuiltIn::sample_mask, 0); !output.empty()) {
            const Value mask = lanes_or(builder_, output, i32_lanes, 0);
            coverage = coverage & ((mask & 1) | (mask & 2) << 3 | (mask & 4) << 6 | (mask & 8) << 9);
        }
        if (plan_.alpha_to_coverage) {
            const Value alpha = clamp(lanes_or(builder_, shaded.slot(3), f32_lanes, 1), 0.0F, 1.0F);
            coverage = coverage & ((1 << round_to_int(alpha * static_cast<float>(plan_.samples)) * 4) - 1);
        }
        return coverage;
    }

    // The rasteriser's own tests are called, on a copy of the packet's places.
    Value run_tests(Value coverage, Value depth) {
        const Value places = builder_.stack_memory(4 * quads_per_packet);
        Value packed = load(i32.times(quads_per_packet), places_) & ((1U << coverage_shift) - 1);
        for (int pixel = 0; pixel < 4; ++pixel) {
            const std::array<int, quads_per_packet> lanes = {pixel, 4 + pixel, 8 + pixel, 12 + pixel};
            packed = packed | shuffle(coverage, lanes) << (coverage_shift + pixel);
        }
        store(packed, places);
        Value depths = builder_.constant(pointer, 0);
        if (!depth.empty()) {
            depths = builder_.stack_memory(4 * lane_count);
            store(broadcast(depth), depths);
        }
        const auto call = [&] {
            builder_.call(PGFX_LOAD_FIELD(pointer, job_, FragmentJob, late_tests), none, {job_, places, ids_, depths});
        };
        if (plan_.has_tests) {
            call();
        } else {
            builder_.if_rarely(not_equal(PGFX_LOAD_FIELD(i64, state_, DrawState, samples_passed), 0), call);
        }
        return FragmentPacket::quad_coverage(places, plan_.samples);
    }

    Builder& builder_;
    const StageSource& source_;
    const ir::Summary& summary_;
    const FragmentPlan& plan_;
    Value job_;
    Value state_;
    ShaderEnvironment environment_;
    FragmentIo io_;
    Value places_; // This and the next: of the current packet.
    Value ids_;
};

} // namespace

void emit_fragment_routine(Builder& builder, const StageSource& source, const FragmentPlan& plan) {
    builder.function(source.key.kind(), none, {pointer},
                     [&](std::span<const Value> arguments) { FragmentEmitter(source, plan, arguments[0]).emit(); });
}

} // namespace pgfx::software
