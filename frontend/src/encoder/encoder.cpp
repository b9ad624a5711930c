// What passes and bundles share: their beginning and end, their memory, their objects and their debug groups.
#include "encoder/encoder.hpp"

#include "core/arguments.hpp"
#include "core/text.hpp"
#include "device/device.hpp"

namespace pgfx::frontend {
namespace {

constexpr size_t most_grant = size_t{64} << 10;

const char* role_name(Encoder::Role role) {
    return role == Encoder::render_pass ? "render pass" : role == Encoder::compute_pass ? "compute pass" : "bundle";
}

void forget_bundle_encoder(Device& device, const Encoder& encoder) {
    const DeviceLock lock(device.mutex);
    std::erase_if(device.bundle_encoders, [&](const std::unique_ptr<Encoder>& open) { return open.get() == &encoder; });
}

// For the calls that end an encoder, which need the device as well.
template <class Body>
pgfx_result closing_call(const char* call, pgfx_encoder handle, const Body& body) {
    return encoder_call(call, handle, [&](Encoder& encoder) {
        const DeviceCall visit(encoder.device().handle, Kind::device);
        body(visit.device(), encoder);
    });
}

} // namespace

std::string Encoder::name() const {
    return label_.empty() ? fmt::format("the {}", role_name(role_))
                          : fmt::format("the {} {}", role_name(role_), quote(label_));
}

void Encoder::refuse_role() const {
    refuse(ErrorId::wrong_encoder, "it has no place in {}", name());
}

void Encoder::reset(Role role, Budget& budget) {
    role_ = role;
    state_ = {};
    state_.filterable_formats = device_.backend->formats_with(PGFX_CAN_FILTER);
    state_.atomic_formats = device_.backend->formats_with(PGFX_CAN_ATOMIC);
    owner_ = DeviceVisit::caller();
    budget_ = &budget;
    note_recorder();
}

void Encoder::open_label(const char* label) {
    label_ = read_label(label);
    if (role_ == bundle) {
        return;
    }
    prepay(sizeof(pgfx_command));
    if (!label_.empty()) {
        put_debug_group(label);
    }
}

// The budget is taken in pieces, small enough to leave a write in the open pass nearly all that the cap allows.
void Encoder::grow(size_t bytes) {
    const size_t end = recording_.commands.size() + bytes;
    if (end > granted_) {
        budget_->require(end - granted_);
    }
    recording_.commands.reserve_more(bytes);
    if (end > granted_) {
        const size_t piece = std::min<uint64_t>({most_grant, budget_->cap() / 64, budget_->left() / 2});
        const size_t grant = std::max(end - granted_, piece);
        budget_->spend(grant);
        granted_ += grant;
    }
    room_end_ = std::min(granted_, recording_.commands.capacity());
}

// So that what is open can be closed even when the frame is full.
void Encoder::prepay(size_t bytes) {
    budget_->require(bytes);
    budget_->spend(bytes);
    prepaid_ += bytes;
}

uint32_t Encoder::hold_new(uint64_t id, Kind kind) {
    Ref<Object> object = device_.objects.find(id, kind, owner_);
    reserve_more(held_, 1);
    reserve_more(noted_, 1);
    const auto index = static_cast<uint32_t>(held_.size());
    held_indices_.insert(id, index);
    held_.push_back(std::move(object));
    noted_.push_back(0);
    return index;
}

// A compute pass is not a scope. Its uses are kept only to order writes and reads against it.
void Encoder::add_uses(std::span<const Use> uses) {
    const std::lock_guard lock(uses_mutex_);
    if (role_ == compute_pass) {
        uses_.add(uses);
    } else {
        uses_.add_checked(uses, role_ == bundle ? "one bundle" : "one render pass");
    }
    state_.dirty |= dirty_uses;
}

void Encoder::add_buffer_use(uint32_t index, pgfx_access access) {
    if ((noted_[index] & access) == 0) {
        const Use use = buffer_use(held<Buffer>(index), access);
        add_uses({&use, 1});
        noted_[index] |= access;
    }
}

bool Encoder::has_used(const Resource& resource) const {
    const std::lock_guard lock(uses_mutex_);
    return uses_.first_use(resource) < used_count_.load(std::memory_order_relaxed);
}

bool Encoder::writes(const Resource& resource) const {
    const std::lock_guard lock(uses_mutex_);
    return uses_.writes(resource);
}

void Encoder::put_debug_group(const char* name) {
    const size_t length = read_label(name).size();
    const size_t upload = upload_room(length + 1);
    make_room(sizeof(pgfx_cmd_push_debug_group));
    recording_.uploads.reserve_more(upload);
    reserve_more(recording_.names, 1);
    budget_->require(upload + sizeof(pgfx_cmd_pop_debug_group));
    prepay(sizeof(pgfx_cmd_pop_debug_group));
    budget_->spend(upload);
    upload_spent_ += upload;
    recording_.names.push_back(recording_.commands.size());
    put(pgfx_cmd_push_debug_group{.name = add_text(recording_.uploads, name, length)});
}

void Encoder::push_debug_group(const char* name) {
    require_pointer(name, "name");
    require_room_for_debug_group(state_.open_debug_groups);
    put_debug_group(name);
    ++state_.open_debug_groups;
}

void Encoder::pop_debug_group() {
    if (state_.open_debug_groups == 0) {
        refuse(ErrorId::unbalanced_debug_group, "{} has no open debug group", name());
    }
    put_prepaid(pgfx_cmd_pop_debug_group{});
    --state_.open_debug_groups;
}

void Encoder::require_balanced() const {
    if (state_.open_debug_groups != 0) {
        refuse(ErrorId::unbalanced_debug_group, "{} has {} open debug groups", name(), state_.open_debug_groups);
    }
    if (state_.open_query.set.id != 0) {
        refuse(ErrorId::unbalanced_query, "query {} is still open in {}", state_.open_query.query, name());
    }
}

void Encoder::finish_pass(Frame& frame) {
    require_balanced();
    const std::span<const Use> uses = role_ == render_pass ? uses_.uses() : dispatch_scopes_;
    const size_t closing_bytes = prepaid_;
    recording_.commands.reserve_more(closing_bytes);
    frame.make_room_for_pass(recording_, closing_bytes, uses, held_.size());
    if (role_ == render_pass) {
        recording_.commands.at<ScopedCommand>(recording_.scopes[0]).scope.use_count =
            static_cast<uint32_t>(uses.size());
        put_prepaid(pgfx_cmd_end_render_pass{});
    } else {
        put_prepaid(pgfx_cmd_end_compute_pass{});
    }
    if (!label_.empty()) {
        put_prepaid(pgfx_cmd_pop_debug_group{});
    }
    frame.add_pass(recording_, uses, held_);
    budget_->refund(granted_ - recording_.commands.size());
    close();
}

void Encoder::cancel() noexcept {
    budget_->refund(granted_ + prepaid_ + upload_spent_);
    close();
}

void Encoder::close() noexcept {
    entry_.close();
    recording_.clear();
    room_end_ = granted_ = prepaid_ = upload_spent_ = 0;
    held_.clear();
    noted_.clear();
    held_indices_.clear();
    uses_.clear();
    used_count_.store(0, std::memory_order_relaxed);
    dispatch_scopes_.clear();
}

} // namespace pgfx::frontend

