// What a device holds, against `memory_budget`. A system that overcommits grants any allocation and kills the process
// later, so the refusal has to come from here. All of this needs the device's lock.
#pragma once

#include "device/device_lock.hpp"

#include <polygfx/features.h>

namespace pgfx::frontend {

class Device;
class Object;

class MemoryBudget {
public:
    // For 0, the limit depends on the adapter.
    explicit MemoryBudget(uint64_t requested);

    // Follows a change of backend.
    void set_adapter(pgfx_adapter_kind kind) noexcept;

    uint64_t used() const { return object_bytes_ + copy_bytes_; }
    uint64_t copy_bytes() const { return copy_bytes_; }

    // For so many more bytes of objects, and of recovery copies.
    bool has_room(uint64_t object_bytes, uint64_t copy_bytes) const;
    void require_room(uint64_t object_bytes, uint64_t copy_bytes) const;

    // Refuses a limit that has fallen below what is held.
    void require_kept(bool with_copies) const;

    // An object counts from before the backend makes it until the backend has destroyed it.
    void charge(Object& object);
    void refund(const Object& object) noexcept;

    // There must be room.
    void add_copy(uint64_t bytes) noexcept { copy_bytes_ += bytes; }
    void remove_copy(uint64_t bytes) noexcept { copy_bytes_ -= bytes; }

private:
    const bool is_default_;
    const uint64_t host_limit_; // On what lies in the host's memory.
    uint64_t limit_;
    uint64_t object_bytes_ = 0;
    uint64_t copy_bytes_ = 0;
};

// Waits for the ended frames, and refunds the destroyed objects that they held.
void reclaim_from_ended_frames(Device& device, DeviceLock& lock);

// Refuses what doesn't fit even after that, so that the answer doesn't depend on the speed of those frames.
void make_room_in_budget(Device& device, DeviceLock& lock, uint64_t object_bytes, uint64_t copy_bytes);

} // namespace pgfx::frontend
