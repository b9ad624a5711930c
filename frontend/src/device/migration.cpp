#include "device/migration.hpp"

#include "core/text.hpp"
#include "device/content_mover.hpp"
#include "frame/mipmap_drawer.hpp"
#include "frame/recovery_copies.hpp"
#include "frame/writes.hpp"
#include "objects/creation.hpp"
#include "objects/surface.hpp"

#include <ranges>

namespace pgfx::frontend {
namespace {

constexpr size_t most_kept_changes = 64;

template <class T, class Visit>
void for_each(const std::vector<Ref<Object>>& objects, const Visit& visit) {
    for (const Ref<Object>& object : objects) {
        if (kind_of(object->id) == T::kind && !object->internal) {
            explained([&] { return object->name(); }, [&] { visit(static_cast<T&>(*object)); });
        }
    }
}

template <class Visit>
void for_each_resource(const std::vector<Ref<Object>>& objects, const Visit& visit) {
    for_each<Buffer>(objects, visit);
    for_each<Texture>(objects, visit);
    for_each<QuerySet>(objects, visit);
}

uint64_t new_copy_bytes(const Device& device, const std::vector<Ref<Object>>& objects) {
    uint64_t bytes = 0;
    const auto add = [&](const auto& resource) { bytes += copy_growth_in_move(device, resource); };
    for_each<Buffer>(objects, add);
    for_each<Texture>(objects, add);
    return bytes;
}

} // namespace

Migration::Migration(Device& device) : device_(device) {
    device.frames.drain();
    device.mipmap_drawer->clear();
    device.collect_locked();
    objects_ = device.objects.snapshot();
    rebuilt_.reserve(objects_.size());
}

void Migration::check_needs(const Backend& next) const {
    for (const Ref<Object>& object : objects_) {
        explained([&] { return object->name(); }, [&] { Checker(next).require_all(object->needs); });
    }
}

void Migration::rebuild(Backend& next) {
    for (const Ref<Object>& object : objects_) {
        const bool window_image = kind_of(object->id) == Kind::texture && object->internal;
        explained([&] { return object->name(); },
                  [&] {
                      if (!window_image && create_on(next, *object)) {
                          rebuilt_.push_back(object.get());
                      }
                  });
    }
}

// If reading loses the old backend, this starts again as a recovery, since the next one is not at fault.
void Migration::move_contents(ContentMover& mover) {
    const bool was_lost = device_.backend->lost();
    try {
        for_each<Buffer>(objects_, [&](Buffer& buffer) { mover.move(buffer); });
        for_each<Texture>(objects_, [&](Texture& texture) { mover.move(texture); });
    } catch (const Refusal&) {
        if (device_.backend->lost() == was_lost) {
            throw;
        }
        mover.drop_new_copies();
        move_contents(mover);
    }
}

// After a loss there is no backend to go back to, so a window that has gone must not cost the device.
void Migration::open_window(Surface& surface, Backend& next) {
    try {
        surface.open_window(device_, next);
    } catch (const Refusal& refusal) {
        if (refusal.id != ErrorId::surface_unavailable || !device_.backend->lost()) {
            throw;
        }
    }
}

// A window takes one swapchain at a time. One that is left closed is tried again at its next use.
void Migration::move_surfaces(Backend& next) {
    Backend& old = *device_.backend;
    for_each<Surface>(objects_, [&](Surface& surface) { surface.close_window(old); });
    try {
        for_each<Surface>(objects_, [&](Surface& surface) { open_window(surface, next); });
    } catch (...) {
        for_each<Surface>(objects_, [&](Surface& surface) { surface.close_window(next); });
        for_each<Surface>(objects_, [&](Surface& surface) { quietly([&] { surface.open_window(device_, old); }); });
        throw;
    }
}

void Migration::roll_back(const Backend& next) noexcept {
    for (const Object* object : std::views::reverse(rebuilt_)) {
        next.destroy(object->id);
    }
    rebuilt_.clear();
    device_.memory.set_adapter(device_.backend->adapter().kind);
}

BackendChange Migration::describe_change(const Backend& next) const {
    const Backend& old = *device_.backend;
    BackendChange change{old.name(), next.name(), old.lost() ? old.loss_cause() : "", old.lost(), {}, {0}};
    for_each<Owner>(objects_, [&](const Owner& owner) { change.untold.push_back(owner.id); });
    for_each_resource(objects_, [&](const auto& resource) {
        if (loses_contents(device_, resource, old.lost())) {
            change.lost.emplace_back(resource.id, resource.name());
        }
    });
    return change;
}

void Migration::commit(std::unique_ptr<Backend> next, bool keeps_copies, uint64_t frames_used) noexcept {
    const Backend& old = *device_.backend;
    for (const Ref<Object>& object : std::views::reverse(objects_)) {
        if (std::exchange(object->in_backend, false)) {
            old.destroy(object->id);
        }
    }
    for (Object* object : rebuilt_) {
        object->in_backend = true;
    }
    for_each_resource(objects_, [&](auto& resource) {
        settle_contents(device_, resource, old.lost());
        if (!keeps_copies) {
            drop_copies(device_, resource);
        }
    });
    device_.keeps_copies = keeps_copies;
    device_.frames.restart(frames_used);
    device_.backend = std::move(next);
}

void Migration::move_to(std::unique_ptr<Backend> next, bool has_next) {
    const bool keeps_copies = has_next && !device_.no_recovery_copies;
    ContentMover mover(device_, *next, keeps_copies);
    BackendChange change;
    std::string lost_names;
    try {
        check_needs(*next);
        device_.memory.set_adapter(next->adapter().kind);
        device_.memory.require_kept(keeps_copies);
        if (keeps_copies && !device_.backend->lost()) {
            device_.memory.require_room(0, new_copy_bytes(device_, objects_));
        }
        rebuild(*next);
        move_contents(mover);
        change = describe_change(*next);
        for (const auto& lost : change.lost) {
            add_to_list(lost_names, lost.second);
        }
        reserve_more(device_.changes, 1);
        move_surfaces(*next);
    } catch (Refusal& refusal) {
        roll_back(*next);
        if (refusal.id == ErrorId::device_lost) {
            refusal.id = ErrorId::backend_failed; // It is the new backend that is lost, and not the device.
        }
        throw;
    } catch (...) {
        roll_back(*next);
        throw;
    }
    mover.keep_new_copies();
    commit(std::move(next), keeps_copies, mover.frames_used());

    device_.log->emit(change.after_loss || !change.lost.empty() ? PGFX_LOG_WARNING : PGFX_LOG_INFO, "backend_changed",
                      {{"from", change.from.c_str()},
                       {"to", change.to.c_str()},
                       {"cause", change.cause.c_str()},
                       {"lost", lost_names.c_str()}});
    if (device_.changes.size() == most_kept_changes) {
        device_.changes.erase(device_.changes.begin());
    }
    device_.changes.push_back(std::move(change));
}

// If this loses the new backend too, the levels stay marked, and the next recovery makes them.
void Migration::regenerate_mipmaps() {
    for_each<Texture>(objects_, [&](Texture& texture) {
        if (awaits_mipmaps(texture) && !quietly([&] { generate_mipmaps(device_, texture); }) &&
            !device_.backend->lost()) {
            const DeviceLock lock(device_.mutex);
            std::ranges::replace(texture.origins, Origin::mipmaps, Origin::lost);
        }
    });
}

} // namespace pgfx::frontend
