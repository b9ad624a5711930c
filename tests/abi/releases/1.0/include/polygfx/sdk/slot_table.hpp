// A backend's objects of one kind, found by the handles that the frontend chose.
#pragma once

#include <polygfx/base.h>

#include <array>
#include <atomic>
#include <bit>
#include <cassert>
#include <memory>
#include <utility>

namespace pgfx::sdk {

//     SlotTable<pgfx_buffer, Buffer> buffers;
//     buffers.emplace(handle, desc);   buffers[handle].size;   buffers.erase(handle);
//
// An object never moves, so it may be pointed to and needs no move constructor. Nothing here takes a lock, and calls
// about different slots may run on any threads at once. Calls about one slot must be ordered, as the ABI orders them:
// creation, then uses, then destruction.
template <class Handle, class Object>
class SlotTable {
public:
    SlotTable() = default;
    SlotTable(const SlotTable&) = delete;
    SlotTable& operator=(const SlotTable&) = delete;

    ~SlotTable() {
        for (auto& chunk : chunks_) {
            delete[] chunk.load(std::memory_order_acquire);
        }
    }

    // The slot must be empty, and stays so if the constructor throws.
    template <class... Arguments>
    Object& emplace(Handle handle, Arguments&&... arguments) {
        const Place place = locate(handle);
        Slot& slot = ensure_chunk(place.chunk)[place.index];
        assert(!slot.full);
        std::construct_at(&slot.object, std::forward<Arguments>(arguments)...);
        slot.full = true;
        return slot.object;
    }

    void erase(Handle handle) noexcept { full_slot(handle).clear(); }

    // The object must exist.
    Object& operator[](Handle handle) noexcept { return full_slot(handle).object; }
    const Object& operator[](Handle handle) const noexcept { return full_slot(handle).object; }

    // Null for the zero handle, which stands for an absent stage, attachment or layout, and for an empty slot.
    [[nodiscard]] Object* find(Handle handle) noexcept { return find_object(handle); }
    [[nodiscard]] const Object* find(Handle handle) const noexcept { return find_object(handle); }

private:
    struct Slot {
        union {
            Object object;
        };
        bool full = false;

        Slot() {} // A defaulted one would be deleted, because of the union.
        ~Slot() { clear(); }

        void clear() noexcept {
            if (std::exchange(full, false)) {
                std::destroy_at(&object);
            }
        }
    };

    struct Place {
        uint32_t chunk;
        uint32_t index;
    };

    // Each chunk is twice as long as the one before, so a short fixed directory covers every slot.
    static constexpr uint32_t first_chunk_bits = 5;
    static constexpr uint32_t first_chunk_length = 1U << first_chunk_bits;

    static Place locate(Handle handle) noexcept {
        const uint32_t position = PGFX_SLOT(handle.id) + first_chunk_length;
        const auto top_bit = static_cast<uint32_t>(std::bit_width(position)) - 1;
        return {top_bit - first_chunk_bits, position - (1U << top_bit)};
    }

    Slot& full_slot(Handle handle) const noexcept {
        assert(find_object(handle) != nullptr);
        const Place place = locate(handle);
        return chunks_[place.chunk].load(std::memory_order_acquire)[place.index];
    }

    Object* find_object(Handle handle) const noexcept {
        const Place place = locate(handle);
        Slot* slots = handle.id != 0 ? chunks_[place.chunk].load(std::memory_order_acquire) : nullptr;
        return slots != nullptr && slots[place.index].full ? &slots[place.index].object : nullptr;
    }

    Slot* ensure_chunk(uint32_t chunk) {
        Slot* slots = chunks_[chunk].load(std::memory_order_acquire);
        if (slots == nullptr) {
            std::unique_ptr<Slot[]> fresh(new Slot[first_chunk_length << chunk]);
            if (chunks_[chunk].compare_exchange_strong(slots, fresh.get(), std::memory_order_acq_rel)) {
                slots = fresh.release();
            }
        }
        return slots;
    }

    std::array<std::atomic<Slot*>, PGFX_SLOT_BITS - first_chunk_bits + 1> chunks_{};
};

} // namespace pgfx::sdk
