// Compute passes, in which each dispatch is a scope of its own.
#include "core/arguments.hpp"
#include "device/device.hpp"
#include "encoder/encoder.hpp"

#include <bit>

namespace pgfx::frontend {

uint64_t Encoder::begin_compute_pass(Frame& frame, const char* label) {
    return open(compute_pass, frame.budget, label, [&] {
        put(pgfx_cmd_begin_compute_pass{});
        put_push_constants();
    });
}

void Encoder::set_compute_pipeline(pgfx_compute_pipeline handle) {
    require_role(compute_pass);
    const auto& pipeline = hold<ComputePipeline>(handle);
    if (&pipeline != state_.pipeline) {
        put(pgfx_cmd_set_compute_pipeline{.pipeline = handle});
        state_.pipeline = &pipeline;
        state_.dirty |= dirty_groups | dirty_uses;
    }
}

// Direct dispatches with the same groups share one list of uses.
pgfx_scope Encoder::dispatch_scope(const Use* arguments) {
    if (arguments == nullptr && (state_.dirty & dirty_uses) == 0) {
        return state_.dispatch_scope;
    }
    dispatch_uses_.clear();
    for (uint32_t rest = state_.pipeline->group_mask; rest != 0; rest &= rest - 1) {
        const BindGroup& group = *state_.groups[std::countr_zero(rest)].group;
        require_no_hazard(group.compute_uses, "one dispatch");
        dispatch_uses_.add_checked(group.compute_uses, "one dispatch");
    }
    if (arguments != nullptr) {
        dispatch_uses_.add_checked({arguments, 1}, "one dispatch");
    }
    const std::span<const Use> uses = dispatch_uses_.uses();
    reserve_more(dispatch_scopes_, uses.size());
    if (arguments != nullptr) {
        add_uses({arguments, 1}); // This leaves `dirty_uses` set.
    } else {
        state_.dirty &= ~dirty_uses;
    }
    state_.dispatch_scope = {static_cast<uint32_t>(dispatch_scopes_.size()), static_cast<uint32_t>(uses.size())};
    dispatch_scopes_.insert(dispatch_scopes_.end(), uses.begin(), uses.end());
    mark_used();
    return state_.dispatch_scope;
}

void Encoder::dispatch(const pgfx_dispatch_arguments& arguments) {
    require_role(compute_pass);
    check_groups();
    const auto [x, y, z] = arguments;
    Checker(*device_.backend).require_limit(std::max({x, y, z}), Limit::workgroups, "a number of workgroups");
    if (x == 0 || y == 0 || z == 0) {
        return;
    }
    make_room(sizeof(pgfx_cmd_dispatch));
    reserve_more(recording_.scopes, 1);
    const pgfx_scope scope = dispatch_scope(nullptr);
    recording_.scopes.push_back(recording_.commands.size());
    ++recording_.work.dispatches;
    put(pgfx_cmd_dispatch{.scope = scope, .arguments = arguments});
}

void Encoder::dispatch_indirect(pgfx_buffer handle, uint64_t offset) {
    require_role(compute_pass);
    check_groups();
    auto& buffer = hold<Buffer>(handle);
    buffer.require_usage(PGFX_BUFFER_INDIRECT, "an indirect buffer");
    require_multiple(offset, 4, "the offset");
    buffer.require_inside(offset, sizeof(pgfx_dispatch_arguments));
    make_room(sizeof(pgfx_cmd_dispatch_indirect));
    reserve_more(recording_.scopes, 1);
    const Use arguments = buffer_use(buffer, PGFX_ACCESS_INDIRECT);
    const pgfx_scope scope = dispatch_scope(&arguments);
    recording_.scopes.push_back(recording_.commands.size());
    ++recording_.work.dispatches;
    put(pgfx_cmd_dispatch_indirect{.scope = scope, .buffer = handle, .offset = offset});
}

} // namespace pgfx::frontend

using namespace pgfx::frontend;

pgfx_result pgfx_begin_compute_pass_sized(pgfx_frame handle, const pgfx_compute_pass_desc* desc, size_t desc_size,
                                          pgfx_encoder* pass) {
    return frame_call("begin_compute_pass", handle, [&](Device& device, Frame& frame) {
        require_pointer(pass, "pass");
        Checker(*device.backend).require(PGFX_FEATURE_COMPUTE, "a compute pass");
        const char* label = desc != nullptr ? read_desc(desc, desc_size).label : nullptr;
        *pass = {device.frames.pass_encoder().begin_compute_pass(frame, label)};
    });
}

pgfx_result pgfx_set_compute_pipeline(pgfx_encoder pass, pgfx_compute_pipeline pipeline) {
    return encoder_call("set_compute_pipeline", pass,
                        [&](Encoder& encoder) { encoder.set_compute_pipeline(pipeline); });
}

pgfx_result pgfx_dispatch(pgfx_encoder pass, uint32_t x, uint32_t y, uint32_t z) {
    return encoder_call("dispatch", pass, [&](Encoder& encoder) { encoder.dispatch({x, y, z}); });
}

pgfx_result pgfx_dispatch_indirect(pgfx_encoder pass, pgfx_buffer buffer, uint64_t offset) {
    return encoder_call("dispatch_indirect", pass,
                        [&](Encoder& encoder) { encoder.dispatch_indirect(buffer, offset); });
}