using namespace pgfx::frontend;

pgfx_result pgfx_end_pass(pgfx_encoder pass) {
    return closing_call("end_pass", pass, [&](Device& device, const Encoder& encoder) {
        encoder.require_role(Encoder::render_pass | Encoder::compute_pass);
        const DeviceLock lock(device.mutex);
        device.frames.close_pass(device.backend->lost());
        device.backend->require_alive();
    });
}

pgfx_result pgfx_end_render_bundle(pgfx_encoder handle, pgfx_render_bundle* created) {
    Encoder* encoder = peek_encoder(handle.id);
    if (encoder == nullptr) {
        return guarded("end_render_bundle", [&] { refuse_encoder(handle.id); });
    }
    return device_call("end_render_bundle", {encoder->device().handle}, [&](Device& device) {
        require_pointer(created, "created");
        encoder->require_role(Encoder::bundle);
        const Ref<RenderBundle> bundle = encoder->finish_bundle();
        forget_bundle_encoder(device, *encoder);
        device.objects.publish(*bundle);
        *created = {bundle->id};
    });
}

pgfx_result pgfx_cancel_encoder(pgfx_encoder handle) {
    return closing_call("cancel_encoder", handle, [&](Device& device, const Encoder& encoder) {
        if (encoder.role() == Encoder::bundle) {
            forget_bundle_encoder(device, encoder);
            return;
        }
        const DeviceLock lock(device.mutex);
        device.frames.close_pass(true);
    });
}

pgfx_result pgfx_push_debug_group(pgfx_encoder handle, const char* name) {
    return encoder_call("push_debug_group", handle, [&](Encoder& encoder) { encoder.push_debug_group(name); });
}

pgfx_result pgfx_pop_debug_group(pgfx_encoder handle) {
    return encoder_call("pop_debug_group", handle, [](Encoder& encoder) { encoder.pop_debug_group(); });
}
