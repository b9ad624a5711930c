#include "device/memory_budget.hpp"

#include "core/arguments.hpp"
#include "device/device.hpp"

#include <polygfx/sdk/machine.hpp>

namespace pgfx::frontend {

// The last quarter is left to the program, the frames and the driver.
MemoryBudget::MemoryBudget(uint64_t requested)
    : is_default_(requested == 0), host_limit_(is_default_ ? sdk::usable_memory() / 4 * 3 : requested),
      limit_(host_limit_) {}

// A driver with memory of its own knows how much, and refuses by itself.
void MemoryBudget::set_adapter(pgfx_adapter_kind kind) noexcept {
    const bool on_host = kind == PGFX_ADAPTER_CPU || kind == PGFX_ADAPTER_INTEGRATED || kind == PGFX_ADAPTER_VIRTUAL;
    limit_ = is_default_ && !on_host ? UINT64_MAX : host_limit_;
}

bool MemoryBudget::has_room(uint64_t object_bytes, uint64_t copy_bytes) const {
    const uint64_t bytes = object_bytes + copy_bytes;
    return bytes == 0 || (fits(used(), bytes, limit_) && fits(copy_bytes_, copy_bytes, host_limit_));
}

void MemoryBudget::require_room(uint64_t object_bytes, uint64_t copy_bytes) const {
    if (has_room(object_bytes, copy_bytes)) {
        return;
    }
    const bool only_copies_count = limit_ > host_limit_;
    const uint64_t copies = copy_bytes_ + copy_bytes;
    refuse(ErrorId::over_budget, "it needs {} bytes, and {} are in use of the {} that {}`memory_budget` allows{}",
           only_copies_count ? copy_bytes : object_bytes + copy_bytes, only_copies_count ? copy_bytes_ : used(),
           host_limit_, is_default_ ? "the default " : "",
           copies != 0 ? fmt::format("; recovery copies would take {}, which `no_recovery_copies` saves", copies) : "");
}

void MemoryBudget::require_kept(bool with_copies) const {
    if (const uint64_t held = with_copies ? used() : object_bytes_; held > limit_) {
        refuse(ErrorId::over_budget, "the device holds {} bytes, and the default `memory_budget` of this adapter is {}",
               held, limit_);
    }
}

void MemoryBudget::charge(Object& object) {
    require_room(object.bytes, 0);
    object_bytes_ += object.bytes;
    object.charged = true;
}

void MemoryBudget::refund(const Object& object) noexcept {
    object_bytes_ -= object.charged ? object.bytes : 0;
}

void reclaim_from_ended_frames(Device& device, DeviceLock& lock) {
    device.frames.wait(lock, device.frames.last_ended(), PGFX_FOREVER);
    device.collect_locked();
}

void make_room_in_budget(Device& device, DeviceLock& lock, uint64_t object_bytes, uint64_t copy_bytes) {
    if (!device.memory.has_room(object_bytes, copy_bytes)) {
        reclaim_from_ended_frames(device, lock);
        device.memory.require_room(object_bytes, copy_bytes);
    }
}

} // namespace pgfx::frontend
