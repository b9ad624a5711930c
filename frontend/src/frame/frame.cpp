#include "frame/frame.hpp"

#include "core/arguments.hpp"
#include "frame/zeroing.hpp"

namespace pgfx::frontend {
namespace {

// A step between passes has at most this many uses, and holds at most this many objects besides.
constexpr size_t most_per_step = 2;

// One frame that loads a scene must not pin that much memory for ever.
constexpr size_t most_idle_upload_bytes = size_t{64} << 20;

} // namespace

void Frame::open(uint64_t number, uint64_t cap, pgfx_stages stages) {
    number_ = number;
    stages_ = stages;
    work = {};
    budget.reset(cap);
    open_debug_groups_ = 0;
    clears_ = 0;
}

void Frame::retire() {
    if (uploads_.capacity() > most_idle_upload_bytes && uploads_.size() < uploads_.capacity() / 8) {
        uploads_ = {};
    }
    for (Track* track : {&main_, &after_pass_}) {
        track->commands.clear();
        track->steps.clear();
    }
    rewritten_.clear();
    uploads_.clear();
    uses_.clear();
    effects_.clear();
    held_.clear();
    surfaces_.clear();
    window_images_.clear();
}

size_t Frame::most_clears(std::span<const Use> uses) const {
    size_t count = 0;
    for (const Use& use : uses) {
        count += Zeroing::most_insertions(use, use.effect.resource->cleared_by_frame == number_);
    }
    return count;
}

// The main track always has room for the other one too, so that closing a pass can't fail. Likewise there is room for
// what `finish` may do, most of which is never touched.
void Frame::reserve(size_t command_bytes, uint64_t upload_bytes, size_t steps, size_t uses, size_t objects,
                    size_t clears) {
    clears += clears_;
    command_bytes += after_pass_.commands.size();
    main_.commands.reserve_more(command_bytes);
    rewritten_.reserve_more(main_.commands.size() + command_bytes + clears * Zeroing::most_insertion_bytes);
    reserve_more(main_.steps, steps + after_pass_.steps.size());
    uploads_.reserve_more(upload_room(upload_bytes));
    reserve_more(uses_, uses + most_per_step * clears);
    reserve_more(effects_, uses + most_per_step * clears);
    reserve_more(held_, objects);
}

void Frame::make_room_for_pass(const Recording& pass, size_t closing_bytes, std::span<const Use> uses, size_t objects) {
    reserve(pass.commands.size() + closing_bytes, pass.uploads.size(), 1, uses.size(), objects, most_clears(uses));
}

void Frame::make_room(size_t command_bytes, uint64_t upload_bytes, std::initializer_list<Use> uses, size_t steps) {
    budget.require(command_bytes + (upload_bytes != 0 ? upload_room(upload_bytes) : 0));
    reserve(2 * command_bytes, upload_bytes, 2 * steps, most_per_step * steps, 2 * most_per_step * steps,
            most_clears(uses));
    after_pass_.commands.reserve_more(command_bytes);
    reserve_more(after_pass_.steps, steps);
}

pgfx_upload Frame::upload(uint64_t size) {
    const size_t before = uploads_.size();
    const pgfx_upload upload = add_upload(uploads_, size);
    budget.spend(uploads_.size() - before);
    return upload;
}

// The pop is paid for with the push, so that a full frame can still be ended.
void Frame::push_debug_group(const char* name) {
    require_room_for_debug_group(open_debug_groups_);
    const size_t length = read_label(name).size();
    make_room(sizeof(pgfx_cmd_push_debug_group) + sizeof(pgfx_cmd_pop_debug_group), length + 1, {});
    const pgfx_upload text = upload(length + 1);
    std::memcpy(upload_data(text), name, length + 1);
    const auto command = stamped(pgfx_cmd_push_debug_group{.name = {text.offset, length}});
    add_step(bytes_of(command), {}, Placement::in_order, false);
    budget.spend(sizeof(pgfx_cmd_pop_debug_group));
    ++open_debug_groups_;
}

void Frame::pop_debug_group() {
    if (open_debug_groups_ == 0) {
        refuse(ErrorId::unbalanced_debug_group, "the frame has no open debug group");
    }
    const auto command = stamped(pgfx_cmd_pop_debug_group{});
    reserve(sizeof command, 0, 1, 0, 0, 0);
    budget.refund(sizeof command);
    add_step(bytes_of(command), {}, Placement::in_order, false);
    --open_debug_groups_;
}

void Frame::add_use(const Use& use) {
    uses_.emplace_back(use.listed).stages &= stages_;
    effects_.push_back(use.effect);
    clears_ += Zeroing::most_insertions(use, std::exchange(use.effect.resource->cleared_by_frame, number_) == number_);
    if (use.writes()) {
        use.effect.resource->written_by_frame = number_;
    }
}

void Frame::add_write(std::span<const std::byte> commands, std::initializer_list<Use> uses, Placement placement) {
    add_step(commands, uses, placement, true);
}

void Frame::add_step(std::span<const std::byte> commands, std::initializer_list<Use> uses, Placement placement,
                     bool is_write) {
    const pgfx_scope scope{static_cast<uint32_t>(uses_.size()), static_cast<uint32_t>(uses.size())};
    for (const Use& use : uses) {
        add_use(use);
        if (std::exchange(use.effect.resource->held_by_frame, number_) != number_) {
            hold(*use.effect.resource);
        }
    }
    const auto append = [&](Track& track) {
        const size_t begin = track.commands.size();
        track.commands.append(commands.data(), commands.size());
        if (scope.use_count != 0) {
            track.commands.at<ScopedCommand>(begin).scope = scope;
        }
        track.steps.push_back({begin, track.commands.size(), scope, is_write});
        budget.spend(commands.size());
    };
    if (placement != Placement::after_pass) {
        append(main_);
    }
    if (placement != Placement::in_order) {
        append(after_pass_);
    }
}

void Frame::add_pass(const Recording& pass, std::span<const Use> uses, std::span<Ref<Object>> held) {
    const size_t begin = main_.commands.size();
    const pgfx_scope scope{static_cast<uint32_t>(uses_.size()), static_cast<uint32_t>(uses.size())};
    pass.copy_to(main_.commands, uploads_, scope.first_use);
    main_.steps.push_back({begin, main_.commands.size(), scope, false});
    work += pass.work;
    ++work.passes;
    for (const Use& use : uses) {
        add_use(use);
    }
    for (Ref<Object>& object : held) {
        held_.push_back(std::move(object));
    }
}

void Frame::make_room_for_window() {
    reserve(0, 0, 0, 0, 2, 1);
    reserve_more(surfaces_, 1);
    reserve_more(window_images_, 1);
}

void Frame::add_window(Object& surface, Texture& image) {
    hold(surface);
    hold(image);
    image.held_by_frame = number_;
    image.cleared_by_frame = number_;
    ++clears_;
    surfaces_.emplace_back(surface);
    window_images_.push_back(&image);
}

void Frame::close_pass() {
    const size_t base = main_.commands.size();
    main_.commands.append(after_pass_.commands.data(), after_pass_.commands.size());
    for (const Step& step : after_pass_.steps) {
        main_.steps.push_back({base + step.begin, base + step.end, step.scope, step.is_write});
    }
    after_pass_.commands.clear();
    after_pass_.steps.clear();
}

pgfx_command_list Frame::finish(bool cancelled) noexcept {
    const ByteBuffer& commands = Zeroing(*this).run(cancelled);
    return {commands.data(), commands.size(), uploads_.data(), uploads_.size(), uses_.data(), uses_.size()};
}

} // namespace pgfx::frontend
