// When a device changes backend, at the program's call or after a loss, and how the program hears of it.
#include "core/arguments.hpp"
#include "device/migration.hpp"

#include <polygfx/switching.h>

#include <algorithm>

namespace pgfx::frontend {
namespace {

// Runs a change of backend with the device to itself. `change` takes a Migration, and returns whether it moved.
template <class Change>
bool migrate(DeviceVisit& visit, const Change& change) {
    Device& device = visit.device();
    const Log::Pause pause(*device.log); // A callback that waited for another thread's call would wait for ever.
    const DeviceVisit::Exclusive alone(visit);
    DeviceLock lock(device.mutex);
    device.frames.require_no_frame();
    Migration migration(device);
    const bool moved = change(migration);
    lock.unlock();
    if (moved) {
        migration.regenerate_mipmaps();
    }
    return moved;
}

BackendPolicy::Adopt adopter(Migration& migration) {
    return [&](std::unique_ptr<Backend> next, bool has_next) { migration.move_to(std::move(next), has_next); };
}

bool open_next_entry(Device& device, BackendPolicy& policy, Migration& migration) {
    while (policy.has_next()) {
        try {
            policy.open_next(adopter(migration));
            return true;
        } catch (const Refusal& refusal) {
            device.log->emit(PGFX_LOG_ERROR, "recovery_failed", {{"message", refusal.message.c_str()}});
        }
    }
    return false;
}

// It works on a copy of the list, so that no entry is used up if the host runs out of memory meanwhile.
bool move_to_next_entry(Device& device, Migration& migration) {
    if (!device.backend->lost() || !device.policy->has_next()) {
        return false; // Another thread came first.
    }
    auto policy = std::make_unique<BackendPolicy>(*device.policy);
    policy->pass_over(device.backend->name(), {ErrorId::device_lost, device.backend->loss_cause(), {}});
    const bool moved = open_next_entry(device, *policy, migration);
    device.policy = std::move(policy);
    device.degraded = device.degraded || moved;
    return moved;
}

void switch_backend(DeviceVisit& visit, const char* text) {
    Device& device = visit.device();
    if (visit.owner != 0) {
        refuse(ErrorId::not_owner, "only the device as it was opened can switch, and this is one of its owners");
    }
    if (visit.is_nested()) {
        refuse(ErrorId::in_callback, "a device can't be switched from one of its own callbacks");
    }
    migrate(visit, [&](Migration& migration) {
        auto policy = std::make_unique<BackendPolicy>(device.settings, *device.log,
                                                      text != nullptr ? text : device.policy->text());
        policy->open_next(adopter(migration));
        device.policy = std::move(policy);
        device.degraded = false;
        return true;
    });
}

// A change with the list that its view points to.
struct ChangeView {
    BackendChange change;
    std::vector<pgfx_lost_contents> lost;
};

// The changes count as told only once nothing is left to allocate.
std::vector<ChangeView> take_changes(Device& device, uint64_t owner) {
    const DeviceLock lock(device.mutex);
    std::vector<ChangeView> views;
    views.reserve(device.changes.size());
    for (const BackendChange& change : device.changes) {
        if (std::ranges::find(change.untold, owner) != change.untold.end()) {
            ChangeView& view = views.emplace_back(ChangeView{change, {}});
            for (const auto& [id, name] : view.change.lost) {
                view.lost.push_back({id, name.c_str()});
            }
        }
    }
    for (BackendChange& change : device.changes) {
        std::erase(change.untold, owner);
    }
    std::erase_if(device.changes, [](const BackendChange& change) { return change.untold.empty(); });
    return views;
}

} // namespace

bool recover(DeviceVisit& visit) {
    Device& device = visit.device();
    if (visit.is_nested() || !device.policy->has_next()) {
        return false;
    }
    if (const DeviceLock lock(device.mutex); device.frames.open_frame() != nullptr) {
        return false;
    }
    try {
        const bool moved = migrate(visit, [&](Migration& migration) { return move_to_next_entry(device, migration); });
        return !device.backend->lost() || (moved && recover(visit));
    } catch (const Refusal&) {
        return !device.backend->lost(); // Another thread has recovered, and begun a frame.
    }
}

} // namespace pgfx::frontend

using namespace pgfx::frontend;

pgfx_result pgfx_switch_backend(pgfx_device device, const char* backend) {
    return guarded("switch_backend", [&] {
        DeviceCall call(device.id, Kind::device);
        switch_backend(call, backend);
    });
}

pgfx_result pgfx_take_backend_changes(pgfx_device handle, pgfx_backend_change_callback callback, void* user) {
    return device_call("take_backend_changes", handle, [&](Device& device) {
        require_pointer(callback, "callback");
        for (const auto& [change, lost] : take_changes(device, DeviceVisit::caller())) {
            const pgfx_backend_change view{change.from.c_str(),
                                           change.to.c_str(),
                                           change.cause.c_str(),
                                           lost.data(),
                                           static_cast<uint32_t>(lost.size()),
                                           change.after_loss};
            callback(user, &view);
        }
    });
}

pgfx_result pgfx_list_passed_over(pgfx_device handle, pgfx_passed_over_callback callback, void* user) {
    return device_call("list_passed_over", handle, [&](Device& device) {
        require_pointer(callback, "callback");
        for (const auto& [backend, reason, message] : device.policy->passed_over()) {
            const pgfx_passed_over view{backend.c_str(), reason.c_str(), message.c_str()};
            callback(user, &view);
        }
    });
}
