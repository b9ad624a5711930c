#include "pipeline/fragment_routine.hpp"

#include "jit/lane_memory.hpp"
#include "pipeline/color_output.hpp"
#include "pipeline/fragment_inputs.hpp"

#include <bit>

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
        const bool clips = ir::Summary::extent(plan_.varyings.ports, BuiltIn::clip_distance) != 0;
        if (clips || summary_.per_sample || summary_.interpolates_explicitly) {
            io_.use_memory(builder_.stack_memory(io_.packet_bytes()));
            builder_.for_range(0, count, quads_per_packet, [&](Value first) {
                enter_packet(first);
                shade_sample_by_sample(clips);
            });
        } else {
            emit_in_two_phases(count);
        }
    }

private:
    // Several packets are interpolated, and then shaded. Interpolation is one long chain of loads and a division, and
    // only in a short loop of its own does the processor overlap one packet's with the next one's.
    void emit_in_two_phases(Value count) {
        constexpr size_t budget = 8192;
        const size_t packets = std::clamp<size_t>(budget / std::max<size_t>(io_.packet_bytes(), 1), 1, 8);
        const Value memory = builder_.stack_memory(packets * io_.packet_bytes());
        Value shift = builder_.constant(i32, std::countr_zero(quads_per_packet));
        if (plan_.packs_pixels) {
            single_pixels_ = not_equal(PGFX_LOAD_FIELD(i32, job_, FragmentJob, single_pixels), 0);
            shift = select(single_pixels_, std::countr_zero(lane_count), shift);
        }
        const Value packet_count = ((count - 1) >> shift) + 1;
        builder_.for_range(0, packet_count, packets, [&](Value first) {
            const auto for_each_packet = [&](const std::function<void()>& body) {
                builder_.for_range(0, min(packet_count - first, packets), 1, [&](Value packet) {
                    enter_packet((first + packet) << shift);
                    io_.use_memory(memory + packet * io_.packet_bytes());
                    body();
                });
            };
            by_kind([&](bool pixels) {
                for_each_packet([&] { io_.prepare(FragmentPacket(job_, places_, ids_, pixels), quad_coverage(), {}); });
            });
            for_each_packet([&] { shade(packet_coverage()); });
        });
    }

    void shade_sample_by_sample(bool clips) {
        FragmentPacket packet(job_, places_, ids_, false);
        Value coverage = clips ? io_.clip(packet, quad_coverage()) : quad_coverage();
        if (plan_.runs_tests && summary_.early_fragment_tests) {
            coverage = run_tests(coverage, {});
        }
        const auto shade_if_covered = [&](Value covered, Value sample) {
            builder_.if_then(any(not_equal(covered, 0)), [&] {
                io_.prepare(packet, covered, sample);
                shade(covered);
            });
        };
        if (summary_.per_sample && plan_.samples > 1) {
            builder_.for_range(0, builder_.constant(i32, plan_.samples), 1,
                               [&](Value sample) { shade_if_covered(coverage & (1 << sample * 4), sample); });
        } else {
            shade_if_covered(coverage, {});
        }
    }

    void enter_packet(Value first_fragment) {
        places_ = PGFX_LOAD_FIELD(pointer, job_, FragmentJob, places) + first_fragment * 4;
        ids_ = PGFX_LOAD_FIELD(pointer, job_, FragmentJob, ids) + first_fragment * 4;
    }

    // Emits code for quads, and for single pixels if the routine takes them.
    void by_kind(const std::function<void(bool pixels)>& emit) {
        if (plan_.packs_pixels) {
            builder_.if_then(single_pixels_, [&] { emit(true); }, [&] { emit(false); });
        } else {
            emit(false);
        }
    }

    Value quad_coverage() const { return FragmentPacket::quad_coverage(places_, plan_.samples); }

    // A shader that takes single pixels never reads its coverage, so for those any that is not empty will do.
    Value packet_coverage() const {
        return plan_.packs_pixels ? quad_coverage() | resize(single_pixels_, Scalar::i32) : quad_coverage();
    }

    void shade(Value coverage) {
        const ShaderOutputs shaded = run_shader(coverage);
        coverage = surviving_coverage(shaded, coverage);
        if (plan_.runs_tests && !summary_.early_fragment_tests) {
            coverage = run_tests(coverage, shaded.built_in(BuiltIn::frag_depth, 0));
        }
        const ColorOutput colors(plan_, shaded, job_);
        by_kind([&](bool pixels) { pixels ? colors.write_pixels(places_) : colors.write_quads(places_, coverage); });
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
        const Value depths = depth.empty() ? builder_.constant(pointer, 0) : spill(depth);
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
    Value single_pixels_;
    Value places_; // This and the next: of the current packet.
    Value ids_;
};

} // namespace

void emit_fragment_routine(Builder& builder, const StageSource& source, const FragmentPlan& plan) {
    builder.function(source.key.kind(), none, {pointer},
                     [&](std::span<const Value> arguments) { FragmentEmitter(source, plan, arguments[0]).emit(); });
}

} // namespace pgfx::software
