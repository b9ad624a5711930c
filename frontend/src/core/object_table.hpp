// A device's objects, by handle.
#pragma once

#include "core/object.hpp"

#include <polygfx/device.h>

#include <array>
#include <memory>
#include <mutex>
#include <vector>

namespace pgfx::frontend {

struct Owner : Object {
    using Handle = pgfx_device;
    static constexpr Kind kind = Kind::owner;

    Census census; // Under the table's lock.
};

// Any thread may call. Its lock is never held while anything else runs, so a lookup never waits for a backend.
class ObjectTable {
public:
    // Generations start above `spent_generations`, which earlier devices of the same index have used.
    ObjectTable(uint32_t device, uint32_t spent_generations)
        : device_(device), inherited_generations_(spent_generations), spent_generations_(spent_generations) {}

    // A new object with a slot and an id. Its handle is refused until it is published.
    template <class T>
    Ref<T> make(const char* label, uint64_t owner) {
        return Ref<T>(insert(std::make_unique<T>(), T::kind, label, owner));
    }

    template <class T>
    Ref<T> make_internal(const char* label) {
        Ref<T> object = make<T>(label, 0);
        object->internal = true;
        return object;
    }

    // Refuses an object whose owner has been dropped meanwhile.
    void publish(Object& object);

    // Refuses a handle that is zero, of another kind, foreign or stale, or that the owner `user` may not use.
    Ref<Object> find(uint64_t id, Kind kind, uint64_t user);

    // The same, but a shared object is refused too.
    Ref<Object> find_own(uint64_t id, Kind kind, uint64_t user);
    Ref<Object> find_owner(uint64_t id);
    void share(uint64_t id, uint64_t user);

    // Makes the handle stale, and drops its reference. Returns false if it was stale already.
    bool withdraw(Object& object);

    // Every object that is still used, published or not, each after those that it is built on.
    std::vector<Ref<Object>> snapshot();

    // Walks an owner's published objects without allocating. `position` starts at 0, and the last result is null.
    Ref<Object> next_owned_by(uint64_t owner, uint64_t& position);

    // Of one owner; for 0, of the whole device.
    Census census(uint64_t owner);
    void reset_peaks(uint64_t owner);

    // Calls `visit` with each published object, then withdraws it. No other thread may be using the table.
    template <class Visit>
    void withdraw_all(const Visit& visit) {
        for (Slots& slots : kinds_) {
            for (Slot& slot : slots.all) {
                if (slot.object && slot.object->published_.exchange(false)) {
                    visit(*slot.object);
                    slot.object->release();
                }
            }
        }
    }

    bool has_unused() const { return unused_.load(std::memory_order_relaxed) != nullptr; }

    // Deletes the objects that have no reference left, and then those that only they held. Each is first passed to
    // `destroy`, and keeps its slot until that has returned.
    template <class Destroy>
    void collect(const Destroy& destroy) {
        while (Object* object = take_unused()) {
            while (object != nullptr) {
                Object* next = object->next_unused_;
                destroy(*object);
                erase(*object);
                object = next;
            }
        }
    }

    // The highest that any handle has had.
    uint32_t spent_generations() const { return spent_generations_; }

private:
    friend class Object;

    static constexpr uint32_t no_slot = UINT32_MAX;

    struct Slot {
        std::unique_ptr<Object> object;
        uint32_t generation = 0;
        uint32_t next_free = no_slot;
    };

    struct Slots {
        std::vector<Slot> all;
        uint32_t first_free = no_slot;
        uint32_t taken = 0;
    };

    Ref<Object> insert(std::unique_ptr<Object> object, Kind kind, const char* label, uint64_t owner);
    Object& find_locked(uint64_t id, Kind kind);
    Object& find_own_locked(uint64_t id, Kind kind, uint64_t user);
    Census& census_locked(uint64_t owner);
    void count(const Object& object, int change);
    void add_unused(Object& object);
    Object* take_unused();
    void erase(Object& object);

    const uint32_t device_;
    const uint32_t inherited_generations_;
    uint32_t spent_generations_;
    std::mutex mutex_;
    std::array<Slots, kind_count> kinds_;
    Census census_;
    std::atomic<Object*> unused_{nullptr};
};

// Refuses a handle that is zero or of another kind.
void require_kind(uint64_t id, Kind kind);

} // namespace pgfx::frontend
