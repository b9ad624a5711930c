// Render bundles: making them, running them, and the stand-in that copies them into a pass.
#include "core/arguments.hpp"
#include "core/formats.hpp"
#include "encoder/encoder.hpp"
#include "objects/creation.hpp"
#include "objects/render_state.hpp"

namespace pgfx::frontend {
namespace {

Targets resolve_targets(const Checker& checker, const pgfx_render_bundle_desc& desc) {
    Targets targets{.depth = desc.depth, .samples = desc.samples};
    resolve_samples(targets.samples);
    for (uint32_t index = 0; index < PGFX_MAX_COLOR_TARGETS; ++index) {
        targets.colors[index] = desc.colors[index];
        if (desc.colors[index] != PGFX_FORMAT_NONE) {
            require_target_format(checker, desc.colors[index], PGFX_ASPECT_COLOR, targets.samples);
        }
    }
    if (desc.depth != PGFX_FORMAT_NONE) {
        require_target_format(checker, desc.depth, PGFX_ASPECT_DEPTH, targets.samples);
    } else if (is_zero(desc.colors)) {
        refuse(ErrorId::no_attachments, "the bundle has no colour or depth format");
    }
    return targets;
}

} // namespace

uint64_t Encoder::begin_bundle(const pgfx_render_bundle_desc& desc) {
    const Targets targets = resolve_targets(Checker(*device_.backend), desc);
    bundle_budget_.reset(device_.frame_bytes);
    return open(bundle, bundle_budget_, desc.label, [&] {
        state_.targets = targets;
        state_.depth_read_only = desc.depth_read_only != 0;
        state_.stencil_read_only = desc.stencil_read_only != 0;
        put_push_constants();
    });
}

Ref<RenderBundle> Encoder::finish_bundle() {
    require_balanced();
    device_.backend->require_alive();
    Ref<RenderBundle> made = device_.objects.make<RenderBundle>(label_.c_str(), owner_);
    made->targets = state_.targets;
    made->desc = {.depth = state_.targets.depth,
                  .samples = state_.targets.samples,
                  .depth_read_only = state_.depth_read_only,
                  .stencil_read_only = state_.stencil_read_only,
                  .label = made->label_or_null()};
    std::ranges::copy(state_.targets.colors, made->desc.colors);
    for (const Use& use : uses_.uses()) {
        made->uses.push_back(use);
        made->listed_uses.push_back(use.listed);
    }
    const Checker checker = checker_for(device_, *made);
    made->needs.features = PGFX_FEATURE_DRAW;
    made->needs.formats_for(PGFX_CAN_FILTER) = state_.filtered;
    made->needs.formats_for(PGFX_CAN_ATOMIC) = state_.used_atomically;
    checker.require_all(made->needs);
    resolve_targets(checker, made->desc);
    made->bytes = recording_.commands.size() + recording_.uploads.size();
    made->storage = Storage::commands;

    std::swap(made->recording, recording_);
    try {
        DeviceLock lock(device_.mutex);
        make_room_in_budget(device_, lock, made->bytes, 0);
        device_.memory.charge(*made);
        create_in_backend(device_, *made);
    } catch (...) {
        std::swap(made->recording, recording_);
        throw;
    }
    made->held = std::move(held_);
    return made;
}

void Encoder::execute_bundle(pgfx_render_bundle handle) {
    require_role(render_pass);
    const uint32_t place = hold(handle.id, Kind::render_bundle);
    const auto& executed = held<RenderBundle>(place);
    check_targets(executed, executed.targets, executed.desc.depth_read_only == 0, executed.desc.stencil_read_only == 0);

    const Recording& body = executed.recording;
    const bool copied = !executed.in_backend;
    const size_t upload = copied && body.uploads.size() != 0 ? upload_room(body.uploads.size()) : 0;
    make_room(copied ? body.commands.size() : sizeof(pgfx_cmd_execute_bundle));
    budget_->require(upload);
    recording_.uploads.reserve_more(upload);
    reserve_more(recording_.names, body.names.size());
    if (noted_[place] == 0) {
        add_uses(executed.uses);
        noted_[place] = 1;
    }

    mark_used();
    recover_push_constants();
    if (copied) {
        for (const size_t offset : body.names) {
            recording_.names.push_back(recording_.commands.size() + offset);
        }
        body.copy_to(recording_.commands, recording_.uploads, 0);
        budget_->spend(upload);
        upload_spent_ += upload;
    } else {
        put(pgfx_cmd_execute_bundle{.bundle = handle});
    }
    state_.push_constants_known_to = recording_.commands.size();
    state_.dirty |= dirty_bundle;
    recording_.work += body.work;
}

void Encoder::recover_push_constants() {
    const ByteBuffer& commands = recording_.commands;
    size_t& position = state_.push_constants_known_to;
    for (; position < commands.size(); position += commands.at<pgfx_command>(position).size) {
        if (commands.at<pgfx_command>(position).opcode == PGFX_OP_SET_PUSH_CONSTANTS) {
            const auto& command = commands.at<pgfx_cmd_set_push_constants>(position);
            std::memcpy(state_.push_constants.data() + command.offset, commands.data() + position + sizeof command,
                        command.size);
        }
    }
}

// Only when a draw follows, so that bundles in a row cost nothing between them.
void Encoder::restore_state() {
    put(pgfx_cmd_set_render_pipeline{.pipeline = {state_.pipeline->id}});
    for (uint32_t index = 0; index < PGFX_MAX_BIND_GROUPS; ++index) {
        if (state_.groups[index].group != nullptr) {
            put_group(index);
        }
    }
    for (uint32_t slot = 0; slot < PGFX_MAX_VERTEX_BUFFERS; ++slot) {
        if (state_.vertex_buffers[slot].buffer != nullptr) {
            put_vertex_buffer(slot);
        }
    }
    if (state_.index_buffer.buffer != nullptr) {
        put_index_buffer();
    }
    recover_push_constants();
    put_push_constants();
}

} // namespace pgfx::frontend

using namespace pgfx::frontend;

pgfx_result pgfx_begin_render_bundle_sized(pgfx_device handle, const pgfx_render_bundle_desc* desc, size_t desc_size,
                                           pgfx_encoder* encoder) {
    return device_call("begin_render_bundle", handle, [&](Device& device) {
        require_pointer(encoder, "encoder");
        device.backend->require_alive();
        Checker(*device.backend).require(PGFX_FEATURE_DRAW, "a render bundle");
        auto opened = std::make_unique<Encoder>(device);
        const uint64_t id = opened->begin_bundle(read_desc(desc, desc_size));
        const DeviceLock lock(device.mutex);
        device.bundle_encoders.push_back(std::move(opened));
        *encoder = {id};
    });
}

pgfx_result pgfx_execute_bundle(pgfx_encoder pass, pgfx_render_bundle bundle) {
    return encoder_call("execute_bundle", pass, [&](Encoder& encoder) { encoder.execute_bundle(bundle); });
}
